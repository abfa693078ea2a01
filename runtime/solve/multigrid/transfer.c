#include "runtime/solve/multigrid/transfer.h"

#include "runtime/solve/multigrid/smoother.h"

static bool is_kept(const Level *level, int axis, int64_t index) {
    return level->weights[axis].thinning.is_kept[index] != 0;
}

static float *held_row(const Level *level, int field, int64_t j, int64_t rank) {
    return level->fields[field].slices + shape_row(&level->slices_shape, j, rank);
}

void transfer_hold_residual(const Level *level, int64_t k) {
    const Shape *shape = &level->stencil.shape;
    if (is_kept(level, Z, k))
        return;
    for (int64_t j = 0; j < shape->length[Y]; j++)
        for (int field = 0; field < level->stencil.field_count; field++)
            smoother_residual(level, field, shape_row(shape, j, k),
                              held_row(level, field, j, level->weights[Z].thinning.ranks[k]));
}

static void restrict_along_z(const Level *level, int field, int64_t j, int64_t k, float *row) {
    const Weights *weights = &level->weights[Z];
    const int64_t rank = weights->thinning.ranks[k];
    Product shares[ENDS];
    int count = 0;
    for (int end = LOW; end < ENDS; end++) {
        const int64_t dropped = thinning_gap(&weights->thinning, rank + end);
        if (dropped != EMPTY_GAP)
            shares[count++] = (Product){weights->fields[field].restriction[HIGH - end] +
                                            shape_row(&weights->shape, j, rank + end),
                                        held_row(level, field, j, weights->thinning.ranks[dropped])};
    }
    smoother_residual(level, field, shape_row(&level->stencil.shape, j, k), row);
    if (count > 0)
        floats_add(row, row, (Products){shares, count}, 0, level->stencil.shape.width);
}

// Works in place, and returns the kept row.
static float *restrict_along_y(const Level *level, int field, int64_t j, int64_t k, float *slice) {
    const Weights *weights = &level->weights[Y];
    const Shape *shape = &level->stencil.shape;
    float *row = slice + shape_row(shape, weights->thinning.kept[j], 0);
    Product shares[ENDS];
    int count = 0;
    for (int end = LOW; end < ENDS; end++) {
        const int64_t dropped = thinning_gap(&weights->thinning, j + end);
        if (dropped != EMPTY_GAP)
            shares[count++] = (Product){weights->fields[field].restriction[HIGH - end] +
                                            shape_row(&weights->shape, j + end, k),
                                        slice + shape_row(shape, dropped, 0)};
    }
    if (count > 0)
        floats_add(row, row, (Products){shares, count}, 0, shape->width);
    return row;
}

static void restrict_along_x(const Level *level, const Hand *hand, int field, int64_t j, int64_t k,
                             float *row) {
    const Weights *weights = &level->weights[X];
    if (!thinning_is_idle(&weights->thinning)) {
        float *const *restriction = weights->fields[field].restriction;
        const int64_t at = shape_row(&weights->shape, j, k);
        const Product shares[ENDS] = {{restriction[HIGH] + at - 1, row - 1},
                                      {restriction[LOW] + at + 1, row + 1}};
        shape_seal_ends(&weights->shape, row);
        floats_add(hand_row(hand, 0), row, (Products){shares, ENDS}, 0, weights->shape.width);
        row = hand_row(hand, 0);
    }
    thinning_gather(&weights->thinning, row,
                    level->next->fields[field].source + shape_row(&level->next->stencil.shape, j, k));
}

void transfer_restrict(const Level *level, const Hand *hand, int64_t k) {
    const Shape *shape = &level->stencil.shape;
    if (!is_kept(level, Z, k))
        return;
    const int64_t rank = level->weights[Z].thinning.ranks[k];
    float *slice = hand_slice(hand);
    for (int field = 0; field < level->stencil.field_count; field++) {
        for (int64_t j = 0; j < shape->length[Y]; j++)
            restrict_along_z(level, field, j, k, slice + shape_row(shape, j, 0));
        for (int64_t j = 0; j < level->weights[Y].thinning.kept_count; j++)
            restrict_along_x(level, hand, field, j, rank, restrict_along_y(level, field, j, rank, slice));
    }
}

