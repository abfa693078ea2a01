// Solves the coarsest level exactly, by elimination in a band of doubles.
#pragma once

#include "runtime/solve/multigrid/level.h"

// The axes from the fastest to the slowest are the shortest to the longest, and a ring is folded flat.
typedef struct BandOrder {
    int64_t steps[AXES]; // between the unknowns of successive places along each axis
    int64_t count, reach;
} BandOrder;

typedef struct Band {
    BandOrder order;
    double *factors; // 2*reach + 1 for each unknown, with the inverse of the pivot in the middle
    double *numbers;
    bool has_negative_pivot;
} Band;

BandOrder band_order(const Stencil *stencil);

// The stencil must still have its sums. A singular one gets a bounded inverse, which is exact for sources
// that are in balance.
bool band_factorize(Band *band, const Stencil *stencil, Heap *heap);

// From the level's source to its values.
void band_solve(const Band *band, const Level *level);

// The same into a list, which runs along X, Y, Z and then the fields.
void band_solve_precisely(const Band *band, const Level *level, double *list);
