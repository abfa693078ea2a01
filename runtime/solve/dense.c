#include "runtime/solve/dense.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/dense_lu.h"
#include "runtime/solve/floating.h"

enum { FEW_POINTS = 24, MOST_POINTS = 3000 };

typedef struct Dense {
    Preconditioner base;
    Holding holding;
    DenseLu lu;
    double *list;
} Dense;

static bool fill_columns(const Space *space, Vector *const scratch[2], double *list, double *row_major) {
    const int64_t size = space_size(space);
    for (int64_t column = 0; column < size; column++) {
        for (int64_t i = 0; i < size; i++)
            list[i] = i == column;
        vector_write(scratch[0], space, list);
        if (!operator_apply(space, true, scratch[0], scratch[1]))
            return false;
        vector_read(scratch[1], space, list);
        for (int64_t row = 0; row < size; row++)
            row_major[row * size + column] = list[row];
    }
    return true;
}

bool dense_jacobian(const Space *space, double *row_major) {
    Holding holding = {.space = *space};
    Vector direction = {0}, product = {0};
    double *list = holding_take(&holding, space_size(space), sizeof(double));
    const bool is_done = list && vector_open(&direction, space) && vector_open(&product, space) &&
                         fill_columns(space, (Vector *[]){&direction, &product}, list, row_major);
    vector_close(&direction, space);
    vector_close(&product, space);
    holding_release(&holding);
    return is_done;
}

static int64_t place_in_list(const Space *space, int32_t unknown, const int64_t point[COURANT_MAX_AXES]) {
    const CourantBox box = space_points(space, unknown);
    int64_t place = point[0] + box.high[0] * (point[1] + box.high[1] * point[2]);
    for (int32_t i = 0; i < unknown; i++)
        place += space_point_count(space, i);
    return place;
}

// Trades an equation for one that holds an unknown at 0.
static void pin(const DenseLu *lu, int64_t row, int64_t column, bool *is_pinned) {
    for (int64_t i = 0; i < lu->size; i++)
        lu->matrix[row * lu->size + i] = lu->matrix[i * lu->size + column] = 0;
    lu->matrix[row * lu->size + column] = 1;
    is_pinned[row] = true;
}

static bool is_idle(const DenseLu *lu, int64_t place) {
    for (int64_t i = 0; i < lu->size; i++)
        if (lu->matrix[place * lu->size + i] != 0 || lu->matrix[i * lu->size + place] != 0)
            return false;
    return true;
}

static void pin_fields(const Dense *dense, const Floating *floating, bool *is_pinned) {
    const Space *space = &dense->holding.space;
    for (int64_t i = 0; i < floating->raft_count; i++) {
        const Raft *raft = &floating->rafts[i];
        int64_t point[COURANT_MAX_AXES];
        part_middle(&raft->part, point);
        if (raft->floats_fully)
            pin(&dense->lu, place_in_list(space, raft->source, point),
                place_in_list(space, raft->unknown, point), is_pinned);
    }
    int64_t place = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        for (const int64_t end = place + space_point_count(space, i); place < end; place++)
            if (space->problem->unknowns[i].is_field && is_idle(&dense->lu, place))
                pin(&dense->lu, place, place, is_pinned);
}

static bool factorise(Dense *dense, Making *making) {
    const Space *space = making->space;
    const int64_t size = dense->lu.size;
    bool *is_pinned = NULL;
    if (space_field_count(space) > 0) {
        is_pinned = holding_take(&dense->holding, size, sizeof(bool));
        if (!is_pinned)
            return false;
        pin_fields(dense, making->floating, is_pinned);
    }
    making->is_singular = !dense_lu_factorise(&dense->lu, space->run, space_epsilon(space));
    for (int64_t i = 0; is_pinned && i < size; i++)
        dense->lu.row_scales[i] *= !is_pinned[i];
    if (!run_may_go_on(space->run))
        return false;
    return !making->is_singular || making->bears_singular || making_decline(making, "it is singular");
}

static bool apply(Preconditioner *self, const Vector *residual, Vector *correction) {
    const Dense *dense = (Dense *)self;
    vector_read(residual, &dense->holding.space, dense->list);
    dense_lu_solve(&dense->lu, dense->list);
    vector_write(correction, &dense->holding.space, dense->list);
    return true;
}

static void destroy(Preconditioner *self) {
    holding_release(&((Dense *)self)->holding);
}

bool dense_is_best(const Space *space) {
    return space_field_count(space) == 0 || space_size(space) <= FEW_POINTS;
}

Preconditioner *dense_make(Making *making) {
    const Space *space = making->space;
    const int64_t size = space_size(space);
    Holding holding = {.space = *space};
    Dense *dense = holding_take(&holding, 1, sizeof *dense);
    if (!dense)
        return NULL;
    // One application of the Jacobian is taken to be some thirty operations for each unknown.
    const double cost = 1 + (double)size / 30;
    dense->base = (Preconditioner){.name = "direct",
                                   .apply = apply,
                                   .destroy = destroy,
                                   .is_exact = true,
                                   .is_whole = true,
                                   .cost = cost,
                                   .making_cost = (double)size * (1 + cost / 6)};
    dense->holding = holding;
    dense->list = holding_take(&dense->holding, size, sizeof(double));
    if (dense->list && dense_lu_open(&dense->lu, &dense->holding, size) &&
        fill_columns(space, making->scratch, dense->list, dense->lu.matrix) && factorise(dense, making))
        return &dense->base;
    destroy(&dense->base);
    return NULL;
}

Preconditioner *dense_make_if_needed(Making *making) {
    const Space *space = making->space;
    if (!space_is_sparse(space) && space_size(space) <= MOST_POINTS)
        return dense_make(making);
    making_decline(making, "its matrix is singular, or too ill-conditioned");
    return NULL;
}
