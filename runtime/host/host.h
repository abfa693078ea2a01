// Runs a compiled model as a program does: options, messages, progress, signals and an exit status.
#pragma once

#include "runtime/base/error.h"
#include "runtime/run/listener.h"
#include "runtime/run/plan.h"

// Whoever reads options gives the lists of settings and of sweeps room for as many as there are arguments.
typedef struct RunOptions {
    Plan plan;
    Words sweeps; // name=a,b,c
    bool quiet;   // no progress and no notes; warnings and errors still show
    bool stats;
    bool is_viewed; // on a page, which shows the progress

    // As in Listener; null if the model's object file is complete.
    CourantProcedure *(*compile_stiff_step)(void *context);
    void *context;
} RunOptions;

// ---- Options (options.c) ----

// If argv[*index] is one of RunOptions' flags, as `--flag value` or `--flag=value`, takes it, moves `*index`
// past it and returns true. A bad value is taken too, and sets `error->status`.
bool host_take_option(RunOptions *options, int argc, char *const *argv, int *index, Error *error);

// The same for those that change the model.
bool host_take_override(Overrides *overrides, int argc, char *const *argv, int *index, Error *error);

// The same for any flag with a value, which is left in `*value`.
bool host_take_value(const char *flag, const char **value, int argc, char *const *argv, int *index,
                     Error *error);

bool host_check_options(const RunOptions *options, Error *error); // against each other
bool host_check_backend(const Plan *plan, Error *error);          // one of those checks
bool host_uses_opencl(const Plan *plan);

// A line for each flag, its description starting in column 23.
extern const char host_overrides_help[], host_options_help[], host_statuses_help[];

// ---- Running (host.c, sweep.c) ----

Status host_run(const CourantModel *model, const RunOptions *options);
Status host_rehearse(const CourantModel *model, const RunOptions *options); // shows only errors

// What host_run does around a run, for one who drives it otherwise: `console` writes to the standard streams,
// and its flags hear of signals.
typedef Status Attendee(void *context, const Listener *console, const RunOptions *options);
Status host_attend(const RunOptions *options, Attendee *attendee, void *context);

typedef struct Runner {
    Status (*check)(void *context, const RunOptions *options);
    Status (*run)(void *context, const RunOptions *options);
    void *context;
} Runner;

// Runs once, or for each combination of the sweeps' values with a setting and a folder for each.
Status host_sweep(const RunOptions *options, const Runner *runner);

// ---- Among ranks (unison.c) ----

// Whether all have the same options and variables, of those that shape a run. If not, it says so.
Status host_check_unison(const RunOptions *options);

// ---- Built programs (variant.c) ----

// The best of the program's variants for the plan's back end that this processor can run; or null.
const CourantModel *host_choose_variant(const CourantProgram *program, const Plan *plan, Error *error);
