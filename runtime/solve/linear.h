// Solves with a problem's Jacobian: which solver serves, and for how long its set-up is kept.
#pragma once

#include "runtime/solve/krylov.h"
#include "runtime/solve/ladder.h"
#include "runtime/solve/tally.h"

typedef struct Linear {
    const Space *space;
    const Floating *floating;
    struct SetJacobian *jacobian; // null on a grid
    Tally *tally;
    Vector *step;
    Workspace workspace;

    const Rung *rung;
    const char *refusals[MOST_RUNGS]; // why each rung below that one was left
    Preconditioner *preconditioner;
    bool is_fresh;     // it was made from the Jacobian as that now is
    bool needs_krylov; // it has proved less exact than it says
    bool used_cg, shuns_cg;
    double pace;  // how far an iteration got while it was fresh, as a logarithm
    double waste; // the work that has been lost since to its being stale

    // What the latest maker said.
    const char *unfit;
    bool is_singular, lacks_library;
} Linear;

typedef enum Readiness { READY, READINESS_SINGULAR, READINESS_UNFIT, READINESS_UNWOUND } Readiness;

// Two vectors that anyone may use between solves. The first pair includes the step, and so costs less memory.
bool linear_scratch(Linear *linear, Vector *scratch[2]);
bool linear_scratch_beside_step(Linear *linear, Vector *scratch[2]);

// Sets a solver up, unless the old set-up will still do.
Readiness linear_prepare(Linear *linear);

// Whether applying the preconditioner is all that a solve takes.
bool linear_is_direct(const Linear *linear);
bool linear_precondition(Linear *linear, const Vector *residual, Vector *step);

// `krylov` says what to solve and how far; the rest of it is filled in here.
KrylovOutcome linear_iterate(Linear *linear, Krylov *krylov);

// After a stall: arranges for the next solve to be a stronger one. Returns false if there is none.
bool linear_strengthen(Linear *linear);

// Drops the set-up, and goes back to the first choice.
void linear_reset(Linear *linear);
void linear_close(Linear *linear);

SolverChoice linear_choice(const Linear *linear);
