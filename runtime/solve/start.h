// A first value for a nonlinear equation that says nothing at 0, as div(u*grad(u)) = f does.
//
// From there Newton's method goes nowhere, or to a root of the discrete equations that changes sign from cell
// to cell.
#pragma once

#include "runtime/solve/solver.h"

// After solver_begin. Moves fields that are all 0 to near a positive level, if most of the Jacobian's rows
// are 0 only there.
bool start_off_zero(Solver *solver);
