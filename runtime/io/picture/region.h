// The part of Cartesian space that a grid fills.
#pragma once

#include "runtime/io/picture/range.h"
#include "runtime/io/space.h"

typedef struct Bounds {
    Range along[COURANT_MAX_AXES];
    const char *names[COURANT_MAX_AXES];
} Bounds;

// The least box that holds it. It is open along every axis.
Bounds region_bounds(const Frame *frame);

typedef struct Location {
    Triple coordinates; // within the grid
    double depth;       // how far inside its edge the point is; negative outside
} Location;

// For a curved grid.
Location region_locate(const Frame *frame, Triple point);
