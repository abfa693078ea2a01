// The Jacobian of a problem, at the values that its unknowns now have.
#pragma once

#include "runtime/solve/vector.h"

// Without `is_exact`, reductions and sampling are left out. It may write to the idle points and the halo of
// `direction`.
bool operator_apply(const Space *space, bool is_exact, Vector *direction, Vector *product);
