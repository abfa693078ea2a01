// Scales a sparse matrix so that its pivots do not depend on the units of its unknowns and equations.
#pragma once

#include "runtime/solve/matrix.h"

// Also finds whether it is symmetric. A row or a column of zeros gets the scale 0.
bool equilibrate(Matrix *matrix, const Numbering *numbering);
