#include "runtime/stability/solitude.h"

#include <stdlib.h>

static void fetch_around(const Jacobian *jacobian, const Readings *reads) {
    const Run *run = jacobian->unknowns.run;
    int64_t depth[COURANT_MAX_AXES];
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        depth[axis] =
            (jacobian->window_size[axis] / 2) + 1 + jacobian_margin(jacobian, axis) + reads->reach[axis];
    Need need = need_around(depth);
    need.wraps = true;
    for (int32_t i = 0; i < run->model->buffer_count; i++) {
        if (!reads->buffers[i])
            continue;
        const CourantArray *array = &run->context.buffers[i];
        exchange_add(run->storage.exchange, array, array, run->storage.point_size, &need);
        exchange_finish(run->storage.exchange);
    }
}

bool solitude_prepare(Jacobian *jacobian, bool *is_ready) {
    const Unknowns *unknowns = &jacobian->unknowns;
    Run *run = unknowns->run;
    Readings reads = {.buffers = run_allocate(run, 2 * (int64_t)run->model->buffer_count, sizeof(bool))};
    if (!reads.buffers)
        return false;
    reads.written = reads.buffers + run->model->buffer_count;
    run->device.reads = &reads;
    const bool goes_on = jacobian_rehearse(run, jacobian->primed_slots);
    run->device.reads = NULL;
    for (const Unknown *unknown = unknowns->items; unknown < unknowns->items + unknowns->count; unknown++) {
        if (!unknown_is_field(unknown))
            continue;
        reads.buffers[unknown->state->value.buffer] = true;
        reads.buffers[unknown->state->rate] |= !reads.written[unknown->state->rate];
    }
    *is_ready = goes_on && !reads.is_anywhere;
    if (*is_ready)
        fetch_around(jacobian, &reads);
    free(reads.buffers);
    return goes_on && run_is_sound(run);
}

Solitude solitude_enter(Run *run) {
    Split *split = &run->domain.split;
    const Solitude solitude = {run->cluster, run->storage.exchange, *split};
    run->cluster = NULL;
    run->storage.exchange = run->device.exchange = NULL;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        split->axes[axis].parts = 1;
    split_take_rank(split, 0);
    return solitude;
}

void solitude_leave(Run *run, const Solitude *solitude) {
    run->cluster = solitude->cluster;
    run->storage.exchange = run->device.exchange = solitude->exchange;
    run->domain.split = solitude->split;
}
