#include "runtime/time/statistics.h"

#include <inttypes.h>

#include "runtime/solve/tally.h"

static void tell_solves(const Run *run, const Tally *tally) {
    const char *what = tally->problem->step_slot == COURANT_NONE ? "solves" : "implicit stages";
    run_tell(run, MESSAGE_STATISTIC, NULL,
             "line %d: %" PRId64 " %s by %s, %" PRId64 " Newton steps, %" PRId64 " iterations, %" PRId64
             " set-ups, %.3f s",
             tally->site.line, tally->solves, what, tally->solver, tally->newton_iterations,
             tally->linear_iterations, tally->set_ups, tally->seconds);
}

static void tell_traffic(const Run *run, const Traffic *traffic) {
    const int64_t *bytes = traffic->field_bytes;
    run_tell(run, MESSAGE_STATISTIC, NULL,
             "opencl: %" PRId64 " launches, %" PRId64 " waits, %.3f s building kernels", traffic->launches,
             traffic->waits, traffic->building_seconds);
    run_tell(run, MESSAGE_STATISTIC, NULL,
             "transfers: %" PRId64 " bytes of fields for files, %" PRId64 " for solves, %" PRId64
             " for judging steps and %" PRId64 " for all else; %" PRId64 " bytes of reductions and checks",
             bytes[PURPOSE_FILES], bytes[PURPOSE_SOLVES], bytes[PURPOSE_STEPS], bytes[PURPOSE_OTHER],
             traffic->number_bytes);
}

// After a failure, the other ranks may not come to be asked.
static double most_of_ranks(const Run *run, double own) {
    return run->error.status ? own : cluster_max(run->cluster, own);
}

static void tell_messages(const Run *run) {
    const ClusterTraffic now = run->cluster->traffic, before = run->first_traffic;
    const SplitAxis *axes = run->domain.split.axes;
    const double messages = most_of_ranks(run, (double)(now.messages - before.messages));
    const double bytes = most_of_ranks(run, (double)(now.bytes - before.bytes));
    const double seconds = most_of_ranks(run, now.waiting_seconds - before.waiting_seconds);
    run_tell(run, MESSAGE_STATISTIC, NULL, "ranks: %dx%dx%d parts, with %d thread%s each", axes[0].parts,
             axes[1].parts, axes[2].parts, run->device.thread_count,
             run->device.thread_count == 1 ? "" : "s");
    run_tell(run, MESSAGE_STATISTIC, NULL,
             "messages: a rank sent up to %.0f, of %.0f bytes in all, and waited up to %.3f s; %" PRId64
             " agreements",
             messages, bytes, seconds, now.collectives - before.collectives);
}

void statistics_tell(const Run *run, double seconds) {
    if (run->model->stepping != COURANT_STEPS_NONE)
        run_tell(run, MESSAGE_STATISTIC, NULL, "steps: %.0f taken, %" PRId64 " rejected",
                 run->context.slots[COURANT_SLOT_STEPS], run->rejected_steps);
    if (run->device.tiled_passes > 0)
        run_tell(run, MESSAGE_STATISTIC, NULL,
                 "tiles: %" PRId64 " sweeps in %" PRId64 " passes over the grid", run->device.tiled_sweeps,
                 run->device.tiled_passes);
    if (run->sort_count > 0)
        run_tell(run, MESSAGE_STATISTIC, NULL,
                 "neighbours: %" PRId64 " sorts into bins, and %" PRId64 " of whole sets in memory",
                 run->sort_count, run->shuffle_count);
    if (run->cluster)
        tell_messages(run);
    if (run->accelerator)
        tell_traffic(run, &run->accelerator->traffic);
    double solving = 0;
    for (int32_t i = 0; i < run->model->problem_count; i++) {
        const Tally *tally = tally_of(run, i);
        if (!tally)
            continue;
        tell_solves(run, tally);
        solving += tally->seconds;
    }
    // On a grid it takes samples, and next to no time.
    if (run->domain.set_count && run->advice_seconds > 0)
        run_tell(run, MESSAGE_STATISTIC, NULL, "judging the step's stability: %.3f s", run->advice_seconds);
    run_tell(run, MESSAGE_STATISTIC, NULL,
             "running: %.3f s, of which %.3f s in solves, %.3f s in files and %.3f s in all else", seconds,
             solving, run->output_seconds, seconds - solving - run->output_seconds);
}
