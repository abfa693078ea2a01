#include "runtime/time/checkpoint.h"

#include "runtime/io/continuation.h"
#include "runtime/run/accord.h"
#include "runtime/run/outputs.h"
#include "runtime/run/params.h"
#include "runtime/run/provenance.h"
#include "runtime/run/reports.h"
#include "runtime/solve/solve.h"
#include "runtime/time/kept_points.h"

// ---- The state ----

static void keep_clock(Run *run, Archive *archive) {
    Clock clock = run_clock(run);
    archive_number(archive, "start", &clock.start);
    archive_number(archive, "time", &clock.time);
    archive_number(archive, "step", &clock.step);
    clock.steps = (double)archive_whole(archive, "steps", (int64_t)clock.steps, INT64_MAX);
    if (!archive->is_reading || !archive_is_sound(archive))
        return;
    const double end = run->context.slots[COURANT_SLOT_END];
    if (!isfinite(clock.time - clock.start))
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: its time is not finite");
    else if (clock.time > end + time_rounding(clock.start, end))
        fail(&archive->error, STATUS_BAD_INPUT,
             "it is at t = %g, and this run ends at %g; give a later end with --to", clock.time, end);
    run_set_clock(run, clock);
}

static void keep_field(Run *run, const CourantItem *item, const char *name, Archive *archive) {
    const CourantBox box = domain_points(&run->domain, item->stagger);
    const size_t size = run->storage.point_size;
    archive_start_array(archive, name, (size_t)box_points(&box), size);
    keep_points(run, &run->storage, &run->context.buffers[item->buffer], &box, size, archive);
}

static void keep_values(Run *run, Archive *archive) {
    for (int32_t i = 0; i < run->model->state_count; i++) {
        const CourantItem *item = &run->model->states[i].value;
        char name[256];
        snprintf(name, sizeof name, "state %s", item->name);
        if (item->buffer == COURANT_NONE)
            archive_number(archive, name, &run->context.slots[item->slot]);
        else
            keep_field(run, item, name, archive);
    }
}

static void keep_state(Run *run, Triggers *triggers, Archive *archive) {
    const CourantModel *model = run->model;
    keep_clock(run, archive);
    archive_flag(archive, "has stopped", &run->is_stopping);
    run->rejected_steps = archive_whole(archive, "rejected steps", run->rejected_steps, INT64_MAX);
    const int64_t failed_line = archive_whole(archive, "failed line", reports_failed_line(run), INT32_MAX);
    if (archive->is_reading)
        run->line_failed_before = (int32_t)failed_line;
    archive_numbers(archive, "draws", run->context.slots + model->counter_slot, (size_t)model->counter_count);
    triggers_keep(triggers, archive);
    keep_values(run, archive);
}

// ---- The history ----

static void keep_slots(Run *run, Archive *archive) {
    archive_numbers(archive, "slots", run->context.slots, (size_t)run->model->slot_count);
}

static void keep_history(Run *run, March *march, Archive *archive) {
    solvers_keep(run, archive);
    march_keep(march, archive);
}

// ---- Writing ----

static bool fail_to_write(Run *run, const Error *reason) {
    return run_fail(run, reason->status, NULL, "cannot write the checkpoint '%.300s': %.600s",
                    run->plan.checkpoint, reason->message);
}

static bool may_write(Run *run) {
    Error reason;
    if (file_format_of(run->plan.checkpoint, run->plan.picture_formats, &reason))
        return run_fail(run, STATUS_BAD_INPUT, NULL,
                        "'%s' has the ending of a data file; call the checkpoint 'run.ckpt', say",
                        run->plan.checkpoint);
    return (files_spare_inputs(run->files, run->plan.checkpoint, &reason) &&
            archive_check(run->plan.checkpoint, &reason)) ||
           fail_to_write(run, &reason);
}

bool checkpoint_check(Run *run) {
    return !run->plan.checkpoint || accord_reach(run, !cluster_is_first(run->cluster) || may_write(run));
}

// All ranks go through it, but only the first one's archive leads to the file.
bool checkpoint_write(Run *run, Triggers *triggers, March *march) {
    if (!accord_reach(run, outputs_wait(run) && continuation_sync(run->files, &run->error)))
        return false;
    const bool is_first = cluster_is_first(run->cluster);
    Archive archive = {0};
    if (is_first)
        archive_begin(&archive, run->plan.checkpoint);
    provenance_write(run, &archive);
    keep_state(run, triggers, &archive);
    continuation_write(run->files, &archive);
    if (!run->is_stopping) {
        archive_whole(&archive, "is exact", march_is_fresh(march), 1);
        keep_slots(run, &archive);
        keep_history(run, march, &archive);
    }
    if (!run_is_sound(run))
        archive.error = run->error;
    return accord_reach(run, !is_first || archive_commit(&archive) || fail_to_write(run, &archive.error));
}

