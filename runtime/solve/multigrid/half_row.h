// The innermost step of Gauss-Seidel: new values for all the fields at every other point of a row.
#pragma once

#include "runtime/solve/multigrid/level.h"

// Each equation's residual is its source less its products, which may read the row's other points.
typedef struct HalfRow {
    int64_t at;
    int parity;
    const float *sources[MOST_FIELDS];
    Products products[MOST_FIELDS];
} HalfRow;

void half_row_relax(const HalfRow *half, const Level *level);
