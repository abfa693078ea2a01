// Generated code's calls to the grid.
#include "runtime/domain/coordinates.h"
#include "runtime/run/run.h"
#include "runtime/run/watch.h"

int32_t courant_launch(CourantContext *context, const CourantSweep *sweep) {
    Run *run = run_of(context);
    switch (device_sweep(&run->device, context, sweep)) {
    case SWEEP_STORED_FORBIDDEN: return !watch_explain_sweep(run, sweep);
    case SWEEP_OUT_OF_MEMORY: return !run_fail(run, STATUS_RUN_FAILED, NULL, "out of memory");
    case SWEEP_DONE: break;
    }
    return !run_may_go_on(run);
}

int32_t courant_wrap(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    device_wrap(&run_of(context)->device, &context->buffers[buffer], axis, extent);
    return 0;
}

int32_t courant_fold(CourantContext *context, int32_t buffer, int32_t axis, const CourantExtent *extent) {
    device_fold(&run_of(context)->device, &context->buffers[buffer], axis, extent);
    return 0;
}

int32_t courant_poll(CourantContext *context) {
    return !run_may_go_on(run_of(context));
}

double courant_locate(const CourantContext *context, int32_t axis, double coordinate) {
    return coordinates_locate(&((const Run *)context)->domain.axes[axis], coordinate);
}
