// Runs the backlog: all its tasks on one tile, then on the next. Every point gets the same operations on the
// same values as it would sweep by sweep, and so the same bits.
#include <stdatomic.h>

#include "runtime/device/device.h"

typedef struct Shift {
    const Device *device;
    TileSize size;
    bool wedges;            // of the slowest axis, which threads share
    atomic_int last_wanted; // the first task that stored a forbidden value, or else past the last of all
} Shift;

typedef struct Tile {
    Piece pieces[COURANT_MAX_AXES];
    int64_t windows[COURANT_MAX_AXES];
} Tile;

static void run_box(Shift *shift, int index, const CourantBox *box) {
    const Task *task = &shift->device->backlog.tasks[index];
    if (!task->sweep) {
        device_copy_images(shift->device, task->arrays, task->axis, box);
        return;
    }
    if (task->sweep->kernel(&task->context, task->arrays, box, NULL, false) == 0)
        return;
    int known = shift->last_wanted;
    while (index < known && !atomic_compare_exchange_weak(&shift->last_wanted, &known, index)) {
    }
}

static void run_task(Shift *shift, const Tile *tile, int index) {
    const Task *task = &shift->device->backlog.tasks[index];
    Interval parts[COURANT_MAX_AXES][2];
    int counts[COURANT_MAX_AXES];
    // The slowest axis is cut finest, and so is the first to show that a task has nothing here.
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        const AxisCuts *cuts = &shift->size.axes[axis];
        parts[axis][0] = (Interval){task->box.low[axis], task->box.high[axis]};
        counts[axis] = cuts->window ? cuts_intervals(cuts, &tile->pieces[axis], tile->windows[axis],
                                                     task->skew[axis], parts[axis][0], parts[axis])
                                    : parts[axis][0].low < parts[axis][0].high;
        if (!counts[axis])
            return;
    }
    for (const Interval *z = parts[2]; z < parts[2] + counts[2]; z++)
        for (const Interval *y = parts[1]; y < parts[1] + counts[1]; y++)
            for (const Interval *x = parts[0]; x < parts[0] + counts[0]; x++)
                run_box(shift, index, &(CourantBox){{x->low, y->low, z->low}, {x->high, y->high, z->high}});
}

// After a failure the tasks up to it are still finished everywhere, so that the first place can be named.
static void run_tile(Shift *shift, const Tile *tile) {
    const int count = shift->device->backlog.count;
    for (int i = 0; i < count && i <= atomic_load_explicit(&shift->last_wanted, memory_order_relaxed); i++)
        run_task(shift, tile, i);
}

static void run_from_axis(Shift *shift, Tile *tile, int axis);

static void run_windows(Shift *shift, Tile *tile, int axis) {
    for (tile->windows[axis] = 0; tile->windows[axis] < tile->pieces[axis].window_count;
         tile->windows[axis]++) {
        if (axis == shift->device->domain->axis_count - 1)
            run_tile(shift, tile);
        else
            run_from_axis(shift, tile, axis + 1);
    }
}

// The slowest axis is the innermost loop, so what one tile leaves for the next is small and recent.
static void run_from_axis(Shift *shift, Tile *tile, int axis) {
    if (axis == shift->device->domain->axis_count - 1) {
        run_windows(shift, tile, axis);
        return;
    }
    const AxisCuts *cuts = &shift->size.axes[axis];
    for (int wedges = 0; wedges < 2; wedges++) {
        for (int i = 0; i < cuts_piece_count(cuts, wedges); i++) {
            tile->pieces[axis] = cuts_piece(cuts, wedges, i);
            run_windows(shift, tile, axis);
        }
    }
}

static void run_share(void *argument, int share, int share_count) {
    Shift *shift = argument;
    const int slow = shift->device->domain->axis_count - 1;
    Tile tile = {0};
    for (int axis = slow + 1; axis < COURANT_MAX_AXES; axis++)
        tile.pieces[axis] = cuts_piece(&shift->size.axes[axis], false, 0);
    for (int i = share; i < cuts_piece_count(&shift->size.axes[slow], shift->wedges); i += share_count) {
        tile.pieces[slow] = cuts_piece(&shift->size.axes[slow], shift->wedges, i);
        run_from_axis(shift, &tile, 0);
    }
}

static bool fits(const TileSize *size, const Demands *demands) {
    bool does = demands->broad_count > 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        does &= demands->skew[axis] <= cuts_most_skew(&size->axes[axis]);
    return does;
}

static const Task *run_in_turn(Device *device) {
    for (const Task *task = device->backlog.tasks; task < device->backlog.tasks + device->backlog.count;
         task++) {
        if (!task->sweep)
            device_wrap_box(device, task->arrays, task->axis, &task->box);
        else if (!device_sweep_arrays(device, &task->context, task->sweep, task->arrays))
            return task;
    }
    return NULL;
}

const Task *device_run_backlog(Device *device) {
    const Backlog *backlog = &device->backlog;
    Shift shift = {.device = device,
                   .size = tile_size_for(&device->sizer, &backlog->demands),
                   .last_wanted = backlog->count};
    if (!fits(&shift.size, &backlog->demands))
        return run_in_turn(device);
    device->tiled_sweeps += backlog->demands.broad_count;
    device->tiled_passes++;
    device->team = device->thread_count;
    thread_pool_run(device->pool, run_share, &shift, device->thread_count);
    shift.wedges = true;
    thread_pool_run(device->pool, run_share, &shift, device->thread_count);
    return shift.last_wanted < backlog->count ? &backlog->tasks[shift.last_wanted] : NULL;
}

bool device_put_off(Device *device, const CourantContext *context, const Chore *chore) {
    if (!device->tiles || device->window || !chore->footprints)
        return false;
    const TileSize size = tile_size_for(&device->sizer, &device->backlog.demands);
    return backlog_add(&device->backlog, context, chore, size.most_skew);
}
