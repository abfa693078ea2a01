// Where a set's points began, laid out in space, and the straight distances between them.
#pragma once

#include "runtime/domain/bin_layout.h"
#include "runtime/domain/grid.h"

typedef struct Spread {
    Cloud cloud; // to search: no two points are further apart in it than they are in truth

    // The true places: along straight axes, and on a curved grid round the one about which its angle turns.
    int line_count;
    const double *lines[COURANT_MAX_AXES]; // with an angle, the first is the distance from that axis
    double periods[COURANT_MAX_AXES];      // 0 for none
    const double *angles;                  // may be null
    double turn;                           // their period; 0 for none

    double *meridians, *plane; // own those coordinates that are not the set's
} Spread;

typedef struct Distance {
    double length; // the short way round periodic axes
    double size;   // of the coordinates, as lengths: what their rounding is in proportion to
} Distance;

// Returns false if memory runs out. It is to be closed either way.
bool spread_open(Spread *spread, const Domain *domain, CourantGeometry geometry, int32_t set, double radius);
void spread_close(Spread *spread);

Distance spread_distance(const Spread *spread, int32_t a, int32_t b);
