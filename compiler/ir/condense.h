// Rewrites sums of scaled terms, as the right-hand sides of equations are, in fewer operations.
#pragma once

#include "compiler/ir/expr.h"

// Factors that are the same at every point are multiplied out, so that they can be hoisted; terms with one
// factor are added before they are scaled; and each product is fused with the sum that it goes into.
//
// Results change by rounding, so this is for values whose last bits no model can count on. A plain sum under
// a factor is left whole, which keeps whatever cancels exactly in it. The roots are replaced in place.
void ir_condense(Ir *ir, const IrExpr **roots, int count);

// The sum or difference of two stencils, as in a Laplacian or a curl. Where they have the same spacing and
// weights, each of those is applied once. What is exactly 0 in both stays so.
const IrExpr *ir_join_differences(Ir *ir, Operation op, const IrExpr *a, const IrExpr *b);
