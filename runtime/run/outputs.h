// Hands what a model saves and draws to the files. Implements courant_output.
#pragma once

#include "runtime/run/run.h"

static inline bool output_is_look(const CourantOutput *output) {
    return output->path.count == 0;
}

// Tries every name that is known beforehand, so that a long run does not end at a folder it cannot write to.
bool outputs_check(Run *run);

bool outputs_may_name(const Run *run, const char *name); // whether any statement could write to that file

// Waits for the frames that are still being written. If one could not be, that becomes the run's failure,
// since it came before any other.
void outputs_finish(Run *run);

// Waits for the frames that are being written in the background, after which the files may be used.
bool outputs_wait(Run *run);

Frame outputs_empty_frame(const Run *run); // it has the time and the axes
