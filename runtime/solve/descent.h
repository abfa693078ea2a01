// Solves equations on sets that are, with their rows weighted, about the gradient of an energy.
#pragma once

#include "runtime/solve/sets/cholesky.h"

enum { DESCENT_MEMORY = 4 };

// An earlier step, and what it took off the gradient.
typedef struct Secant {
    double *step, *change;
    double curvature; // their product
} Secant;

typedef struct Descent {
    Holding holding;
    Cholesky cholesky; // of a definite matrix near the Jacobian; without entries, the next serves
    double *inverse_diagonal;
    double *weights; // as they were when those were made
    double *gradient, *old_gradient, *step;
    Secant secants[DESCENT_MEMORY];
    Vector origin, first_guess;
    double step_cost, making_cost; // in applications of the Jacobian
    int64_t age;                   // of the factors, in steps
    bool is_made;
    bool was_hard;     // the latest solve outlasted its factors, so the next begins with new ones
    bool comes_second; // it has declined, so Newton's method is tried first
    bool is_needed;    // it has done what Newton's method could not
} Descent;

typedef enum DescentOutcome {
    DESCENT_MET,
    DESCENT_DECLINED,
    DESCENT_GAVE_UP,
    DESCENT_SWAMPED,
    DESCENT_UNWOUND
} DescentOutcome;

struct Solver;

bool descent_may_serve(const struct Solver *solver);

// Unless it `insists`, it declines a Jacobian that is far from symmetric. Then, or if it gives up, it leaves
// the values as far downhill as it got, and evaluated.
DescentOutcome descent_solve(struct Solver *solver, bool insists);

// The first keeps the guess. The second goes back to it, and evaluates that.
bool descent_keep_guess(struct Solver *solver);
bool descent_go_back(struct Solver *solver);

// It may be all zeros.
void descent_close(Descent *descent);
