// Newton's method for equations on sets that are, when weighted, about the gradient of an energy.
#pragma once

#include "runtime/solve/sets/cholesky.h"

typedef struct Descent {
    Holding holding;
    Cholesky cholesky; // of a definite matrix near the Jacobian; without entries, its diagonal serves
    double *inverse_diagonal;
    double *weights; // as they were when that was made
    double *gradient, *step, *remainder, *direction, *corrected, *product;
    Vector origin, first_guess;
    double solving_cost, making_cost; // in applications of the Jacobian
    double waste;                     // since it was made, likewise
    bool is_made;
    bool is_shunned; // the Jacobian has proved far from symmetric
} Descent;

typedef enum DescentOutcome { DESCENT_MET, DESCENT_GAVE_UP, DESCENT_UNWOUND } DescentOutcome;

struct Solver;

bool descent_may_serve(const struct Solver *solver);

// The first keeps the guess. The second goes back to it, and evaluates that.
bool descent_begin(struct Solver *solver);
bool descent_go_back(struct Solver *solver);

DescentOutcome descent_solve(struct Solver *solver);

// It may be all zeros.
void descent_close(Descent *descent);
