// The stencils of a problem's equations: rows of its Jacobian, as the compiled code has them, at points that
// are spread over the grid and clear of its walls.
#pragma once

#include "compiler/model/model.h"
#include "runtime/solve/algebra/vector.h"

typedef struct Weight {
    int column;                        // the unknown that is read
    int halves[COURANT_MAX_AXES];      // half cells from the equation's own point
    double distance[COURANT_MAX_AXES]; // the same in the coordinates
    double value;
} Weight;

typedef struct Row {
    double position[COURANT_MAX_AXES];
    LIST(Weight) weights; // none is 0
} Row;

typedef struct Sample {
    double widths[COURANT_MAX_AXES]; // of the cell
    Row *rows;                       // one for each equation; empty for a var's
} Sample;

// The first is the nearest to the middle. There are none if no stencil has room.
typedef LIST(Sample) Samples;

// At the values that the problem's unknowns now have.
bool weights_measure(Arena *arena, const Space *space, const Grid *grid, Samples *samples);
