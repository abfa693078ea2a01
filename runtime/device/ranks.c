// A sweep on a grid that is split among ranks. Each computes its own points, once it has been sent what those
// read.
#include <math.h>
#include <string.h>

#include "runtime/device/launch.h"
#include "runtime/domain/reduce.h"

enum {
    LEAST_OVERLAPPED = 1 << 14, // points, which take about as long as a message does
    FEW_POINTS = 1 << 18,       // that every rank can afford to compute
};

// Of a rank's own points, up to which it computes others' too, so that a sum has the bits of a single
// process.
static const double most_redundancy = 2.5;

static Cluster *cluster_of(const Launch *launch) {
    return launch->device->exchange->cluster;
}

static const Split *split_of(const Launch *launch) {
    return &launch->device->domain->split;
}

// ---- Who computes what ----

static bool has_sum(const CourantSweep *sweep) {
    for (int32_t i = 0; i < sweep->reduction_count; i++)
        if (sweep->reductions[i].kind == COURANT_REDUCE_SUM)
            return true;
    return false;
}

// A sum keeps its bits if each rank computes the whole of every block that it has a point of.
static bool takes_whole_blocks(const Launch *launch, const Blocks *blocks) {
    const Device *device = launch->device;
    if (!device->keeps_bits || device->window || !has_sum(launch->sweep))
        return false;
    double own = 1, hull = 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const double length = (double)box_length(&launch->box, axis);
        const double part = fmin(length, (double)split_thinnest(split_of(launch), axis));
        own *= part;
        hull *= fmin(length, part + (length / blocks->along[axis]));
    }
    return hull <= fmax(FEW_POINTS, most_redundancy * own);
}

static void mark_blocks(const CourantBox *box, const Blocks *blocks, int64_t marks[][MOST_BLOCKS + 1],
                        Need *work) {
    for (int axis = 0, step = 1; axis < COURANT_MAX_AXES; step *= blocks->along[axis++]) {
        for (int i = 0; i < blocks->along[axis]; i++)
            marks[axis][i] = partition_block(box, blocks, i * step).low[axis];
        marks[axis][blocks->along[axis]] = box->high[axis];
        work->marks[axis] = marks[axis];
        work->mark_count[axis] = blocks->along[axis] + 1;
    }
}

// The least box that has all the points of a launch in the device's window.
static CourantBox hull_in_window(const Launch *launch) {
    CourantBox pieces[MOST_WINDOW_PIECES], hull = {0};
    const int count = partition_clip(launch->device->domain, &launch->box, launch->device->window, pieces);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
            hull.low[axis] = i ? index_min(hull.low[axis], pieces[i].low[axis]) : pieces[i].low[axis];
            hull.high[axis] = i ? index_max(hull.high[axis], pieces[i].high[axis]) : pieces[i].high[axis];
        }
    return hull;
}

// ---- What they read ----

static bool is_thin(const CourantExtent *extent, int axis_count) {
    for (int axis = 0; axis < axis_count; axis++)
        if (extent->low[axis].from_end == extent->high[axis].from_end)
            return true;
    return false;
}

// Gives the farthest that any read reaches, in `reach`.
static void ask_for_reads(const Launch *launch, const Need *work, int64_t *reach) {
    const Device *device = launch->device;
    const CourantSweep *sweep = launch->sweep;
    for (int32_t i = 0; i < sweep->buffer_count; i++) {
        Need need = *work;
        bool leaves_part = work->marks[0] != NULL;
        for (int axis = 0; sweep->footprints[i].reads && axis < COURANT_MAX_AXES; axis++) {
            need.high[axis] = sweep->footprints[i].reach[axis];
            need.low[axis] = -need.high[axis];
            reach[axis] = index_max(reach[axis], need.high[axis]);
            leaves_part |= need.high[axis] > 0 && split_cuts(split_of(launch), axis);
        }
        if (!leaves_part || !sweep->footprints[i].reads)
            continue;
        if (work->marks[0] || device->window || is_thin(&sweep->extent, device->domain->axis_count))
            exchange_add(device->exchange, &launch->arrays[i], &launch->arrays[i],
                         device->storage->point_size, &need);
        else
            exchange_add_halo(device->exchange, &launch->arrays[i], device->storage->point_size, need.high,
                              false);
    }
}

// Leaves all ranks' results as the device's partial ones, and whether any stored what is forbidden.
static int gather_results(Launch *launch, int count) {
    Device *device = launch->device;
    const size_t width = (size_t)launch->sweep->reduction_count;
    reduce_blocks(launch->sweep, device->partials, count);
    device->partials[width] = launch->stored_forbidden;
    const double *all = cluster_share(cluster_of(launch), device->partials, (width + 1) * sizeof *all);
    for (size_t rank = 0; all && rank < (size_t)split_of(launch)->ranks; rank++) {
        memcpy(&device->partials[rank * width], &all[rank * (width + 1)], width * sizeof *all);
        launch->stored_forbidden |= all[(rank * (width + 1)) + width] != 0;
    }
    return all ? split_of(launch)->ranks : 1;
}

