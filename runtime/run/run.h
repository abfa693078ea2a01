// The whole state of one run of a model, but for its clock.
//
// A function that takes a Run and returns false has unwound: either the model reached `stop`, or `error` and
// `error_site` say what went wrong.
#pragma once

#include <float.h>
#include <math.h>

#include "runtime/device/device.h"
#include "runtime/io/archive.h"
#include "runtime/io/bytes.h"
#include "runtime/io/files.h"
#include "runtime/opencl/accelerator.h"
#include "runtime/run/listener.h"
#include "runtime/run/plan.h"
#include "runtime/run/shuffles.h"

// Up to this many, it is no loss if every rank gathers all of a problem and solves it.
enum { FEW_UNKNOWNS_FOR_RANKS = 1 << 14 };

typedef struct FailedExpectation {
    CourantSite site;
    int64_t count;
} FailedExpectation;

typedef struct Run {
    CourantContext context; // first, so that generated code's calls can find the run
    const CourantModel *model;
    Listener listener;
    Plan plan;
    const atomic_bool *halting; // the listener's flag that ends the run at once
    char **given_texts;         // by param

    Domain domain;
    Storage storage;
    Device device;
    Accelerator *accelerator;     // null unless the model uses OpenCL
    Cluster *cluster;             // null unless the grid is split among several ranks
    double rank_memory;           // then: what each may have
    ClusterTraffic first_traffic; // before this run
    struct HostPart *host_parts;  // that the user has been told of
    Files *files;
    Origin origin;
    Bytes input_choices;  // by which the inputs were last read
    uint32_t input_crc;   // of what they held
    size_t lookup_length; // of the context's lookups
    struct Spool *spool;  // null until a frame is written in the background
    bool has_sought_spool;
    bool *has_written; // by output: whether its statement has run
    bool has_warned_of_font;
    atomic_bool has_lost_frame; // set by the spool; outputs_finish then says why
    double reserved_bytes;
    struct Searches *searches; // null until the first
    struct Shuffle *shuffles;  // by set; null if none may be shuffled
    bool is_in_step;           // kept only if there are any
    struct Solver *solvers;    // by problem, from the first solve on
    bool stage_failed;         // set when the failure is that of a problem with a `step_slot`

    int64_t rejected_steps, sort_count, shuffle_count;
    double output_seconds, advice_seconds; // the second, in judging a given step

    bool has_started; // the states have their first values, so a message can give the time
    bool is_stopping;
    bool has_left;   // the other ranks, for the reason in `error`
    bool is_probing; // the states are nudged to judge stability, so they are no cause for a warning
    bool has_concluded;
    Status conclusion;
    Error error;
    CourantSite error_site;
    FailedExpectation *failed;
    int32_t failed_count;
    int32_t line_failed_before; // of an `expect` that failed before the checkpoint that was resumed; or 0
} Run;

// Counts memory that is about to be allocated, and fails if there is not so much.
bool run_reserve(Run *run, double bytes, const CourantSite *site, const char *purpose);

// The same without counting it, for what is soon freed or is counted later.
bool run_has_room(Run *run, double bytes, const CourantSite *site, const char *purpose);

// Zeroed memory for the caller to free; null if the run has failed for the lack of it.
void *run_allocate(Run *run, int64_t count, size_t size);

// Returns false.
__attribute__((format(printf, 4, 5))) bool run_fail(Run *run, Status status, const CourantSite *site,
                                                    const char *format, ...);

bool run_fail_for_memory(Run *run, const CourantSite *site);

// Places the failure that is in `error`, unless it has a place already. Returns false.
bool run_blame(Run *run, const CourantSite *site);

// Forgets the failure of what was only a trial. Returns false if the run unwound for another reason, such
// as a lack of memory: that says nothing of the trial, and a shorter step would change the results.
bool run_forgive(Run *run);

// Forgets a lack of memory too, for a caller that can do with less.
bool run_forgive_greed(Run *run);

__attribute__((format(printf, 4, 5))) void run_tell(const Run *run, MessageKind kind, const CourantSite *site,
                                                    const char *format, ...);

// Says once that a part of a run on OpenCL, named as the subject of a sentence, runs on the host.
void run_name_host_part(Run *run, const CourantSite *site, const char *part);
void run_forget_host_parts(Run *run);

// Fails if the OpenCL device or another rank has, so that what was fetched from it means nothing.
static inline bool run_is_sound(Run *run) {
    if (!cluster_is_sound(run->cluster))
        return run_fail_for_memory(run, NULL); // or else it says nothing
    return !run->accelerator || accelerator_is_sound(run->accelerator) ||
           run_fail(run, STATUS_RUN_FAILED, NULL, "the device failed");
}

static inline bool run_has_fields(const Run *run) {
    return run->model->axis_count > 0 || run->model->set_count > 0;
}

static inline Run *run_of(CourantContext *context) {
    return (Run *)context;
}

bool run_catch_up(Run *run);

// Runs the sweeps that have been put off, and hears of what those on a device have stored.
static inline bool run_flush(Run *run) {
    return (run->device.backlog.count == 0 && !run->accelerator) || run_catch_up(run);
}

bool ranks_call(Run *run, CourantProcedure *procedure);

// A null procedure has nothing to do.
static inline bool run_call(Run *run, CourantProcedure *procedure) {
    if (run->cluster)
        return ranks_call(run, procedure);
    const bool went_on =
        !procedure || (run->shuffles ? shuffles_call(run, procedure) : procedure(&run->context)) == 0;
    return run_flush(run) && went_on;
}

static inline double run_time(const Run *run) {
    return run->context.slots[COURANT_SLOT_TIME];
}

// The slots that say how far a run has come, and which `setup` would overwrite.
typedef struct Clock {
    double start, time, step, steps;
} Clock;

Clock run_clock(const Run *run);
void run_set_clock(Run *run, Clock clock); // but a constant step stays as it is

static inline double run_span(const Run *run) {
    return run->context.slots[COURANT_SLOT_END] - run->context.slots[COURANT_SLOT_START];
}

// The span, or for a run without an end, how long it has lasted; but 1 while that says nothing.
static inline double run_time_scale(const Run *run) {
    return isfinite(run_span(run)) ? run_span(run)
                                   : fmax(1, run_time(run) - run->context.slots[COURANT_SLOT_START]);
}

// The relative spacing of the numbers in which an item is kept.
static inline double run_epsilon(const Run *run, const CourantItem *item) {
    return item->buffer != COURANT_NONE && run->model->single_precision ? FLT_EPSILON : DBL_EPSILON;
}

// Fails for a reason that other ranks learn of at another moment, or never. Returns false.
bool run_break_off(Run *run, Status status, const char *reason);

// Fails if the run has been interrupted, or a write in the background or the device has failed.
static inline bool run_may_go_on(Run *run) {
    if (!run_is_sound(run))
        return false;
    if (atomic_load_explicit(&run->has_lost_frame, memory_order_relaxed))
        return run_break_off(run, STATUS_RUN_FAILED, "a file could not be written");
    return !atomic_load_explicit(run->halting, memory_order_relaxed) ||
           run_break_off(run, STATUS_INTERRUPTED, "interrupted");
}
