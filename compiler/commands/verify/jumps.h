// The planes across an axis at which a model's formulas jump, as `x < 0.3` does.
//
// A grid moves such a jump to its nearest face. Grids that share that face all make the same error, and
// their differences show none of it.
#pragma once

#include "compiler/commands/verify/grids.h"

typedef struct Plane {
    int axis;
    double share; // of the way along it, before any mapping
} Plane;
typedef LIST(Plane) Jumps;

Jumps jumps_find(Model *model);

double jump_offset(const Grid *grid, Plane jump, Cells cells); // from a face, in the model's own cells

// Gives `usual` if its faces meet the jumps much better than the model's own do; or else the best of the
// grids with from 1/`leeway` to `leeway` times its cells.
Cells jumps_fit(const Jumps *jumps, const Grid *grid, Cells usual, double leeway);
