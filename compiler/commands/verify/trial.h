// One run of a variant of the model, from its text to its last values.
#pragma once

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

} Bench;

typedef enum Warnings {
    WARNINGS_IGNORED,
    WARNINGS_SHOWN,
    WARNINGS_HEEDED, // one that the step is unstable ends the run
} Warnings;

typedef struct Trial {
    Variant variant;
    Subjects subjects; // on its grid; and once it has ended, on its sets
    const char *title;
    double deadline; // the time beyond which it fails
    Warnings warnings;

    Status status;
    const char *failure; // why, if the run failed
    CourantSite failure_site;
    bool has_started;

    double steps, end, largest_set;
    Strides strides;    // unless the steps are constant
    double *values;     // as the subjects lay them out
    double solver_work; // as in Tally
    double *peaks,
        *last_sizes;     // by subject: its largest value at any of some dozens of times, and at the end
    double largest_size; // of all those
} Trial;

// Fills in all that follows `warnings`.
void trial_perform(const Bench *bench, Trial *trial);

void trial_show_failure(const Trial *trial);
