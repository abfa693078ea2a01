// The assignments of a `step` block that are stencils, as `u += dt*laplacian(u)` is.
#pragma once

#include "compiler/commands/explain/weights.h"

// A problem whose first `*count` residuals are the new values, with the spans of their statements in
// `*spans`. The fields that those read follow. Null if there is no such assignment.
const Solve *recipe_as_problem(Model *model, int *count, Span **spans);

// The greatest factor by which the first row's stencils multiply a wave, each taken as if it held everywhere.
double recipe_amplification(Samples samples, int axis_count);
