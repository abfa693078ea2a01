// How large the rounding error of a computed value may be.
#pragma once

#include "compiler/ir/program.h"

// The size that a value would have if nothing in its sums cancelled. It is computed after `block`, over
// `extent`; the sums that the block has left for it count too, and their sweeps may be added to.
const IrExpr *ir_magnitude(Ir *ir, const IrBlock *block, const CourantExtent *extent, const IrExpr *value);

// An error that a sum might have, in units of the precision: the size of its terms, times a number of about 1
// whose sign is erratic from point to point and from sum to sum. Null for any other operation.
// `serials` numbers the sums that have been met.
const IrExpr *ir_rounding_noise(Ir *ir, const IrExpr *operation, Table *serials);
