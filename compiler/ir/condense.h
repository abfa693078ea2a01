// Rewrites sums of scaled terms, as the right-hand sides of equations are, in fewer operations.
#pragma once

#include "compiler/ir/expr.h"

// Factors that are the same at every point are multiplied out, so that they can be hoisted; terms with one
// factor are added before they are scaled; and each product is fused with the sum that it goes into.
//
// Results change by rounding, so this is for values whose last bits no model can count on. A plain sum under
// a factor is left whole, which keeps whatever cancels exactly in it. The roots are replaced in place.
void ir_condense(Ir *ir, const IrExpr **roots, int count);
