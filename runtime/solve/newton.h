// Newton's method, from the values that the unknowns have.
#pragma once

#include "runtime/solve/solver.h"

// Both follow solver_begin, and leave the gauge reading the residual that they ended with.
Verdict newton_solve(Solver *solver);
Verdict newton_iterate_exactly(Solver *solver, int64_t iterations);
