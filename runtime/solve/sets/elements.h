// A Jacobian that is a sum of small matrices: one for each point, and one for each element, among its ends.
// They come from the two halves of the problem's tangent.
#pragma once

#include "runtime/solve/sets/pattern.h"

typedef struct Elements {
    const Pattern *pattern;
    struct Kind *kinds; // the points themselves, and then each set that contributes
    int32_t kind_count;
    double *factors;     // by contribution, field and point: what its sum is multiplied by in that equation
    double *importances; // by contribution and field: the total size of what it adds to the Jacobian
    bool *is_used;       // likewise: whether any factor is not 0
} Elements;

bool elements_open(Elements *elements, const Pattern *pattern, Holding *holding);

// At the values that the unknowns now have.
bool elements_measure(const Elements *elements, Vector *const scratch[2]);

// A weight for each row that undoes the factor of its chief contribution, such as 1/mass.
void elements_weigh(const Elements *elements, double *weights);

// Both use up the measurement. The second multiplies the rows by their weights, and makes each matrix
// symmetric and semidefinite.
void elements_assemble(const Elements *elements, double *values);
void elements_assemble_definite(const Elements *elements, const double *weights, double *values);

bool elements_can_be_definite(const Elements *elements);

double elements_trace(const Elements *elements, const double *weights);

// The norm of the skew part of the weighted matrices, as a share of that of the whole; or of the points' own,
// if that is more.
double elements_asymmetry(const Elements *elements, const double *weights);
