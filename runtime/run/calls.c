// Generated code's calls to the grid.
#include <string.h>

#include "runtime/device/arrays.h"
#include "runtime/domain/coordinates.h"
#include "runtime/opencl/alarms.h"
#include "runtime/opencl/arithmetic.h"
#include "runtime/opencl/sweeps.h"
#include "runtime/run/run.h"
#include "runtime/run/searches.h"
#include "runtime/run/watch.h"

// The run goes back to the moment of the task, as if it had not been put off.
static bool explain_task(Run *run, const Task *task) {
    memcpy(run->context.slots, task->context.slots, (size_t)run->model->slot_count * sizeof(double));
    return watch_explain_sweep(run, task->sweep, task->arrays);
}

static bool hear_alarms(Run *run) {
    const Alarm alarm = alarms_read(run->accelerator);
    if (!alarm.vigilance.watch)
        return run_is_sound(run);
    run->context.slots[COURANT_SLOT_TIME] = alarm.vigilance.time;
    run->context.slots[COURANT_SLOT_STEPS] = alarm.vigilance.steps;
    return watch_explain_point(run, alarm.vigilance.watch, alarm.value, alarm.point);
}

bool run_catch_up(Run *run) {
    if (run->accelerator)
        return hear_alarms(run);
    const Task *failed = device_run_backlog(&run->device);
    const bool went_well = !failed || explain_task(run, failed);
    backlog_clear(&run->device.backlog);
    run->device.has_run_on = false;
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
    case SWEEP_OUT_OF_MEMORY: return run_fail_for_memory(run, NULL);
    case SWEEP_DONE: break;
    }
    return true;
}

// Only Bessel functions keep a sweep off the device. One on a set may read the grid and any other set.
static bool sweep_on_host(Run *run, const CourantSweep *sweep) {
    const CourantBox grid = domain_with_halo(&run->domain);
    const CourantBox sets = {.high = {sweep->extent.set ? run->domain.largest_set : 0, 1, 1}};
    const CourantArray *buffers = run->context.buffers;
    run_name_host_part(run, NULL, "whatever takes a Bessel function of a field or a coordinate");
    for (int32_t i = 0; i < sweep->buffer_count; i++) {
        storage_fetch(&run->storage, &buffers[sweep->buffers[i]], &grid);
        storage_fetch(&run->storage, &buffers[sweep->buffers[i]], &sets);
    }
    if (!run_flush(run) || !searches_fetch(run))
        return false;
    const bool went_well = sweep_now(run, sweep);
    for (int32_t i = 0; i < sweep->buffer_count; i++)
        if (!sweep->footprints || sweep->footprints[i].writes)
            storage_publish(&run->storage, &buffers[sweep->buffers[i]], sweep->extent.set ? &sets : &grid);
    return went_well && run_may_go_on(run);
}

int32_t courant_enqueue(CourantContext *context, const CourantLaunch *launch, const CourantNumber *numbers) {
    Run *run = run_of(context);
    const CourantSweep *sweep = &launch->sweep;
    if (alarms_are_due(run->accelerator, sweep) && !run_flush(run))
        return 1;
    sweeps_enqueue(run->accelerator, context, launch, numbers, run->device.window);
    run->device.kept_reduction |= run->device.window && sweep->reduction_count > 0 && !sweep->is_on_wall;
    return !run_may_go_on(run);
}

double courant_peek(CourantContext *context, int32_t buffer, int64_t i, int64_t j, int64_t k) {
    double value = 0;
    if (run_of(context)->device.reads)
        run_of(context)->device.reads->is_anywhere = true;
    storage_read(&run_of(context)->storage, &context->buffers[buffer],
                 &(CourantBox){{i, j, k}, {i + 1, j + 1, k + 1}}, &value);
    return value;
}

int32_t courant_launch(CourantContext *context, const CourantSweep *sweep) {
    Run *run = run_of(context);
    if (run->accelerator)
        return !sweep_on_host(run, sweep);
    const Chore chore = {sweep, 0, &sweep->extent, sweep->buffers, sweep->footprints, sweep->buffer_count};
    const Deferral deferral = run->device.tiles ? put_off(run, &chore) : DO_NOW;
    return deferral == UNWIND || (deferral == DO_NOW && !sweep_now(run, sweep)) || !run_may_go_on(run);
}

int32_t courant_wrap(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    static const CourantFootprint footprint = {.reads = true, .writes = true};
    Run *run = run_of(context);
    const Deferral deferral =
        run->device.tiles ? put_off(run, &(Chore){NULL, axis, extent, &buffer, &footprint, 1}) : DO_NOW;
    if (deferral == DO_NOW)
        device_wrap(&run->device, &context->buffers[buffer], axis, extent);
    return deferral == UNWIND;
}

int32_t courant_fold(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    Run *run = run_of(context);
    const CourantBox box = domain_resolve(&run->domain, extent);
    if (run->accelerator)
        arithmetic_fold(run->accelerator, &box, &context->buffers[buffer], axis);
    else if (run_flush(run))
        device_fold(&run->device, &context->buffers[buffer], axis, extent);
    else
        return 1;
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
