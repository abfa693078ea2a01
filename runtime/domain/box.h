// Boxes of indices.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/include/abi.h"

static inline int64_t index_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t index_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// The index within a periodic axis that `index` is an image of.
static inline int64_t index_wrap(int64_t index, int64_t cells) {
    if (index >= -cells && index < 2 * cells) // nearly always, and a division is slow
        return index + (index < 0 ? cells : 0) - (index >= cells ? cells : 0);
    return (index % cells + cells) % cells;
}

static inline int64_t box_length(const CourantBox *box, int axis) {
    return index_max(0, box->high[axis] - box->low[axis]);
}

static inline int64_t box_rows(const CourantBox *box) {
    return box_length(box, 1) * box_length(box, 2);
}

static inline int64_t box_points(const CourantBox *box) {
    return box_length(box, 0) * box_rows(box);
}

static inline CourantBox box_overlap(const CourantBox *a, const CourantBox *b) {
    CourantBox overlap;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        overlap.low[axis] = index_max(a->low[axis], b->low[axis]);
        overlap.high[axis] = index_min(a->high[axis], b->high[axis]);
    }
    return overlap;
}

// The indices of a box's nth point, x running fastest.
static inline void box_point(const CourantBox *box, int64_t n, int64_t point[COURANT_MAX_AXES]) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t length = index_max(1, box_length(box, axis));
        point[axis] = box->low[axis] + n % length;
        n /= length;
    }
}
