// Gaussian elimination with partial pivoting, for a small matrix that is stored by rows.
#pragma once

#include "runtime/solve/algebra/holding.h"

typedef struct DenseLu {
    int64_t size;
    double *matrix; // for the caller to fill; the factors replace it
    double *row_scales, *inverse_pivots;
    int64_t *swaps;
} DenseLu;

bool dense_lu_open(DenseLu *lu, Holding *holding, int64_t size);

// Returns false if a pivot is lost in the rounding of entries whose precision is `epsilon`. The factors then
// still serve, and give 0 for that pivot's unknown. Returns early if the run is interrupted.
bool dense_lu_factorise(const DenseLu *lu, const Run *run, double epsilon);
void dense_lu_solve(const DenseLu *lu, double *list);
