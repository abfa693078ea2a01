// The evaluator's operations on single numbers.
#pragma once

#include "tests/property/evaluator.h"

// Of an IR_OPERATION or an IR_CONVERT.
Number compute_number(const IrExpr *expr, const Number *arguments);
