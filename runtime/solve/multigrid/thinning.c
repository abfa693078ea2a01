#include "runtime/solve/multigrid/thinning.h"

static bool is_dropped(const Shape *shape, int axis, const Dropping *dropping, int64_t index,
                       bool follows_dropped) {
    const int64_t length = shape->length[axis];
    const bool is_paired =
        dropping->pairs_midway && shape->is_periodic[axis] && length % 2 == 1 && index == (length / 2 | 1);
    return index > 0 && !follows_dropped && !is_paired && dropping->costs[index] <= dropping->limit;
}

int64_t thinning_count_kept(const Shape *shape, int axis, const Dropping *dropping) {
    int64_t count = 0;
    bool drops = false;
    for (int64_t index = 0; index < shape->length[axis]; index++) {
        drops = is_dropped(shape, axis, dropping, index, drops);
        count += !drops;
    }
    return count;
}

bool thinning_open(Thinning *thinning, const Shape *shape, int axis, const Dropping *dropping, Heap *heap) {
    const int64_t length = shape->length[axis];
    const Shape line =
        shape_make((int64_t[]){length, 1, 1}, (bool[]){shape->is_periodic[axis], false, false});
    int64_t *kept = heap_take(heap, 2 * length, sizeof(int64_t));
    float *is_kept = kept ? shape_array(&line, heap) : NULL;
    if (!is_kept)
        return false;
    int64_t *ranks = kept + length;
    int64_t count = 0;
    bool drops = false;
    for (int64_t index = 0; index < length; index++) {
        drops = is_dropped(shape, axis, dropping, index, drops);
        ranks[index] = count;
        is_kept[index] = drops ? 0 : 1;
        if (!drops)
            kept[count++] = index;
    }
    shape_seal_ends(&line, is_kept);
    *thinning = (Thinning){
        .length = length,
        .kept_count = count,
        .is_periodic = shape->is_periodic[axis],
        .kept = kept,
        .ranks = ranks,
        .is_kept = is_kept,
    };
    return true;
}

// How many indices a vector of kept ones spans, less one; or 0 for the last, if it is not full.
static inline int64_t span_of(const Thinning *thinning, int64_t first) {
    const int64_t last = first + LANE_COUNT - 1;
    return last < thinning->kept_count ? thinning->kept[last] - thinning->kept[first] : 0;
}

enum { ALL_KEPT = LANE_COUNT - 1, HALF_KEPT = 2 * ALL_KEPT };

VECTORIZED void thinning_gather(const Thinning *thinning, const float *row, float *kept) {
    for (int64_t i = 0; i < thinning->kept_count; i += LANE_COUNT) {
        const float *from = row + thinning->kept[i];
        const int64_t span = span_of(thinning, i);
        if (span == HALF_KEPT)
            STORE(kept + i,
                  __builtin_shufflevector(LOAD(from), LOAD(from + LANE_COUNT), 0, 2, 4, 6, 8, 10, 12, 14));
        else if (span == ALL_KEPT)
            STORE(kept + i, LOAD(from));
        else
            for (int64_t n = i; n < i + LANE_COUNT; n++)
                kept[n] = n < thinning->kept_count ? row[thinning->kept[n]] : 0;
    }
}

VECTORIZED void thinning_scatter(const Thinning *thinning, const float *kept, float *row) {
    for (int64_t i = 0; i < thinning->kept_count; i += LANE_COUNT) {
        float *to = row + thinning->kept[i];
        const int64_t span = span_of(thinning, i);
        if (span == HALF_KEPT) {
            STORE(to, __builtin_shufflevector(LOAD(kept + i), ALL(0), 0, 8, 1, 9, 2, 10, 3, 11));
            STORE(to + LANE_COUNT,
                  __builtin_shufflevector(LOAD(kept + i), ALL(0), 4, 12, 5, 13, 6, 14, 7, 15));
        } else if (span == ALL_KEPT) {
            STORE(to, LOAD(kept + i));
            to[LANE_COUNT] = 0;
        } else {
            for (int64_t n = i; n < index_min(i + LANE_COUNT, thinning->kept_count); n++) {
                row[thinning->kept[n]] = kept[n];
                row[thinning->kept[n] + 1] = 0;
            }
        }
    }
    for (int64_t i = thinning->length; i % LANE_COUNT != 0; i++)
        row[i] = 0;
}
