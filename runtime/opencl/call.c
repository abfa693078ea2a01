#include "runtime/opencl/call.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/domain/reduce.h"
#include "runtime/opencl/blocks.h"
#include "runtime/opencl/mirrors.h"

enum {
    MOST_REDUCING_GROUPS = 1024, // which fill the largest GPU, and leave the host little to read
    MOST_GROUPS = 1 << 22,
    MOST_GROUPS_ALONG = 65535, // in the second and third dimensions, on NVIDIA's devices
    ITEMS_FOR_UNIT = 8192,     // several times what a GPU's compute unit holds, so that all end together
    LONGEST_RUN = 32,          // by which the planes that two work-items both load are few
    ROW_ITEMS = 64,            // in three dimensions, where the rest of a group takes the next rows
    GROUPS_FOR_CORE = 4,
    LEAST_CORE_POINTS = 1 << 14, // that are worth waking a core for
    LAUNCHES_FOR_FLUSH = 16,     // a driver may hold launches back until it is told to start
};

// ---- Arguments ----

static void set_argument(const Call *call, uint32_t index, const void *value, size_t size) {
    if (call->kernel)
        (void)ACCELERATOR_CALL(call->a, SetKernelArg, call->kernel->handle, index, size, value);
}

void call_add_memory(Call *call, OclMemory *memory) {
    set_argument(call, call->argument_count++, (const void *)&memory, sizeof(OclMemory *));
}

void call_add_array(Call *call, const CourantArray *array, bool writes) {
    call_add_memory(call, mirror_of_array(call->a, array, writes));
}

void call_add_int(Call *call, int32_t number) {
    set_argument(call, call->argument_count++, &number, sizeof number);
}

void call_add_long(Call *call, int64_t number) {
    set_argument(call, call->argument_count++, &number, sizeof number);
}

void call_add_float(Call *call, float number) {
    set_argument(call, call->argument_count++, &number, sizeof number);
}

void call_add_wide(Call *call, double number) {
    if (call->a->device.has_doubles)
        set_argument(call, call->argument_count++, &number, sizeof number);
    else
        call_add_float(call, (float)number);
}

static void make_room_for_partials(Accelerator *a, int reduction_count) {
    const size_t count = (size_t)reduction_count * MOST_REDUCING_GROUPS;
    if (count * accelerator_wide_size(a) <= a->partials.size)
        return;
    block_release(a, &a->partials);
    free(a->host_partials);
    a->partials = block_create(a, count * accelerator_wide_size(a));
    a->host_partials = accelerator_allocate(a, count * sizeof(double));
}

Call call_begin(Accelerator *a, const char *source, const char *name, int reduction_count) {
    Call call = {.a = a,
                 .kernel = programs_kernel(a, source, name),
                 .frame = a->frame,
                 .argument_count = 1,
                 .reduction_count = reduction_count,
                 .slow_axis = (int)index_max(0, a->domain->axis_count - 1),
                 .most_groups = reduction_count ? MOST_REDUCING_GROUPS : MOST_GROUPS};
    make_room_for_partials(a, reduction_count);
    call_add_memory(&call, a->alarms.memory);
    call_add_memory(&call, a->partials.memory);
    call_add_memory(&call, a->tables.memory);
    return call;
}

// ---- Launches ----

typedef struct Range {
    int64_t groups[COURANT_MAX_AXES], items[COURANT_MAX_AXES]; // the second in each group
} Range;

static int64_t parts_of(int64_t whole, int64_t part) {
    return (whole + part - 1) / part;
}

static void launch(Call *call, const CourantBox *box, const Range *range, int64_t points) {
    Accelerator *a = call->a;
    size_t global[COURANT_MAX_AXES], local[COURANT_MAX_AXES];
    for (int i = 0; i < COURANT_MAX_AXES; i++) {
        call->frame.low[i] = (int)box->low[i];
        call->frame.high[i] = (int)box->high[i];
        local[i] = (size_t)range->items[i];
        global[i] = (size_t)(range->groups[i] * range->items[i]);
    }
    set_argument(call, 0, &call->frame, sizeof call->frame);
    if (!ACCELERATOR_CALL(a, EnqueueNDRangeKernel, a->queue, call->kernel->handle, COURANT_MAX_AXES, NULL,
                          global, local, 0, NULL, NULL))
        return;
    if (call->reduction_count)
        call->frame.first_partial += (int)(range->groups[0] * range->groups[1] * range->groups[2]);
    a->queued_points += (double)index_max(points, 1 << 20); // what a launch costs, however small
    if (++a->traffic.launches % LAUNCHES_FOR_FLUSH == 0)
        (void)ACCELERATOR_CALL(a, Flush, a->queue);
}

