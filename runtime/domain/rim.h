// The rim of a surface.
#pragma once

#include "runtime/domain/grid.h"

// For each edge on the rim, the outward normal that lies in its triangle, times its length; and 0 for all
// others. `vectors` has a row of zeros for each axis, one after another.
void rim_find_vectors(const Domain *domain, double *vectors);
