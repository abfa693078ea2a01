// Each direction comes from conjugate gradients on the true Jacobian, which stop where they meet negative
// curvature. Their preconditioner is definite, so every direction leads downhill, and the last few steps are
// Newton's own. The energy itself is never needed: its slope along a step is the weighted residual.
#include "runtime/solve/sets/descent.h"

#include "runtime/solve/algebra.h"
#include "runtime/solve/operator.h"
#include "runtime/solve/rows.h"
#include "runtime/solve/solver.h"

enum { MOST_STEPS = 1000, MOST_TRIALS = 40 };

static const double most_asymmetry = 0.3;
static const double most_operations = 5e10; // of a factorisation, of which each step may need one

typedef struct Walker {
    Solver *solver;
    Descent *descent;
    const Pattern *pattern;
    bool is_fresh; // the preconditioner was made at these values
    double ratio;  // of the residual after the latest step to that before it
    double length; // of that step
    int iterations;
    bool is_curved;
} Walker;

// ---- Opening ----

bool descent_may_serve(const Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    return problem->route_count > 1 && !problem->is_linear && problem->solver == COURANT_SOLVER_CHOSEN &&
           space_field_count(&solver->space) == problem->unknown_count && !solver->floating.has_full &&
           !solver->descent.is_shunned;
}

// Factors that memory does not allow are done without.
static bool open_descent(Descent *descent, const Pattern *pattern) {
    const Space *space = pattern->space;
    double **lists[] = {
        &descent->inverse_diagonal, &descent->weights,   &descent->gradient,  &descent->step,
        &descent->remainder,        &descent->direction, &descent->corrected, &descent->product};
    if (descent->origin.arrays)
        return true;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        *lists[i] = holding_take(&descent->holding, pattern->size, sizeof(double));
        if (!*lists[i])
            return false;
    }
    if (!cholesky_open(&descent->cholesky, pattern, &descent->holding, most_operations) &&
        !run_forgive(space->run))
        return false;
    return vector_need(&descent->origin, space);
}

void descent_close(Descent *descent) {
    vector_close(&descent->origin, &descent->holding.space);
    vector_close(&descent->first_guess, &descent->holding.space);
    holding_release(&descent->holding);
}

// ---- Lists ----

static double dot(const Walker *walker, const double *x, const double *y) {
    return row_dot(false, walker->pattern->size, x, y);
}

static void combine(const Walker *walker, double *out, double a, const double *x, double b, const double *y) {
    row_combine(false, walker->pattern->size, out, a, x, b, y, NULL);
}

static void gather_weighted(const Walker *walker, const Vector *vector, double *list) {
    pattern_gather(walker->pattern, vector, list);
    row_multiply(false, walker->pattern->size, list, list, walker->descent->weights);
}

// ---- The preconditioner ----

// Idle rows get a 1, and the others `shift` times their size more.
static void raise_diagonal(const Walker *walker, double shift) {
    const Pattern *pattern = walker->pattern;
    const SetJacobian *jacobian = &walker->solver->jacobian;
    for (int32_t row = 0; row < pattern->size; row++) {
        double size = 0, *diagonal = NULL;
        for (int32_t i = pattern->starts[row]; i < pattern->starts[row + 1]; i++) {
            size += fabs(jacobian->values[i]);
            diagonal = pattern->columns[i] == row ? &jacobian->values[i] : diagonal;
        }
        *diagonal = size == 0 ? 1 : *diagonal + shift * size;
        walker->descent->inverse_diagonal[row] = size == 0 ? 1 : 1 / size;
    }
}

// A shift of 1 makes any finite matrix diagonally dominant.
static bool factorise(const Walker *walker) {
    const Cholesky *cholesky = &walker->descent->cholesky;
    for (int power = -14; power <= 1 && run_may_go_on(walker->pattern->space->run);
         power += power < -8 ? 3 : 1) {
        raise_diagonal(walker, pow(10, power));
        walker->solver->tally.work += walker->descent->making_cost;
        if (!cholesky->entries || cholesky_factorise(cholesky, walker->solver->jacobian.values))
            return true;
    }
    return false;
}

