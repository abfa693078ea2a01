// Runs a compiled model as a program does: options, messages, progress, signals and an exit status.
#pragma once

#include "runtime/base/error.h"
#include "runtime/include/abi.h"

typedef struct RunOptions {
    const char *out; // null for the current folder
    int threads;     // 0 for all the cores that the process may use
    bool quiet;      // no progress and no notes; warnings and errors still show
    bool stats;

    // As in Listener; null if the model's object file is complete.
    CourantProcedure *(*compile_stiff_step)(void *context);
    void *context;
} RunOptions;

// If argv[*index] is one of RunOptions' flags, as `--flag value` or `--flag=value`, takes it, moves `*index`
// past it and returns true. A bad value is taken too, and sets `error->status`.
bool host_take_option(RunOptions *options, int argc, char *const *argv, int *index, Error *error);

// The same for any flag with a value, which is left in `*value`.
bool host_take_value(const char *flag, const char **value, int argc, char *const *argv, int *index,
                     Error *error);

extern const char host_options_help[]; // a line for each flag, its description starting in column 23

Status host_run(const CourantModel *model, const RunOptions *options);