static int64_t groups_for_cores(const Call *call, int64_t points) {
    const int64_t most = index_min(call->most_groups, GROUPS_FOR_CORE * (int64_t)call->a->device.units);
    return index_max(1, index_min(most, points / LEAST_CORE_POINTS));
}

static Range range_in_rows(Call *call, const CourantBox *box) {
    const int64_t length = box_length(box, call->slow_axis);
    call->frame.run = (int)index_max(1, parts_of(length, groups_for_cores(call, box_points(box))));
    return (Range){.groups = {parts_of(length, call->frame.run), 1, 1}, .items = {1, 1, 1}};
}

// Where there are fewer groups than the box calls for, each work-item takes several columns.
static Range range_in_columns(Call *call, const CourantBox *box) {
    const DeviceFacts *device = &call->a->device;
    const int slow = call->slow_axis;
    const int64_t items = (int64_t)call->kernel->group_items;
    Range range = {.items = {slow == 2 ? index_min(items, ROW_ITEMS) : items, 1, 1}};
    while (range.items[0] * range.items[1] < items &&
           2 * range.items[1] <= (int64_t)device->most_items_along[1])
        range.items[1] *= 2;
    const int64_t run = box_points(box) / (ITEMS_FOR_UNIT * index_max(1, device->units));
    call->frame.run = slow ? (int)index_max(1, index_min(LONGEST_RUN, run)) : 1;
    int64_t left = call->most_groups;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t wanted =
            parts_of(box_length(box, axis), range.items[axis] * (axis == slow ? call->frame.run : 1));
        range.groups[axis] = index_min(wanted, axis ? index_min(left, MOST_GROUPS_ALONG) : left);
        left /= range.groups[axis];
    }
    return range;
}

void call_sweep(Call *call, const CourantBox *box) {
    if (!call->kernel || box_points(box) == 0)
        return;
    const Range range = call->a->in_rows ? range_in_rows(call, box) : range_in_columns(call, box);
    launch(call, box, &range, box_points(box));
}

void call_deal(Call *call, const CourantBox *box, int part_count, int64_t points) {
    if (!call->kernel || points == 0)
        return;
    const int64_t items = (int64_t)call->kernel->group_items;
    Range range = {.groups = {groups_for_cores(call, points * part_count), 1, 1}, .items = {items, 1, 1}};
    if (!call->a->in_rows) {
        range.groups[0] = index_min(call->most_groups / part_count, parts_of(points, items));
        range.groups[1] = part_count;
    }
    launch(call, box, &range, points * part_count);
}

void call_groups(Call *call, int64_t group_count) {
    if (!call->kernel || group_count == 0)
        return;
    const int64_t most = call->a->in_rows ? groups_for_cores(call, INT64_MAX) : call->most_groups;
    const Range range = {.groups = {index_min(most, group_count), 1, 1},
                         .items = {(int64_t)call->kernel->group_items, 1, 1}};
    launch(call, &(CourantBox){0}, &range, 0);
}

// ---- Results ----

void call_reduce(Call *call, const CourantSweep *sweep, double *slots) {
    Accelerator *a = call->a;
    const size_t count = (size_t)call->frame.first_partial * (size_t)sweep->reduction_count;
    if (count > 0 && block_read_wide(a, a->partials, count, a->host_partials))
        a->traffic.number_bytes += (int64_t)(count * accelerator_wide_size(a));
    if (accelerator_is_sound(a))
        reduce_partials(sweep, a->host_partials, call->frame.first_partial, slots);
    for (int32_t i = 0; !accelerator_is_sound(a) && i < sweep->reduction_count; i++)
        slots[sweep->reductions[i].slot] = NAN;
}

double call_result(Call *call, CourantReduce kind) {
    double result = NAN;
    call_reduce(call, &(CourantSweep){.reductions = &(CourantReduction){kind, 0}, .reduction_count = 1},
                &result);
    return result;
}