static void estimate_costs(Descent *descent, const SetJacobian *jacobian) {
    const Supernodes *plan = &descent->cholesky.plan;
    const double product = 2.0 * jacobian->pattern.starts[jacobian->pattern.size];
    descent->solving_cost = descent->cholesky.entries ? 2 + 3 * (double)plan->entry_count / product : 2;
    descent->making_cost =
        set_jacobian_cost(jacobian) + (descent->cholesky.entries ? plan->operations / 10 / product : 0);
}

// Leaves `is_made` false if it cannot.
static bool make_preconditioner(Walker *walker) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    Vector *scratch[2];
    descent->is_made = false;
    if (!linear_scratch(&solver->linear, scratch) ||
        !set_jacobian_assemble_definite(&solver->jacobian, scratch))
        return false;
    descent->is_shunned = solver->jacobian.asymmetry > most_asymmetry;
    if (descent->is_shunned)
        return true;
    memcpy(descent->weights, solver->jacobian.weights, (size_t)walker->pattern->size * sizeof(double));
    estimate_costs(descent, &solver->jacobian);
    descent->is_made = walker->is_fresh = factorise(walker);
    descent->waste = 0;
    solver->tally.set_ups++;
    solver->tally.solver = "descent";
    run_name_host_part(solver->space.run, &solver->space.problem->site, "the solver 'descent'");
    return run_may_go_on(solver->space.run);
}

static void precondition(const Walker *walker, const double *list, double *out) {
    const Descent *descent = walker->descent;
    if (descent->cholesky.entries)
        cholesky_solve(&descent->cholesky, list, out);
    else
        row_multiply(false, walker->pattern->size, out, list, descent->inverse_diagonal);
    walker->solver->tally.linear_iterations++;
    walker->solver->tally.work += descent->solving_cost;
}

// ---- The direction ----

static bool multiply(const Walker *walker, const double *list, double *product) {
    Vector *scratch[2];
    if (!linear_scratch(&walker->solver->linear, scratch))
        return false;
    pattern_scatter(walker->pattern, list, scratch[0]);
    if (!operator_apply(walker->pattern->space, true, scratch[0], scratch[1]))
        return false;
    gather_weighted(walker, scratch[1], product);
    return true;
}

static bool find_direction(Walker *walker) {
    Descent *d = walker->descent;
    const double share = walker->length < 0.9 ? 0.5 : fmin(0.1, fmax(1e-3, walker->ratio * walker->ratio));
    const int most = d->cholesky.entries ? (int)20 : 2000;
    combine(walker, d->remainder, 1, d->gradient, 0, NULL);
    precondition(walker, d->remainder, d->direction);
    combine(walker, d->step, 1, d->direction, 0, NULL);
    const double first_fit = dot(walker, d->remainder, d->direction);
    double fit = first_fit;
    walker->is_curved = false;
    for (walker->iterations = 1;; walker->iterations++) {
        if (!multiply(walker, d->direction, d->product))
            return false;
        const double length = fit / dot(walker, d->direction, d->product);
        if (!(length > 0 && length < INFINITY)) {
            walker->is_curved = true;
            return true;
        }
        combine(walker, d->step, length, d->direction, 1, walker->iterations > 1 ? d->step : NULL);
        if (walker->iterations >= most)
            return true;
        combine(walker, d->remainder, -length, d->product, 1, d->remainder);
        precondition(walker, d->remainder, d->corrected);
        const double new_fit = dot(walker, d->remainder, d->corrected);
        if (new_fit <= share * share * first_fit)
            return true;
        combine(walker, d->direction, 1, d->corrected, new_fit / fit, d->direction);
        fit = new_fit;
    }
}

// ---- The length ----

// How fast the energy falls there, along the step; -infinity where the residual is not finite.
static bool try_length(const Walker *walker, double length, double *fall) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    solver_move(solver, &descent->origin, length);
    if (!solver_try(solver))
        return false;
    gather_weighted(walker, &solver->residual, descent->gradient);
    *fall = isfinite(gauge_merit(&solver->gauge)) ? dot(walker, descent->gradient, descent->step) : -INFINITY;
    return true;
}

