// Checks and mends the compact stencil that stands for a wide one.
#pragma once

#include "runtime/solve/multigrid/stencil.h"

// Takes the stencil as probing_fill leaves it. Returns false if it is too unlike the wide one to stand for
// it, as for a fourth derivative, which no quadratic feels.
bool wide_finish(const Stencil *stencil, const Team *team);
