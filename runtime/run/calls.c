// Generated code's calls to the grid.
#include <string.h>

#include "runtime/domain/coordinates.h"
#include "runtime/run/run.h"
#include "runtime/run/watch.h"

// The run goes back to the moment of the task, as if it had not been put off.
static bool explain_task(Run *run, const Task *task) {
    memcpy(run->context.slots, task->context.slots, (size_t)run->model->slot_count * sizeof(double));
    return watch_explain_sweep(run, task->sweep, task->arrays);
}

bool run_catch_up(Run *run) {
    const Task *failed = device_run_backlog(&run->device);
    const bool went_well = !failed || explain_task(run, failed);
    backlog_clear(&run->device.backlog);
    return went_well;
}

typedef enum Deferral { PUT_OFF, DO_NOW, UNWIND } Deferral;

static Deferral put_off(Run *run, const Chore *chore) {
    if (device_put_off(&run->device, &run->context, chore))
        return PUT_OFF;
    if (!run_flush(run))
        return UNWIND;
    return device_put_off(&run->device, &run->context, chore) ? PUT_OFF : DO_NOW;
}

static bool sweep_now(Run *run, const CourantSweep *sweep) {
    switch (device_sweep(&run->device, &run->context, sweep)) {
    case SWEEP_STORED_FORBIDDEN: return watch_explain_sweep(run, sweep, run->device.arrays);
    case SWEEP_OUT_OF_MEMORY: return run_fail(run, STATUS_RUN_FAILED, NULL, "out of memory");
    case SWEEP_DONE: break;
    }
    return true;
}

int32_t courant_launch(CourantContext *context, const CourantSweep *sweep) {
    Run *run = run_of(context);
    const Chore chore = {sweep, 0, &sweep->extent, sweep->buffers, sweep->footprints, sweep->buffer_count};
    const Deferral deferral = run->device.tiles ? put_off(run, &chore) : DO_NOW;
    return deferral == UNWIND || (deferral == DO_NOW && !sweep_now(run, sweep)) || !run_may_go_on(run);
}

int32_t courant_wrap(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    static const CourantFootprint footprint = {.writes = true};
    Run *run = run_of(context);
    const Deferral deferral =
        run->device.tiles ? put_off(run, &(Chore){NULL, axis, extent, &buffer, &footprint, 1}) : DO_NOW;
    if (deferral == DO_NOW)
        device_wrap(&run->device, &context->buffers[buffer], axis, extent);
    return deferral == UNWIND;
}

int32_t courant_fold(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    if (!run_flush(run_of(context)))
        return 1;
    device_fold(&run_of(context)->device, &context->buffers[buffer], axis, extent);
    return 0;
}

int32_t courant_flush(CourantContext *context) {
    return !run_flush(run_of(context));
}

int32_t courant_poll(CourantContext *context) {
    return !run_may_go_on(run_of(context));
}

double courant_locate(const CourantContext *context, int32_t axis, double coordinate) {
    return coordinates_locate(&((const Run *)context)->domain.axes[axis], coordinate);
}