// Where a sweep reads at computed indices, a probe first finds how far those lie.
static void ask_for_gathers(const Launch *launch, const Need *work, const CourantProbe *probe) {
    Device *device = launch->device;
    Launch survey = {device, launch->context, &probe->sweep, launch->arrays,
                     .box = need_part(split_of(launch), work)};
    reduce_blocks(&probe->sweep, device->partials, gather_results(&survey, launch_compute(&survey)));
    const double *ends = device->partials;
    for (const CourantGather *gather = probe->gathers; gather < probe->gathers + probe->gather_count;
         gather++) {
        Need need = *work;
        need.wraps = true;
        for (int axis = 0; axis < device->domain->axis_count; axis++, ends += 2) {
            const double far =
                (double)(2 * (device->domain->axes[axis].cells + device->domain->axes[axis].halo));
            need.is_absolute[axis] = (gather->fixed_axes >> (unsigned)axis) & 1U;
            need.low[axis] = (int64_t)fmin(fmax(ends[0], -far), far);
            need.high[axis] = (int64_t)fmax(fmin(ends[1], far), -far) + need.is_absolute[axis];
        }
        const CourantArray *array = &launch->arrays[gather->array];
        exchange_add(device->exchange, array, array, device->storage->point_size, &need);
    }
    exchange_finish(device->exchange);
}

// ---- Computing ----

static void compute_shell(Launch *launch, const CourantBox *box, const CourantBox *hole) {
    CourantBox pieces[MOST_SHELL_PIECES];
    const int count = partition_shell(box, hole, pieces);
    for (int i = 0; i < count; i++) {
        launch->box = pieces[i];
        launch_compute(launch);
    }
}

// The points that read nothing of other ranks go first, while the messages are under way.
static void compute_inside_out(Launch *launch, const int64_t *reach) {
    const Device *device = launch->device;
    const CourantBox own = launch->box, *done = device->core;
    CourantBox inner = split_of(launch)->own;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        inner.low[axis] = index_max(own.low[axis], inner.low[axis] + reach[axis]);
        inner.high[axis] = index_min(own.high[axis], inner.high[axis] - reach[axis]);
    }
    const CourantBox spared = done ? box_overlap(&inner, done) : (CourantBox){0};
    if (device->exchange->is_due && !launch->sweep->is_on_wall &&
        box_points(&inner) - box_points(&spared) >= LEAST_OVERLAPPED) {
        exchange_begin(device->exchange);
        compute_shell(launch, &inner, done);
        done = &inner;
    }
    exchange_finish(device->exchange);
    compute_shell(launch, &own, done);
}

// Each block's result is taken from the rank that owns its first point.
static int compute_whole_blocks(Launch *launch) {
    Device *device = launch->device;
    launch->only = &split_of(launch)->own;
    const int count = launch_compute(launch);
    const size_t width = (size_t)launch->sweep->reduction_count, length = ((size_t)count * width) + 1;
    device->partials[length - 1] = launch->stored_forbidden;
    const double *all = cluster_share(cluster_of(launch), device->partials, length * sizeof *all);
    for (int i = 0; all && i < count; i++) {
        const CourantBox block = partition_block(&launch->box, &launch->blocks, i);
        const size_t owner = (size_t)split_owner(split_of(launch), block.low);
        memcpy(&device->partials[(size_t)i * width], &all[(owner * length) + ((size_t)i * width)],
               width * sizeof *all);
    }
    for (size_t rank = 1; all && rank <= (size_t)split_of(launch)->ranks; rank++)
        launch->stored_forbidden |= all[(rank * length) - 1] != 0;
    return count;
}

static int compute_own_part(Launch *launch, const int64_t *reach) {
    const CourantSweep *sweep = launch->sweep;
    launch->box = split_own(split_of(launch), &launch->box);
    int count = 0;
    if (sweep->reduction_count) {
        exchange_finish(launch->device->exchange);
        count = launch_compute(launch);
    } else {
        compute_inside_out(launch, reach);
    }
    const bool is_watched = sweep->watch_count && !launch->device->core;
    return sweep->reduction_count || is_watched ? gather_results(launch, count) : 0;
}

int launch_among_ranks(Launch *launch) {
    Exchange *exchange = launch->device->exchange;
    const CourantSweep *sweep = launch->sweep;
    Need work = {.within = launch->device->window ? hull_in_window(launch) : launch->box};
    int64_t marks[COURANT_MAX_AXES][MOST_BLOCKS + 1], reach[COURANT_MAX_AXES] = {0};
    const Blocks blocks = partition_blocks(&launch->box);
    if (takes_whole_blocks(launch, &blocks))
        mark_blocks(&launch->box, &blocks, marks, &work);
    ask_for_reads(launch, &work, reach);
    if (sweep->probe_count || work.marks[0])
        exchange_finish(exchange);
    for (int32_t i = 0; i < sweep->probe_count; i++)
        ask_for_gathers(launch, &work, &sweep->probes[i]);
    const int count = work.marks[0] ? compute_whole_blocks(launch) : compute_own_part(launch, reach);
    for (int32_t i = 0; i < sweep->buffer_count; i++)
        if (sweep->footprints[i].writes)
            exchange_note_change(exchange, &launch->arrays[i]);
    return count;
}
