// The sparse Jacobian of a problem on sets, and the weights of its rows that make it symmetric, if any do.
#pragma once

#include "runtime/solve/sets/elements.h"
#include "runtime/solve/sets/probes.h"

typedef struct SetJacobian {
    Holding holding;
    Pattern pattern;
    Elements elements; // if the problem's tangent comes in halves
    Probes probes;     // if not
    double *values;    // by the pattern's entries, with the weights multiplied in
    double *weights;   // by row. They are such as masses or volumes, with the sign of most of the diagonal
    double asymmetry;  // the norm of the skew part, as a share of that of the whole
} SetJacobian;

// `jacobian` starts as zeros, and may be closed as that. This finds only the pattern.
bool set_jacobian_open(SetJacobian *jacobian, const Space *space);
void set_jacobian_close(SetJacobian *jacobian);

// At the values that the unknowns now have. If it is symmetric but for rounding, it is made exactly so.
bool set_jacobian_assemble(SetJacobian *jacobian, Vector *const scratch[2]);

// A symmetric matrix near to it instead, which is semidefinite too if it is a sum over elements.
bool set_jacobian_assemble_definite(SetJacobian *jacobian, Vector *const scratch[2]);

bool set_jacobian_is_symmetric(const SetJacobian *jacobian);
double set_jacobian_diagonal(const SetJacobian *jacobian, int32_t row);

// Roughly, in applications of the Jacobian.
double set_jacobian_cost(const SetJacobian *jacobian);
