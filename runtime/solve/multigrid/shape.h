// The points of one level, and the layout of every array of floats on it.
//
// Rows run along X and are padded to whole vectors. A slice is all the rows of one Z. A grid of two axes lies
// along X and Z, so that threads always share slices. Around the points is a halo, which holds zeros beyond a
// wall and copies beyond a periodic seam: two points along X, and one along the others.
#pragma once

#include "runtime/solve/multigrid/heap.h"
#include "runtime/solve/multigrid/lanes.h"

enum { X, Y, Z, AXES };

// The slices that are this rank's to compute. See slabs.h.
typedef struct Slabs {
    Cluster *cluster;     // null if it has them all
    const int64_t *edges; // by rank: where its slab begins; and then where the last ends
    int64_t low, high;
} Slabs;

typedef struct Shape {
    int64_t length[AXES];
    bool is_periodic[AXES], has_halo[AXES];
    int64_t stride[AXES];
    int64_t width; // of a row with its padding
    Slabs slabs;
} Shape;

Shape shape_make(const int64_t length[AXES], const bool is_periodic[AXES]);

// A new length along Z leaves every rank with all the slices.
Shape shape_resized(const Shape *shape, int axis, int64_t length, bool is_periodic);

// How many floats an array has before its first point, and in all.
int64_t shape_lead(const Shape *shape);
int64_t shape_size(const Shape *shape);

// Zeros, by the address of their first point; null if the run has failed.
float *shape_array(const Shape *shape, Heap *heap);

static inline int64_t shape_points(const Shape *shape) {
    return shape->length[X] * shape->length[Y] * shape->length[Z];
}

static inline bool shape_is_line(const Shape *shape) {
    return (shape->length[X] > 1) + (shape->length[Y] > 1) + (shape->length[Z] > 1) <= 1;
}

static inline int64_t shape_row(const Shape *shape, int64_t j, int64_t k) {
    return j * shape->stride[Y] + k * shape->stride[Z];
}

// Where a slice begins with its halo. It ends where the next begins.
static inline int64_t shape_slice(const Shape *shape, int64_t k) {
    return shape_row(shape, -(int64_t)shape->has_halo[Y], k) - (LANE_COUNT / 2);
}

// Fills the halo at both ends of a row, which need not be part of an array.
static inline void shape_seal_ends(const Shape *shape, float *row) {
    const int64_t length = shape->length[X];
    const bool wraps = shape->is_periodic[X];
    for (int64_t i = 0; i < 2; i++) {
        row[length + i] = wraps ? row[i] : 0;
        row[-1 - i] = wraps ? row[length - 1 - i] : 0;
    }
}

void shape_copy_to_images(const Shape *shape, float *array, int64_t j, int64_t k);

static inline bool shape_is_at_seam(const Shape *shape, int axis, int64_t index) {
    return shape->is_periodic[axis] && (index == 0 || index == shape->length[axis] - 1);
}

// Brings the halo up to date with a row that has changed.
static inline void shape_seal(const Shape *shape, float *array, int64_t j, int64_t k) {
    if (shape->is_periodic[X])
        shape_seal_ends(shape, array + shape_row(shape, j, k));
    if (shape_is_at_seam(shape, Y, j) || shape_is_at_seam(shape, Z, k))
        shape_copy_to_images(shape, array, j, k);
}
