#include "runtime/solve/multigrid/wide.h"

#include <string.h>

enum { COST_PER_FIELD = 20, POINTS_PER_MISFIT = 4 };

// How far the true diagonal may differ from the strength, which is the diagonal of the second-order star that
// does the same to quadratics. At order 8 they differ by a factor of 1.5.
static const float most_ratio = 3;

typedef struct Mending {
    const Stencil *stencil;
    _Atomic int64_t active[MOST_FIELDS], misfits[MOST_FIELDS];
} Mending;

static void seal_diagonals(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    const Stencil *stencil = ((const Mending *)context)->stencil;
    for (int field = 0; field < stencil->field_count; field++)
        shape_seal(&stencil->shape, stencil_block(stencil, field, field)->entries[CENTRE], j, k);
}

// A parabola may pass through a point that is idle, or beyond a wall.
VECTORIZED static void drop_dead_links(float *links, const float *diagonals, float *strengths,
                                       float axis_count, int64_t width) {
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        const Lanes link = ONLY(LOAD(diagonals + i) != 0, LOAD(links + i));
        STORE(links + i, link);
        STORE(strengths + i, LOAD(strengths + i) - axis_count * link);
    }
}

VECTORIZED static void count_misfits(Mending *mending, int field, const float *diagonals,
                                     const float *strengths, int64_t length) {
    LaneMask active = {0};
    LaneMask misfits = {0};
    for (int64_t i = 0; i < length; i += LANE_COUNT) {
        const LaneMask is_active = WITHIN(i, length) & (LOAD(diagonals + i) != 0);
        const Lanes ratio = LOAD(strengths + i) / LOAD(diagonals + i);
        active -= is_active;
        misfits -= is_active & ((ratio > most_ratio) | (ratio < 1 / most_ratio));
    }
    mending->active[field] += lanes_total(&active);
    mending->misfits[field] += lanes_total(&misfits);
}

static void mend_row(void *context, const Hand *hand, int64_t j, int64_t k) {
    Mending *mending = context;
    const Stencil *stencil = mending->stencil;
    const Shape *shape = &stencil->shape;
    const int64_t at = shape_row(shape, j, k);
    float *strengths = hand_row(hand, 0);
    for (int i = 0; i < stencil->field_count * stencil->field_count; i++) {
        const Block *block = &stencil->blocks[i];
        const int column = i % stencil->field_count;
        const float *diagonals = stencil_block(stencil, column, column)->entries[CENTRE] + at;
        if (!block->sums)
            continue;
        memcpy(strengths, block->sums + at, (size_t)shape->width * sizeof(float));
        for (int entry = 0; entry < ENTRIES; entry++)
            if (block->entries[entry] && entry != CENTRE)
                drop_dead_links(block->entries[entry] + at, diagonals + entry_shift(entry, shape), strengths,
                                (float)entry_axis_count(entry), shape->width);
        if (i / stencil->field_count == column)
            count_misfits(mending, column, diagonals, strengths, shape->length[X]);
    }
}

bool wide_finish(const Stencil *stencil, const Team *team) {
    Mending mending = {.stencil = stencil};
    team_each_row(team, &stencil->shape, 1, seal_diagonals, &mending);
    team_each_row(team, &stencil->shape, COST_PER_FIELD * stencil->field_count, mend_row, &mending);
    for (int field = 0; field < stencil->field_count; field++)
        if (mending.misfits[field] * POINTS_PER_MISFIT > mending.active[field])
            return false;
    return true;
}
