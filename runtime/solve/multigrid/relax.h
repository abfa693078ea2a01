// The innermost step of Gauss-Seidel: new values for all the fields at every other point of a row, and then
// at the rest.
#pragma once

#include "runtime/solve/multigrid/level.h"

typedef struct RowSweep {
    int64_t j, k;
    int first_parity;
    bool is_among_zeros; // the rows around it need not be read
} RowSweep;

void relax_row(const RowSweep *sweep, const Level *level, const Hand *hand);
