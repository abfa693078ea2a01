// How a grid is shared among ranks: each axis is cut into parts, and each rank owns one box of them.
//
// Indices stay those of the whole grid. The parts at the ends also own all that lies beyond them.
#pragma once

#include "runtime/base/error.h"
#include "runtime/domain/box.h"

#define SPLIT_FAR (INT64_MAX / 8)

typedef struct SplitAxis {
    int64_t cells, halo;
    int64_t least; // cells that a part must have, so that a wall's rule stores only within it
    bool is_present, periodic;
    int parts, own; // how many there are, and which is this rank's
} SplitAxis;

// All zeros is a grid that one process has to itself.
typedef struct Split {
    int ranks;     // that have a part
    bool is_given; // by the environment
    SplitAxis axes[COURANT_MAX_AXES];
    CourantBox own;
} Split;

// Given all but the parts, uses as many of `size` ranks as the grid can feed. COURANT_SPLIT in the
// environment chooses instead, as in "1x2x2".
bool split_choose(Split *split, int size, Error *error);
void split_take_rank(Split *split, int rank);

// Where a part begins. The first begins, and the last ends, SPLIT_FAR away.
int64_t split_edge(const Split *split, int axis, int part);
int split_rank_of(const Split *split, const int parts[COURANT_MAX_AXES]);
int split_owner(const Split *split, const int64_t point[COURANT_MAX_AXES]);

// The fewest cells that any part has along an axis; and the greatest share of all cells that any rank has.
int64_t split_thinnest(const Split *split, int axis);
double split_share(const Split *split);

static inline bool split_cuts(const Split *split, int axis) {
    return split->axes[axis].parts > 1;
}

// This rank's part of a box.
static inline CourantBox split_own(const Split *split, const CourantBox *box) {
    return split->ranks > 1 ? box_overlap(box, &split->own) : *box;
}
