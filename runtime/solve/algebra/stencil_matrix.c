#include "runtime/solve/algebra/stencil_matrix.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/solve/algebra/comb.h"
#include "runtime/solve/algebra/operator.h"

enum { BATCH = 512, COST_PER_POINT = 8, NO_COLOUR = -1 };

typedef struct Probe {
    const Space *space;
    Vector *direction, *product;
    CoefficientSink *sink;
    void *context;
    bool is_own;             // the sink gets only this rank's equations
    const bool *is_shadowed; // by coupling: another reaches the same point, and gets its coefficient
    int32_t column;
    Comb comb;
    int64_t colour;
} Probe;

static bool reach_one_point(const Domain *domain, const CourantCoupling *a, const CourantCoupling *b) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t gap = a->offset[axis] - b->offset[axis];
        if (gap != 0 && !(domain->axes[axis].periodic && gap % domain->axes[axis].cells == 0))
            return false;
    }
    return true;
}

static int distance(const CourantCoupling *coupling) {
    return abs(coupling->offset[0]) + abs(coupling->offset[1]) + abs(coupling->offset[2]);
}

// The shortest offset wins, so that a point's coupling to itself is always the diagonal.
static bool is_shadowed(const Space *space, int32_t index) {
    const CourantCoupling *own = &space->problem->couplings[index];
    for (int32_t i = 0; i < space->problem->coupling_count; i++) {
        const CourantCoupling *other = &space->problem->couplings[i];
        if (other->row == own->row && other->column == own->column &&
            reach_one_point(&space->run->domain, own, other) &&
            (distance(other) < distance(own) || (distance(other) == distance(own) && i < index)))
            return true;
    }
    return false;
}

static void paint_row(const Probe *probe, int64_t low, int64_t high, int64_t j, int64_t k) {
    const Storage *storage = &probe->space->run->storage;
    void *row = storage_address(storage, &probe->direction->arrays[probe->column], 0, j, k);
    memset((char *)row + (size_t)low * storage->point_size, 0, (size_t)(high - low) * storage->point_size);
    if (probe->colour == NO_COLOUR)
        return;
    const int64_t stride = probe->comb.colour_count;
    const int64_t first = comb_first_tooth(&probe->comb, probe->colour, low, j, k);
    if (storage->point_size == sizeof(float))
        for (int64_t i = first; i < high; i += stride)
            ((float *)row)[i] = 1;
    else
        for (int64_t i = first; i < high; i += stride)
            ((double *)row)[i] = 1;
}

// Threads share whole rows, as the sink is promised.
static CourantBox share_of_rows(CourantBox box, int share, int share_count) {
    const int axis = box_length(&box, 2) >= share_count ? 2 : 1;
    const int64_t length = box_length(&box, axis);
    box.high[axis] = box.low[axis] + length * (share + 1) / share_count;
    box.low[axis] += length * share / share_count;
    return box;
}

static void paint(void *argument, int share, int share_count) {
    const Probe *probe = argument;
    const CourantBox box = share_of_rows(space_own_points(probe->space, probe->column), share, share_count);
    for (int64_t k = box.low[2]; k < box.high[2]; k++)
        for (int64_t j = box.low[1]; j < box.high[1]; j++)
            paint_row(probe, box.low[0], box.high[0], j, k);
}

// Hands over the products from `point` to `end` along x, a comb's pitch apart.
static void deliver(const Probe *probe, int32_t coupling, int64_t point[COURANT_MAX_AXES], int64_t end) {
    const Storage *storage = &probe->space->run->storage;
    const CourantArray *array = &probe->product->arrays[probe->space->problem->couplings[coupling].row];
    const void *row = storage_address(storage, array, 0, point[1], point[2]);
    const int64_t stride = probe->comb.colour_count;
    double batch[BATCH];
    while (point[0] < end) {
        const int64_t count = index_min(BATCH, (end - point[0] + stride - 1) / stride);
        if (storage->point_size == sizeof(float))
            for (int64_t i = 0; i < count; i++)
                batch[i] = (double)((const float *)row)[point[0] + i * stride];
        else
            for (int64_t i = 0; i < count; i++)
                batch[i] = ((const double *)row)[point[0] + i * stride];
        probe->sink(probe->context, coupling, point, stride, count, batch);
        point[0] += count * stride;
    }
}

