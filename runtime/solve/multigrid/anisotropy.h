// Chooses what the next level keeps.
//
// Gauss-Seidel smooths errors only along the axes that couple most strongly. So an index is dropped only if,
// all across its slab, no other axis is much stronger than its own. Cells thus grow squarer from level to
// level, whatever the stretching or the metric.
#pragma once

#include "runtime/solve/multigrid/stencil.h"
#include "runtime/solve/multigrid/thinning.h"

// The next level gets at most `most_share` of the points, if need be at the cost of that rule.
bool anisotropy_choose(Thinning thinnings[AXES], const Stencil *stencil, const Team *team, int depth,
                       double most_share, Heap *heap);
