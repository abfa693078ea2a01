// Makes a window periodic, by repeating whatever is added to it in a border around it.
//
// A window that is merely cut out loses the modes that a wind carries through it. In three dimensions the
// limit of an upwind scheme would look half as large again as it is.
#pragma once

#include "runtime/run/unknowns.h"

typedef struct Tiling {
    Unknowns bordered;
    int64_t *sources; // for each of its points, the one of the window that it repeats; null unless open
    double *values, *scratch;
} Tiling;

// Shrinks and moves a window until there is room for a border, and gives the box with that border.
CourantBox tiling_make_room(const Domain *domain, CourantBox *window);

// One that failed to open must still be closed.
bool tiling_open(Tiling *tiling, const Unknowns *window, const CourantBox *bordered);

// Puts the states back as it found them.
void tiling_close(Tiling *tiling);

// These are two vectors of the window. Their difference is repeated, if the tiling is open.
void tiling_repeat(const Tiling *tiling, const double *values, const double *nudged);