static void harvest_coupling(const Probe *probe, int32_t coupling, const CourantBox *columns,
                             const CourantBox *rows, int64_t j, int64_t k) {
    const DomainAxis *axes = probe->space->run->domain.axes;
    const int32_t *offset = probe->space->problem->couplings[coupling].offset;
    int64_t read[COURANT_MAX_AXES] = {offset[0], j + offset[1], k + offset[2]};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        if (axes[axis].periodic)
            read[axis] = index_wrap(read[axis], axes[axis].cells);
        else if (axis > 0 && (read[axis] < 0 || read[axis] >= columns->high[axis]))
            return;
    }
    // Along a periodic x, the equations past the seam read the start of the row.
    for (int lap = 0; lap <= axes[0].periodic; lap++) {
        const int64_t shift = read[0] - lap * axes[0].cells;
        const int64_t tooth = comb_first_tooth(&probe->comb, probe->colour,
                                               index_max(0, rows->low[0] + shift), read[1], read[2]);
        int64_t point[COURANT_MAX_AXES] = {tooth - shift, j, k};
        deliver(probe, coupling, point, index_min(rows->high[0], columns->high[0] - shift));
    }
}

static void harvest_field(const Probe *probe, int32_t field, const CourantBox *box) {
    const CourantProblem *problem = probe->space->problem;
    const CourantBox columns = space_points(probe->space, probe->column);
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++)
            for (int32_t i = 0; i < problem->coupling_count; i++)
                if (problem->couplings[i].row == field && problem->couplings[i].column == probe->column &&
                    !probe->is_shadowed[i])
                    harvest_coupling(probe, i, &columns, box, j, k);
}

static void harvest(void *argument, int share, int share_count) {
    const Probe *probe = argument;
    const CourantProblem *problem = probe->space->problem;
    for (int32_t field = 0; field < problem->unknown_count; field++) {
        if (!problem->unknowns[field].is_field)
            continue;
        const CourantBox all =
            probe->is_own ? space_own_points(probe->space, field) : space_points(probe->space, field);
        const CourantBox box = share_of_rows(all, share, share_count);
        harvest_field(probe, field, &box);
    }
}

static void share_out(Probe *probe, PoolJob *job) {
    Device *device = &probe->space->run->device;
    const CourantBox points = space_own_points(probe->space, probe->column);
    thread_pool_run(device->pool, job, probe, device_share_count(device, &points, COST_PER_POINT));
}

static void paint_column(Probe *probe) {
    share_out(probe, paint);
    vector_publish(probe->direction, probe->space, probe->column);
}

static void clear_column(Probe *probe) {
    probe->colour = NO_COLOUR;
    if (probe->space->problem->unknowns[probe->column].is_field)
        paint_column(probe);
    else
        probe->direction->numbers[probe->column] = 0;
}

static bool probe_column(Probe *probe) {
    if (!comb_choose(&probe->comb, probe->space, probe->column))
        return false;
    for (probe->colour = 0; probe->colour < probe->comb.colour_count; probe->colour++) {
        paint_column(probe);
        if (!run_may_go_on(probe->space->run) ||
            !operator_apply(probe->space, false, probe->direction, probe->product))
            return false;
        for (int32_t i = 0; i < probe->space->problem->unknown_count; i++)
            (probe->is_own ? vector_fetch_own : vector_fetch)(probe->product, probe->space, i);
        share_out(probe, harvest);
    }
    return true;
}

static bool probe_columns(Probe *probe) {
    const CourantProblem *problem = probe->space->problem;
    for (probe->column = 0; probe->column < problem->unknown_count; probe->column++)
        if (probe->column > 0 || !problem->unknowns[0].is_field)
            clear_column(probe);
    for (probe->column = 0; probe->column < problem->unknown_count; probe->column++) {
        if (!problem->unknowns[probe->column].is_field)
            continue;
        if (!probe_column(probe))
            return false;
        if (probe->column + 1 < problem->unknown_count)
            clear_column(probe);
    }
    return true;
}

static bool probe_matrix(const Making *making, bool is_own, CoefficientSink *sink, void *context) {
    const Space *space = making->space;
    bool *shadowed = run_allocate(space->run, space->problem->coupling_count, sizeof(bool));
    if (!shadowed)
        return false;
    for (int32_t i = 0; i < space->problem->coupling_count; i++)
        shadowed[i] = is_shadowed(space, i);
    Probe probe = {
        .space = space,
        .direction = making->scratch[0],
        .product = making->scratch[1],
        .sink = sink,
        .context = context,
        .is_own = is_own,
        .is_shadowed = shadowed,
    };
    const bool is_done = probe_columns(&probe);
    free(shadowed);
    return is_done;
}

bool stencil_matrix_probe(const Making *making, CoefficientSink *sink, void *context) {
    return probe_matrix(making, false, sink, context);
}

bool stencil_matrix_probe_own(const Making *making, CoefficientSink *sink, void *context) {
    return probe_matrix(making, true, sink, context);
}
