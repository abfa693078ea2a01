// One run of a variant of the model, from its text to its last values.
#pragma once

#include <stdatomic.h>

#include "compiler/commands/compile.h"
#include "compiler/commands/verify/subjects.h"
#include "compiler/commands/verify/variant.h"
#include "runtime/host/host.h"

// What all the runs share.
typedef struct Bench {
    Arena *arena;
    Request request;
    RunOptions options;
    Outline outline;

    const atomic_bool *interrupted;
} Bench;

typedef struct Trial {
    Variant variant;
    Subjects subjects;   // on its grid
    bool shows_warnings; // otherwise one that the step is unstable ends the run

    Status status;
    const char *failure; // why, if the run failed
    CourantSite failure_site;
    bool has_started;

    double steps, end;
    Strides strides;                  // unless the steps are constant
    double *values;                   // as the subjects lay them out
    double *first_sizes, *last_sizes; // by subject: its largest value, at the start and at the end
    double largest_size;              // of all those
} Trial;

// Fills in all that follows `shows_warnings`.
void trial_perform(const Bench *bench, Trial *trial);

void trial_show_failure(const Trial *trial);