// ---- Resuming ----

// The slots hold the old end, and what another program was given.
static bool take_slots(Run *run, Archive *archive) {
    const Clock clock = run_clock(run);
    keep_slots(run, archive);
    const bool is_applied = params_apply(run);
    run_set_clock(run, clock);
    return is_applied;
}

// Opening a march may judge its step, and so solve for states and teach the solvers something.
static void take_history(Run *run, March *march, Archive *archive) {
    if (run->model->problem_count > 0)
        keep_values(run, archive);
    solvers_forget(run);
    keep_history(run, march, archive);
    if (!archive_whole(archive, "is exact", 0, 1) && archive_is_sound(archive) && !march_is_over(march))
        run_tell(run, MESSAGE_NOTE, NULL,
                 "the solvers start afresh, so the digits beyond their tolerance may differ from an unbroken "
                 "run's");
}

static bool take_state(Run *run, Triggers *triggers, March *march, Archive *archive) {
    const bool has_history = provenance_check(run, archive);
    keep_state(run, triggers, archive);
    if (!archive_is_sound(archive) || run->is_stopping)
        return true;
    if (has_history ? !take_slots(run, archive)
                    : !run_call(run, run->model->outdate) || !run_call(run, run->model->restore))
        return false;
    triggers_retime(triggers, run);
    if (!archive_is_sound(archive))
        return true;
    if (!march_open(march, run, triggers, true))
        return false;
    if (has_history)
        take_history(run, march, archive);
    return true;
}

typedef struct Vetting {
    const Run *run;
    Absentees strangers;
} Vetting;

static bool is_own_file(void *context, const char *name) {
    Vetting *vetting = context;
    const bool is_own = outputs_may_name(vetting->run, name);
    if (!is_own && vetting->strangers.count++ == 0)
        vetting->strangers.first = name;
    return is_own;
}

static bool take_files(Run *run, Archive *archive) {
    if (!cluster_is_first(run->cluster))
        return true;
    const Frame grid = outputs_empty_frame(run);
    Vetting vetting = {.run = run};
    const Absentees absentees = continuation_read(run->files, archive, &grid, is_own_file, &vetting);
    if (!archive_is_sound(archive))
        return true;
    if (vetting.strangers.count > 0)
        run_tell(run, MESSAGE_WARNING, NULL,
                 "the checkpoint lists '%.300s', which this run does not write, so that is left as it is%s",
                 vetting.strangers.first, vetting.strangers.count > 1 ? ", as are others" : "");
    if (absentees.count > 0)
        run_tell(run, MESSAGE_WARNING, NULL,
                 "'%s'%s is no longer there, so it will lack the frames up to t = %g", absentees.first,
                 absentees.count > 1 ? ", among others," : "", run_time(run));
    return continuation_rewind(run->files, &run->error);
}

static bool has_read(Run *run, const Archive *archive, bool goes_on) {
    return archive_is_sound(archive)
               ? goes_on
               : run_fail(run, archive->error.lacks_memory ? STATUS_RUN_FAILED : STATUS_BAD_INPUT, NULL,
                          "cannot resume from '%.300s': %.700s", run->plan.resume, archive->error.message);
}

// The first rank checks the sum for all, so that the others read no more than their parts.
static bool open_archive(Run *run, Archive *archive) {
    archive_open(archive, run->plan.resume, cluster_is_first(run->cluster));
    uint32_t first_crc = archive->crc;
    cluster_broadcast(run->cluster, 0, &first_crc, sizeof first_crc);
    if (archive_is_sound(archive) && archive->crc != first_crc)
        fail(&archive->error, STATUS_BAD_INPUT, "it is not the file that rank 0 has by that name");
    return accord_reach(run, has_read(run, archive, true));
}

// No file is cut back until every rank has its state.
bool checkpoint_resume(Run *run, Triggers *triggers, March *march) {
    Archive archive;
    const bool goes_on =
        open_archive(run, &archive) && has_read(run, &archive, take_state(run, triggers, march, &archive)) &&
        accord_reach(run, true) && accord_reach(run, has_read(run, &archive, take_files(run, &archive)));
    archive_close(&archive);
    if (goes_on)
        run_tell(run, MESSAGE_NOTE, NULL, "resuming at t = %g", run_time(run));
    return goes_on;
}
