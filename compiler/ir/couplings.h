// Which points of a problem's unknowns each of its equations can read: the shape of its Jacobian.
#pragma once

#include "compiler/ir/program.h"

// Fills in the problem's couplings, from its tangent.
void ir_find_couplings(Ir *ir, IrProblem *problem);
