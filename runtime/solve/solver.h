// All that one problem keeps from one solve to the next, and the moves that Newton's method is made of.
//
// Steps are subtracted: Jacobian * step = residual.
#pragma once

#include "runtime/solve/descent.h"
#include "runtime/solve/gauge.h"
#include "runtime/solve/linear.h"
#include "runtime/solve/sets/jacobian.h"

typedef enum Verdict {
    VERDICT_NONE, // so far
    VERDICT_MET,
    VERDICT_NOT_FINITE, // at the guess, or after a fixed number of iterations
    VERDICT_SINGULAR,
    VERDICT_SWAMPED,
    VERDICT_UNFIT,
    VERDICT_STALLED, // the linear solver
    VERDICT_LOST,    // Newton's method
    VERDICT_UNWOUND,
} Verdict;

typedef struct Solver {
    Space space;
    Holding holding;
    Tally tally;
    Gauge gauge;
    Floating floating;
    Linear linear;
    SetJacobian jacobian; // both only for a problem on sets
    Descent descent;

    Vector value; // the model's own arrays
    Vector residual, step;
    double *latest_steps;  // by unknown, as a root mean square
    double *largest_steps; // by unknown, in this solve
    Equation best;         // the worst equation where Newton's method last stopped going downhill
    double step_length;    // of the implicit method, at the latest solve

    double served_work, dearest_work; // of all solves since it was opened, and of any one

    bool is_open;
    bool has_surveyed, is_survey_fresh;
    bool widens_units; // the sizes of the terms have proved no guide to what a linear solve can reach
    bool has_doubted;  // in this solve, a first guess that passed
    bool has_warned;
} Solver;

// It must be all zeros, but for `tally` and `has_warned`.
bool solver_open(Solver *solver, Run *run, const CourantProblem *problem);
void solver_close(Solver *solver);

// Takes the guess and its residual, and sees what has changed since the last solve.
bool solver_begin(Solver *solver);

// The residual, less any imbalance, and the gauge's reading of it.
bool solver_evaluate(Solver *solver);

// The same for a trial, which may fail: its residual then counts as infinite.
bool solver_try(Solver *solver);

// value = origin - length*step
void solver_move(Solver *solver, const Vector *origin, double length);
void solver_restore(Solver *solver, const Vector *origin);

void solver_note_new_jacobian(Solver *solver);

// Looks for fields that float, and evaluates again. Drops the linear solver if it finds others than before.
bool solver_resurvey(Solver *solver, bool *has_changed);

Verdict solver_prepare(Solver *solver);

// Keeps the means that must be kept. Returns false if the step is not finite.
bool solver_finish_step(Solver *solver);
