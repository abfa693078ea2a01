// A value for every unknown of a problem. Fields are laid out as the run's buffers are, and in their
// precision, so that generated code can work on them directly.
#pragma once

#include "runtime/run/run.h"

typedef struct Space {
    Run *run;
    const CourantProblem *problem;
} Space;

// Both lists are indexed as the problem's unknowns are, and each unknown uses one of them.
typedef struct Vector {
    CourantArray *arrays;
    double *numbers;
    Storage storage;
} Vector;

// Gives zeros. A vector that failed to open, or is all zero bytes, may still be closed.
bool vector_open(Vector *vector, const Space *space);
void vector_close(Vector *vector, const Space *space);

// The points of one unknown.
static inline CourantBox space_points(const Space *space, int32_t unknown) {
    return domain_points(&space->run->domain, space->problem->unknowns[unknown].stagger);
}
