// The cycle. A visit passes over a level twice: once on the way down, and once on the way up.
#pragma once

#include "runtime/solve/multigrid/hierarchy.h"

// `gain` is a power of two that brings residuals within the range of floats. It starts as 1, and is kept from
// one cycle to the next.
void cycle_apply(const Hierarchy *hierarchy, double *gain, const Vector *residual, Vector *correction);