// Leaves `length` 0 if no length will do.
static bool search_line(Walker *walker) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    const double first_fall = dot(walker, descent->gradient, descent->step);
    double low = 0, high = INFINITY, low_fall = first_fall, high_fall = 0, length = 1;
    pattern_scatter(walker->pattern, descent->step, &solver->step);
    vector_scale(&solver->space, &descent->origin, 1, &solver->value);
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        double fall = 0;
        if (!try_length(walker, length, &fall))
            return false;
        walker->length = length;
        if (fabs(fall) <= 0.5 * first_fall || gauge_is_met(&solver->gauge, 16))
            return true;
        if (fall > 0) {
            low = length;
            low_fall = fall;
        } else {
            high = length;
            high_fall = fall;
        }
        if (high == INFINITY)
            length *= 2;
        else
            length = low + (high - low) * fmax(0.1, fmin(0.9, cbrt(low_fall / (low_fall - high_fall)) * 0.8));
    }
    walker->length = low;
    double fall;
    return try_length(walker, low, &fall);
}

// ---- The method ----

static bool judge(Walker *walker, bool is_first, bool *is_met) {
    Solver *solver = walker->solver;
    Gauge *gauge = &solver->gauge;
    Vector *scratch[2];
    if (!gauge_is_met(gauge, 1) && (is_first || gauge_may_be_at_floor(gauge))) {
        solver->tally.work += 2;
        if (!linear_scratch(&solver->linear, scratch) ||
            !gauge_measure_sensitivity(gauge, &solver->value, scratch, true))
            return false;
    }
    *is_met = gauge_is_met(gauge, walker->ratio > 0.5 && !is_first ? 8 : 1);
    return true;
}

static DescentOutcome descend(Walker *walker) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    for (int count = 0; count < MOST_STEPS; count++) {
        bool is_met = false;
        if (!judge(walker, count == 0, &is_met))
            return DESCENT_UNWOUND;
        if (is_met)
            return DESCENT_MET;
        if ((!descent->is_made || descent->waste >= 0 * descent->making_cost) && !make_preconditioner(walker))
            return DESCENT_UNWOUND;
        if (!descent->is_made)
            return DESCENT_GAVE_UP;
        gather_weighted(walker, &solver->residual, descent->gradient);
        gauge_fix_units(&solver->gauge);
        const double merit = gauge_merit(&solver->gauge);
        if (!find_direction(walker) || !search_line(walker))
            return DESCENT_UNWOUND;
        solver->tally.newton_iterations++;
        walker->ratio = gauge_merit(&solver->gauge) / merit;
        descent->waste += walker->iterations * descent->solving_cost;
        if (walker->length == 0 && walker->is_fresh)
            return DESCENT_GAVE_UP;
        if (walker->length == 0)
            descent->waste = INFINITY;
        walker->is_fresh = false;
    }
    return DESCENT_GAVE_UP;
}

DescentOutcome descent_solve(Solver *solver) {
    Descent *descent = &solver->descent;
    Walker walker = {.solver = solver, .descent = descent, .pattern = &solver->jacobian.pattern, .ratio = 1};
    if (!isfinite(gauge_worst(&solver->gauge)->residual))
        return DESCENT_GAVE_UP;
    if (!open_descent(descent, walker.pattern))
        return DESCENT_UNWOUND;
    return descend(&walker);
}

bool descent_begin(Solver *solver) {
    solver->descent.holding.space = solver->space;
    if (!vector_need(&solver->descent.first_guess, &solver->space))
        return false;
    vector_scale(&solver->space, &solver->descent.first_guess, 1, &solver->value);
    return true;
}

bool descent_go_back(Solver *solver) {
    solver->descent.is_made = false;
    solver_restore(solver, &solver->descent.first_guess);
    return solver_evaluate(solver);
}
