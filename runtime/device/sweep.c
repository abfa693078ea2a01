#include <stdlib.h>

#include "runtime/device/launch.h"
#include "runtime/domain/reduce.h"

enum { TURNS_FOR_EACH = 32 }; // thread, in an uneven sweep

// With room for a result from each block or each rank, and for one more number.
static bool make_room(Device *device, const CourantSweep *sweep) {
    int32_t width = sweep->reduction_count + (device->exchange != NULL);
    for (int32_t i = 0; device->exchange && i < sweep->probe_count; i++)
        width = (int32_t)index_max(width, sweep->probes[i].sweep.reduction_count + 1);
    if (sweep->buffer_count > device->array_capacity) {
        free(device->arrays);
        device->arrays = malloc((size_t)sweep->buffer_count * sizeof *device->arrays);
        device->array_capacity = device->arrays ? sweep->buffer_count : 0;
    }
    if (width > device->reduction_capacity) {
        free(device->partials);
        const size_t sources = (size_t)index_max(MOST_BLOCKS, device->domain->split.ranks);
        device->partials = calloc((size_t)width * sources, sizeof *device->partials);
        device->reduction_capacity = device->partials ? width : 0;
    }
    return sweep->buffer_count <= device->array_capacity && width <= device->reduction_capacity;
}

static void compute(Launch *launch, const CourantBox *box, int block) {
    const CourantSweep *sweep = launch->sweep;
    const Device *device = launch->device;
    double *partials =
        sweep->reduction_count > 0 ? device->partials + (ptrdiff_t)block * sweep->reduction_count : NULL;
    const bool streaming = launch->is_streaming && box->low[0] % COURANT_MAX_LANES == 0;
    if (sweep->kernel(launch->context, launch->arrays, box, partials, streaming) != 0)
        launch->stored_forbidden = true;
}

static void compute_share(void *argument, int share, int share_count) {
    Launch *launch = argument;
    const CourantBox part = partition_share(launch->device->domain, &launch->box, share, share_count);
    if (box_points(&part) > 0)
        compute(launch, &part, 0);
}

static void compute_blocks(void *argument, int share, int share_count) {
    Launch *launch = argument;
    const int count = launch->blocks.count;
    for (int i = count * share / share_count; i < count * (share + 1) / share_count; i++) {
        const CourantBox block = partition_block(&launch->box, &launch->blocks, i);
        compute(launch, &block, i);
    }
}

// Each thread takes the next block when it is free.
static void compute_in_turns(void *argument, int share, int share_count) {
    (void)share, (void)share_count;
    Launch *launch = argument;
    for (int i = launch->next_block++; i < launch->blocks.count; i = launch->next_block++) {
        const CourantBox block = partition_block(&launch->box, &launch->blocks, i);
        const CourantBox wanted = launch->only ? box_overlap(&block, launch->only) : block;
        if (box_points(&wanted) > 0)
            compute(launch, &block, i);
    }
}

// Returns the number of blocks.
static int compute_box(Launch *launch, Device *device) {
    const CourantSweep *sweep = launch->sweep;
    const int64_t points = box_points(&launch->box);
    if (points == 0)
        return 0;
    const int64_t bytes = points * sweep->buffer_count * (int64_t)device->storage->point_size;
    launch->is_streaming = (double)bytes > device->streaming_bytes;
    const int share_count = device_share_count(device, &launch->box, sweep->cost);
    if (sweep->reduction_count > 0) {
        launch->blocks = partition_blocks(&launch->box);
        thread_pool_run(device->pool, sweep->is_uneven || launch->only ? compute_in_turns : compute_blocks,
                        launch, (int)index_min(share_count, launch->blocks.count));
        return launch->blocks.count;
    }
    if (share_count > 1 && sweep->is_uneven)
        launch->blocks = partition_into(&launch->box, TURNS_FOR_EACH * share_count);
    if (share_count > 1)
        thread_pool_run(device->pool, sweep->is_uneven ? compute_in_turns : compute_share, launch,
                        share_count);
    else
        compute(launch, &launch->box, 0);
    return 1;
}

static int compute_window(Launch *launch, const Device *device) {
    CourantBox pieces[MOST_WINDOW_PIECES];
    const int count = partition_clip(device->domain, &launch->box, device->window, pieces);
    for (int i = 0; i < count; i++)
        compute(launch, &pieces[i], i);
    return count;
}

int launch_compute(Launch *launch) {
    launch->next_block = 0;
    return launch->device->window ? compute_window(launch, launch->device)
                                  : compute_box(launch, launch->device);
}

static void note_reads(Readings *reads, const CourantSweep *sweep) {
    reads->is_anywhere |= sweep->probe_count > 0;
    for (int32_t i = 0; i < sweep->buffer_count; i++) {
        reads->buffers[sweep->buffers[i]] |= sweep->footprints[i].reads;
        reads->written[sweep->buffers[i]] |= sweep->footprints[i].writes;
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            reads->reach[axis] = index_max(reads->reach[axis], sweep->footprints[i].reach[axis]);
    }
}

SweepOutcome device_sweep(Device *device, CourantContext *context, const CourantSweep *sweep) {
    if (!make_room(device, sweep))
        return SWEEP_OUT_OF_MEMORY;
    if (device->reads)
        note_reads(device->reads, sweep);
    for (int32_t i = 0; i < sweep->buffer_count; i++)
        device->arrays[i] = context->buffers[sweep->buffers[i]];
    Launch launch = {
        .device = device,
        .context = context,
        .sweep = sweep,
        .arrays = device->arrays,
        .box = domain_resolve(device->domain, &sweep->extent),
    };
    const int block_count = (device->exchange ? launch_among_ranks : launch_compute)(&launch);
    if (sweep->reduction_count > 0 && device->window && !sweep->is_on_wall)
        device->kept_reduction = true;
    else if (sweep->reduction_count > 0)
        reduce_partials(sweep, device->partials, block_count, context->slots);
    // The edges of a window read stale values, so what is stored there means nothing.
    return launch.stored_forbidden && !device->window ? SWEEP_STORED_FORBIDDEN : SWEEP_DONE;
}

bool device_sweep_arrays(Device *device, const CourantContext *context, const CourantSweep *sweep,
                         const CourantArray *arrays) {
    Launch launch = {device, context, sweep, arrays, .box = domain_resolve(device->domain, &sweep->extent)};
    if (device->exchange && !make_room(device, sweep))
        cluster_abandon(device->exchange->cluster);
    else
        (device->exchange ? launch_among_ranks : launch_compute)(&launch);
    return !launch.stored_forbidden;
}
