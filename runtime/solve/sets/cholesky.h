// Cholesky factors that are renewed many times with one pattern.
//
// CHOLMOD only plans them. Its own arithmetic is that of the system's BLAS, which is often the reference one
// and ten times as slow, and may otherwise round differently with the number of threads.
#pragma once

#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/sets/supernodes.h"

typedef struct Cholesky {
    const Pattern *pattern;
    Supernodes plan;
    double *entries; // the diagonal has the inverses
    float *rounded;  // the same, for solves, which wait on memory
    Lanes *dots;     // scratch for each branch: by column of a supernode
    int32_t most_width;
    double *list;     // for a solve
    int32_t *offsets; // scratch for each thread: by column, as `supernode_row_offset` gives them
} Cholesky;

// Returns false if the run has failed. Leaves `entries` null where `supernodes_find` has no plan.
bool cholesky_open(Cholesky *cholesky, const Pattern *pattern, Holding *holding, double most_operations);

// Of symmetric values, by the pattern's entries. Returns false if they are not definite.
bool cholesky_factorise(const Cholesky *cholesky, const double *values);

// In place. The factors are rounded to single precision, which leaves their product definite.
void cholesky_solve(const Cholesky *cholesky, double *list);
