// Which indices along one axis the next level keeps. The first always is, and no two neighbours are dropped.
//
// Gap n lies between kept indices n - 1 and n. There is one more gap than there are kept indices; along a
// periodic axis, the first gap and the last are the same.
#pragma once

#include "runtime/solve/multigrid/shape.h"

enum { EMPTY_GAP = -1 };

typedef struct Thinning {
    int64_t length, kept_count;
    bool is_periodic;
    const int64_t *kept;  // in order
    const int64_t *ranks; // by index: how many before it are kept
    const float *is_kept; // by index, as a row with its halo: 1 or 0
} Thinning;

// Each index has a cost, and may be dropped if that is at most `limit`.
typedef struct Dropping {
    const float *costs;
    float limit;
    // An odd ring must keep two neighbours. If every level put them in one place, they would stay a fine cell
    // apart.
    bool pairs_midway;
} Dropping;

int64_t thinning_count_kept(const Shape *shape, int axis, const Dropping *dropping);
bool thinning_open(Thinning *thinning, const Shape *shape, int axis, const Dropping *dropping, Heap *heap);

static inline bool thinning_is_idle(const Thinning *thinning) {
    return thinning->kept_count == thinning->length;
}

// The index that was dropped from a gap, or EMPTY_GAP.
static inline int64_t thinning_gap(const Thinning *thinning, int64_t gap) {
    if (gap == 0 && !thinning->is_periodic)
        return EMPTY_GAP;
    const int64_t index =
        (gap == 0 || gap == thinning->kept_count ? thinning->length : thinning->kept[gap]) - 1;
    return thinning->is_kept[index] != 0 ? EMPTY_GAP : index;
}

// Between a row and its kept values. Both write zeros wherever else their vectors reach.
void thinning_gather(const Thinning *thinning, const float *row, float *kept);
void thinning_scatter(const Thinning *thinning, const float *kept, float *row);
