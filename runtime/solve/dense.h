// The whole Jacobian as a dense matrix, with vars, reductions and all.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// At the values that the unknowns now have. Rows and columns go unknown by unknown, x running fastest.
bool dense_jacobian(const Space *space, double *row_major);

bool dense_is_best(const Space *space);
Preconditioner *dense_make(Making *making);

// Declines unless the problem is small and has couplings that a sparse matrix leaves out.
Preconditioner *dense_make_if_needed(Making *making);
