// How the equations of a problem reach its unknowns across the joints between sets.
#pragma once

#include "compiler/ir/program.h"

// Fills the problem's routes, from its tangent. One that is too long counts as a far coupling.
void ir_find_routes(Ir *ir, IrProblem *problem);

// Whether its tangent can be cut into the two halves of CourantProblem.
bool ir_has_halves(const IrProblem *problem);

// Each cuts a tangent down to one half. The first also lists the problem's contributions.
void ir_keep_element_half(Ir *ir, IrProblem *problem, IrBlock *tangent);
void ir_keep_point_half(Ir *ir, const IrProblem *problem, IrBlock *tangent);
