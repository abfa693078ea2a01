// Factorisations of a sparse matrix.
#pragma once

#include "runtime/solve/matrix.h"

typedef struct Factors Factors;

// Each kind has this as its first member.
struct Factors {
    bool (*solve)(Factors *self, double *list); // false if memory runs out
    void (*destroy)(Factors *self);
    double least_pivot; // beside the largest; NaN or 0 if it cannot solve at all
    double entries, operations;
};

// These give null as a PreconditionerMaker does.
Factors *band_factorise(const Matrix *matrix, Making *making);
Factors *sparse_factorise(const Matrix *matrix, Making *making);

double band_operations(const Matrix *matrix);
