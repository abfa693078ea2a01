// How large the rounding error of a computed value may be.
#pragma once

#include "compiler/ir/program.h"

// The size that a value would have if nothing in its sums cancelled. It is computed after `block`, over
// `extent`; the sums that the block has left for it count too, and their sweeps may be added to.
const IrExpr *ir_magnitude(Ir *ir, const IrBlock *block, const CourantExtent *extent, const IrExpr *value);