static void interpolate_along_x(const Level *level, const Hand *hand, int field, int64_t j, int64_t k,
                                float *row) {
    const Weights *weights = &level->weights[X];
    const float *coarse = level->next->fields[field].values + shape_row(&level->next->stencil.shape, j, k);
    if (thinning_is_idle(&weights->thinning)) {
        thinning_scatter(&weights->thinning, coarse, row);
        return;
    }
    float *spread = hand_row(hand, 0);
    thinning_scatter(&weights->thinning, coarse, spread);
    shape_seal_ends(&weights->shape, spread);
    float *const *interpolation = weights->fields[field].interpolation;
    const int64_t at = shape_row(&weights->shape, j, k);
    const Product ends[ENDS] = {{interpolation[LOW] + at, spread - 1},
                                {interpolation[HIGH] + at, spread + 1}};
    floats_add(row, spread, (Products){ends, ENDS}, 0, weights->shape.width);
}

// The rank of the kept index at one end of a gap. Beyond a wall the weight is 0, and the other end will do.
static int64_t rank_at(const Thinning *thinning, int64_t gap, int end) {
    if (end == LOW || (gap == thinning->kept_count && !thinning->is_periodic))
        return gap - 1;
    return gap == thinning->kept_count ? 0 : gap;
}

static void interpolate_along_y(const Level *level, const Hand *hand, int field, int64_t j, int64_t k) {
    const Weights *weights = &level->weights[Y];
    const int64_t gap = weights->thinning.ranks[j];
    Product ends[ENDS];
    for (int end = LOW; end < ENDS; end++)
        ends[end] = (Product){
            weights->fields[field].interpolation[end] + shape_row(&weights->shape, gap, k),
            held_row(level, field, weights->thinning.kept[rank_at(&weights->thinning, gap, end)], k)};
    floats_add(held_row(level, field, j, k), hand->team->zeros, (Products){ends, ENDS}, 0,
               weights->shape.width);
}

static void correct(const Level *level, int field, int64_t j, int64_t k, Products correction) {
    const Shape *shape = &level->stencil.shape;
    float *values = level->fields[field].values + shape_row(shape, j, k);
    floats_add(values, values, correction, 0, shape->width);
    shape_seal(shape, level->fields[field].values, j, k);
}

void transfer_correct_kept(const Level *level, const Hand *hand, int64_t k) {
    if (!is_kept(level, Z, k))
        return;
    const Thinning *rows = &level->weights[Y].thinning;
    const int64_t rank = level->weights[Z].thinning.ranks[k];
    for (int field = 0; field < level->stencil.field_count; field++) {
        for (int64_t j = 0; j < rows->kept_count; j++)
            interpolate_along_x(level, hand, field, j, rank, held_row(level, field, rows->kept[j], rank));
        for (int64_t j = 0; j < rows->length; j++) {
            if (!is_kept(level, Y, j))
                interpolate_along_y(level, hand, field, j, rank);
            const Product whole = {hand->team->ones, held_row(level, field, j, rank)};
            correct(level, field, j, k, (Products){&whole, 1});
        }
    }
}

void transfer_correct_dropped(const Level *level, int64_t k) {
    const Weights *weights = &level->weights[Z];
    if (is_kept(level, Z, k))
        return;
    const int64_t gap = weights->thinning.ranks[k];
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t j = 0; j < level->stencil.shape.length[Y]; j++) {
            Product ends[ENDS];
            for (int end = LOW; end < ENDS; end++)
                ends[end] =
                    (Product){weights->fields[field].interpolation[end] + shape_row(&weights->shape, j, gap),
                              held_row(level, field, j, rank_at(&weights->thinning, gap, end))};
            correct(level, field, j, k, (Products){ends, ENDS});
        }
}
