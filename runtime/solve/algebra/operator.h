// The Jacobian of a problem, at the values that its unknowns now have.
#pragma once

#include "runtime/solve/algebra/vector.h"

// Without `is_exact`, reductions and sampling are left out. It may write to the idle points and the halo of
// `direction`.
bool operator_apply(const Space *space, bool is_exact, Vector *direction, Vector *product);

// Likewise for one half of the problem's tangent, or for its noisy one.
bool operator_apply_half(const Space *space, CourantProcedure *half, int32_t probe, Vector *direction,
                         Vector *product);
bool operator_apply_noisily(const Space *space, Vector *direction, Vector *product);

// The residuals themselves, and with them the sizes of the equations' terms.
bool operator_residual(const Space *space, Vector *residual);

bool operator_volumes(const Space *space, Vector *volumes);

// Applies it to noise in one unknown, or in all for COURANT_NONE. The noise is left in `direction`.
bool operator_apply_to_noise(const Space *space, bool is_exact, int32_t unknown, uint64_t seed,
                             Vector *direction, Vector *product);
