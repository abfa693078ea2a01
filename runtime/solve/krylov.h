// Iterations that solve Jacobian * step = residual, from a step of 0, with nothing but products.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"
#include "runtime/solve/floating.h"

enum { GMRES_MOST_VECTORS = 30 };

// The vectors that an iteration may use. The first of each kind must be open; GMRES opens more as it goes.
typedef struct Workspace {
    Vector basis[GMRES_MOST_VECTORS], images[GMRES_MOST_VECTORS];
} Workspace;

typedef enum KrylovOutcome {
    KRYLOV_GOING,
    KRYLOV_REACHED, // the target, or the number of iterations that was asked for
    KRYLOV_STALLED,
    KRYLOV_UNWOUND,
} KrylovOutcome;

// It has stalled if `window` iterations leave more than `share` of the residual.
typedef struct Patience {
    int64_t window;
    double share;
} Patience;

typedef struct Krylov {
    const Space *space;
    const Floating *floating;
    Preconditioner *preconditioner;
    Workspace *workspace;
    Vector *residual; // which is used up
    Vector *step;

    const double *weights; // of each unknown's squares, in the norm
    double first_norm, target;
    int64_t exact_iterations; // 0 to go for the target
    Patience patience;

    int64_t iterations;
    double norm, least_norm, window_norm;
} Krylov;

typedef KrylovOutcome KrylovMethod(Krylov *krylov);

KrylovOutcome conjugate_gradients(Krylov *krylov);
KrylovOutcome lanczos(Krylov *krylov);    // the same steps, on through a system that is not definite
KrylovOutcome gmres(Krylov *krylov);      // flexible and restarted, with the preconditioner on the right
KrylovOutcome richardson(Krylov *krylov); // the preconditioner alone, over and over

// For the methods themselves.
bool krylov_multiply(const Krylov *krylov, Vector *direction, Vector *product);
KrylovOutcome krylov_count_iteration(Krylov *krylov, double norm);

void workspace_close(Workspace *workspace, const Space *space);
