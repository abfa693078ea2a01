// How many cells the other grids have.
#pragma once

#include "compiler/model/model.h"

typedef struct Cells {
    int along[COURANT_MAX_AXES];
} Cells;

Cells grids_own(const Grid *grid);

// With `factor` times the cells along each axis, as nearly as whole cells allow, and at least `least_change`
// more or fewer.
Cells grids_scale(const Grid *grid, double factor, int least_change);

Cells grids_between(const Grid *grid, Cells far); // about half way from the model's own, by ratio

double grids_spacing(const Grid *grid, Cells cells);     // in the model's own cells
double grids_least_width(const Grid *grid, Cells cells); // the shortest side of any cell

const char *grids_name(Arena *arena, const Grid *grid, Cells cells); // such as "64 x 32"
