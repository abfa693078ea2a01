// Keeps an eye on a constant step throughout a run.
//
// The limit may fall as the run goes on, and a first look may have missed a small stiff spot. Either would
// leave huge but finite numbers. So the step is judged again whenever a state has grown a hundredfold.
#pragma once

#include "runtime/run/unknowns.h"

typedef struct Vigil {
    Unknowns unknowns;
    double *least_sizes; // that each has been seen to have since the step was judged, other than 0
    double step, step_count;
    double next_step; // the count of steps at which to look again; infinite if there is no need
} Vigil;

// Judges the step for the first time. One that failed to open must still be closed.
bool vigil_open(Vigil *vigil, Run *run, double step_count);
void vigil_close(Vigil *vigil);

// To be called after any steps, and at the latest when their count reaches `next_step`.
bool vigil_look(Vigil *vigil);

void vigil_keep(Vigil *vigil, Archive *archive);
