// Runs the backlog: all its tasks on one tile, then on the next. Every point gets the same operations on the
// same values as it would sweep by sweep, and so the same bits.
#include <stdatomic.h>

#include "runtime/device/device.h"

typedef struct Shift {
    const Device *device;
    TileSize size;
    int first, end;         // of the pieces that are due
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
    for (int i = shift->first + share; i < shift->end; i += share_count) {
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

static bool run_whole(Device *device, const Task *task) {
    if (task->sweep)
        return device_sweep_arrays(device, &task->context, task->sweep, task->arrays);
    device_wrap_box(device, task->arrays, task->axis, &task->box);
    return true;
}

static const Task *run_in_turn(Device *device) {
    for (const Task *task = device->backlog.tasks; task < device->backlog.tasks + device->backlog.count;
         task++)
        if (!run_whole(device, task))
            return task;
    return NULL;
}

static void run_pieces(Device *device, Shift *shift, bool wedges, int first, int end) {
    shift->wedges = wedges;
    shift->first = first;
    shift->end = end;
    if (first < end)
        thread_pool_run(device->pool, run_share, shift, device->thread_count);
}

// ---- Among ranks ----

static void ask_for_halos(const Device *device, const TileSize *size) {
    const Backlog *backlog = &device->backlog;
    const Usage *end = backlog->usages + backlog->demands.array_count;
    for (const Usage *usage = backlog->usages; usage < end; usage++) {
        int64_t depth[COURANT_MAX_AXES] = {0};
        for (int axis = 0; axis < device->domain->axis_count; axis++) {
            const AxisCuts *cuts = &size->axes[axis];
            depth[axis] = cuts->skew + usage->entry[axis];
            if (cuts->periodic && depth[axis] >= 0) // the array's own halo counts towards the overlap
                depth[axis] += cuts_overlap(cuts) - cuts->skew - device->domain->axes[axis].halo;
        }
        exchange_add_halo(device->exchange, &usage->array, device->storage->point_size, depth, true);
    }
    for (const Usage *usage = backlog->usages; usage < end; usage++)
        if (usage->written[0] >= 0)
            exchange_note_change(device->exchange, &usage->array);
}

// A rank's own pieces read nothing that is on its way, unless another axis is split too.
static void run_pieces_of_rank(Device *device, Shift *shift) {
    const int slow = device->domain->axis_count - 1;
    const AxisCuts *cuts = &shift->size.axes[slow];
    ask_for_halos(device, &shift->size);
    exchange_begin(device->exchange);
    const int own = device->domain->split.axes[slow].parts == device->domain->split.ranks ? cuts->shares : 0;
    run_pieces(device, shift, false, 0, own);
    exchange_finish(device->exchange);
    run_pieces(device, shift, false, own, cuts_piece_count(cuts, false));
}

// No tile has come within a stencil of a neighbour, so each sweep finds there what it would without tiles. A
// rank that has failed computes no more, but goes on sending, as the others expect.
static void run_rim(Device *device, Shift *shift) {
    for (int i = 0; i < device->backlog.count; i++) {
        const Task *task = &device->backlog.tasks[i];
        CourantBox core = task->box;
        for (int axis = 0; i <= shift->last_wanted && axis < COURANT_MAX_AXES; axis++) {
            const Interval done = cuts_core(&shift->size.axes[axis], task->skew[axis]);
            core.low[axis] = done.low;
            core.high[axis] = done.high;
        }
        device->core = &core;
        if (!run_whole(device, task))
            shift->last_wanted = i;
        device->core = NULL;
    }
}

// ---- The whole ----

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
    const AxisCuts *slow = &shift.size.axes[device->domain->axis_count - 1];
    if (device->exchange && device->sizer.has_deep_halos)
        run_pieces_of_rank(device, &shift);
    else
        run_pieces(device, &shift, false, 0, cuts_piece_count(slow, false));
    run_pieces(device, &shift, true, 0, cuts_piece_count(slow, true));
    if (device->exchange && !device->sizer.has_deep_halos)
        run_rim(device, &shift);
    const int failed =
        (int)cluster_min(device->exchange ? device->exchange->cluster : NULL, shift.last_wanted);
    device->has_run_on = failed < shift.last_wanted;
    return failed < backlog->count ? &backlog->tasks[failed] : NULL;
}

bool device_put_off(Device *device, const CourantContext *context, const Chore *chore) {
    if (!device->tiles || device->window || (chore->sweep && !chore->sweep->may_wait))
        return false;
    const TileSize size = tile_size_for(&device->sizer, &device->backlog.demands);
    return backlog_add(&device->backlog, context, chore, size.most_skew);
}
