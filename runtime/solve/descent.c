// Each direction comes from the factors of a definite Hessian, corrected by the last few steps (L-BFGS), so
// it leads downhill. The corrections make up both for what was done to keep the Hessian definite, and for its
// age. The energy itself is never needed: its slope along a step is the weighted residual.
#include "runtime/solve/descent.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/rows.h"
#include "runtime/solve/solver.h"

enum { MOST_STEPS = 20000, MOST_TRIALS = 60, STEPS_PER_FLOOR = 16 };

// So many steps may pass without a new least residual: many while a sheet finds its folds, but few if there
// may be no energy to speak of.
enum { PATIENCE = 2000, PATIENCE_IF_SKEW = 100 };

static const double most_asymmetry = 0.15;
static const double most_operations = 5e10; // of a factorisation, which a stage may need many of
static const double flat_enough = 0.2;      // a step ends at this share of the slope that it began with
static const double stagnation_slack = 4;   // times the floor, for a residual that has stopped falling

typedef struct Walker {
    Solver *solver;
    Descent *descent;
    const Pattern *pattern;
    bool insists;
    int64_t steps, secant_count;
    double ratio; // of the residual after the latest step to that before it
    double level; // the product of those ratios since the least residual
    int64_t best_step;
} Walker;

// ---- Opening ----

bool descent_may_serve(const Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    return problem->route_count > 1 && !problem->is_linear && problem->solver == COURANT_SOLVER_CHOSEN &&
           space_field_count(&solver->space) == problem->unknown_count && !solver->floating.has_full;
}

static bool open_lists(Descent *descent, int64_t size) {
    double *room = holding_take(&descent->holding, (5 + 2 * DESCENT_MEMORY) * size, sizeof(double));
    if (!room)
        return false;
    descent->inverse_diagonal = room;
    descent->weights = room += size;
    descent->gradient = room += size;
    descent->old_gradient = room += size;
    descent->step = room += size;
    for (int i = 0; i < DESCENT_MEMORY; i++) {
        descent->secants[i].step = room += size;
        descent->secants[i].change = room += size;
    }
    return true;
}

// Factors that memory does not allow are done without.
static bool open_descent(Descent *descent, const Pattern *pattern) {
    if (descent->origin.arrays)
        return true;
    descent->holding.space = *pattern->space;
    return open_lists(descent, pattern->size) && vector_open(&descent->origin, pattern->space) &&
           (cholesky_open(&descent->cholesky, pattern, &descent->holding, most_operations) ||
            run_forgive_greed(pattern->space->run));
}

void descent_close(Descent *descent) {
    vector_close(&descent->origin, &descent->holding.space);
    vector_close(&descent->first_guess, &descent->holding.space);
    holding_release(&descent->holding);
}

bool descent_keep_guess(Solver *solver) {
    solver->descent.holding.space = solver->space;
    if (!vector_need(&solver->descent.first_guess, &solver->space))
        return false;
    vector_scale(&solver->space, &solver->descent.first_guess, 1, &solver->value);
    return true;
}

bool descent_go_back(Solver *solver) {
    solver_restore(solver, &solver->descent.first_guess);
    return solver_evaluate(solver);
}

// ---- Lists ----

static double dot(const Walker *walker, const double *x, const double *y) {
    return row_dot(false, walker->pattern->size, x, y);
}

static void combine(const Walker *walker, double *out, double a, const double *x, double b, const double *y) {
    row_combine(false, walker->pattern->size, out, a, x, b, y, NULL);
}

static void take_gradient(const Walker *walker) {
    const Descent *descent = walker->descent;
    pattern_gather(walker->pattern, &walker->solver->residual, descent->gradient);
    row_multiply(false, walker->pattern->size, descent->gradient, descent->gradient, descent->weights);
}

// ---- The factors ----

// Idle rows get a 1, and the others `shift` times their size more.
static void raise_diagonal(const Walker *walker, double shift) {
    const Pattern *pattern = walker->pattern;
    double *values = walker->solver->jacobian.values;
    for (int32_t row = 0; row < pattern->size; row++) {
        double size = 0;
        int32_t diagonal = 0;
        for (int32_t i = pattern->starts[row]; i < pattern->starts[row + 1]; i++) {
            size += fabs(values[i]);
            diagonal = pattern->columns[i] == row ? i : diagonal;
        }
        values[diagonal] = size == 0 ? 1 : values[diagonal] + shift * size;
        walker->descent->inverse_diagonal[row] = size == 0 ? 1 : 1 / size;
    }
}

// The first shift only covers rounding. The last makes any finite matrix diagonally dominant.
static bool factorise(const Walker *walker) {
    static const double shifts[] = {1e-14, 1e-9, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1, 2};
    const Cholesky *cholesky = &walker->descent->cholesky;
    for (size_t i = 0; i < sizeof shifts / sizeof *shifts && run_may_go_on(walker->pattern->space->run);
         i++) {
        raise_diagonal(walker, shifts[i]);
        walker->solver->tally.work += walker->descent->making_cost;
        if (!cholesky->entries || cholesky_factorise(cholesky, walker->solver->jacobian.values))
            return true;
    }
    return false;
}

// An application of the Jacobian takes about as long as a solve takes over one entry for each of its own.
static void estimate_costs(Descent *descent, const SetJacobian *jacobian) {
    const Supernodes *plan = &descent->cholesky.plan;
    const double entries =
        descent->cholesky.entries ? (double)jacobian->pattern.starts[jacobian->pattern.size] : INFINITY;
    descent->step_cost = 4 + (double)plan->entry_count / entries;
    descent->making_cost = 2 * set_jacobian_cost(jacobian) + plan->operations / entries / 10;
}

static bool declines(const Walker *walker) {
    return !walker->insists && walker->solver->jacobian.asymmetry > most_asymmetry;
}

// Leaves `is_made` false if it cannot.
static bool make_factors(const Walker *walker) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    Vector *scratch[2];
    descent->is_made = false;
    if (!linear_scratch(&solver->linear, scratch) ||
        !set_jacobian_assemble_definite(&solver->jacobian, scratch))
        return false;
    if (declines(walker))
        return true;
    combine(walker, descent->weights, 1, solver->jacobian.weights, 0, NULL);
    estimate_costs(descent, &solver->jacobian);
    descent->is_made = factorise(walker);
    descent->age = 0;
    solver->tally.set_ups++;
    solver->tally.solver = "descent";
    run_name_host_part(solver->space.run, &solver->space.problem->site, "the solver 'descent'");
    return run_may_go_on(solver->space.run);
}

static double lifetime(const Descent *descent) {
    return 1.5 * descent->making_cost / descent->step_cost;
}

static bool needs_factors(const Walker *walker) {
    const Descent *descent = walker->descent;
    return !descent->is_made || (double)descent->age >= lifetime(descent) ||
           (walker->steps == 0 && descent->was_hard);
}

// ---- The direction ----

// Null beyond those that are remembered.
static const Secant *secant_at(const Walker *walker, int64_t age) {
    if (age < 0 || age >= index_min(walker->secant_count, DESCENT_MEMORY))
        return NULL;
    return &walker->descent->secants[(walker->secant_count - 1 - age) % DESCENT_MEMORY];
}

// Each pass over the step also takes the product that the next one needs.
static void find_direction(const Walker *walker) {
    const Descent *descent = walker->descent;
    const int64_t size = walker->pattern->size;
    double *step = descent->step, shares[DESCENT_MEMORY] = {0};
    const Secant *next = secant_at(walker, 0);
    double product = row_combine(false, size, step, 1, descent->gradient, 0, NULL, next ? next->step : NULL);
    int64_t age = 0;
    for (const Secant *secant = next; secant; secant = next) {
        shares[age] = product / secant->curvature;
        next = secant_at(walker, ++age);
        product = row_combine(false, size, step, -shares[age - 1], secant->change, 1, step,
                              next ? next->step : NULL);
    }
    if (descent->cholesky.entries)
        cholesky_solve(&descent->cholesky, step);
    else
        row_multiply(false, size, step, step, descent->inverse_diagonal);
    next = secant_at(walker, --age);
    product = next ? dot(walker, next->change, step) : 0;
    for (const Secant *secant = next; secant; secant = next) {
        const double share = shares[age] - product / secant->curvature;
        next = secant_at(walker, --age);
        product = row_combine(false, size, step, share, secant->step, 1, step, next ? next->change : NULL);
    }
}

static void remember_step(Walker *walker, double length) {
    Descent *descent = walker->descent;
    Secant *secant = &descent->secants[walker->secant_count++ % DESCENT_MEMORY];
    combine(walker, secant->step, length, descent->step, 0, NULL);
    combine(walker, secant->change, 1, descent->old_gradient, -1, descent->gradient);
    secant->curvature = dot(walker, secant->step, secant->change);
    if (!(secant->curvature > 0 && secant->curvature < INFINITY))
        walker->secant_count = 0;
}

// ---- The length ----

typedef struct Trial {
    double length;
    double fall; // of the energy there, for each unit of length; -infinity where the residual is not finite
} Trial;

static bool try_length(const Walker *walker, double length, Trial *trial) {
    Solver *solver = walker->solver;
    const Descent *descent = walker->descent;
    solver_move(solver, &descent->origin, length);
    if (!solver_try(solver))
        return false;
    take_gradient(walker);
    *trial = (Trial){length, dot(walker, descent->gradient, descent->step)};
    if (!isfinite(trial->fall) || !isfinite(gauge_merit(&solver->gauge)))
        trial->fall = -INFINITY;
    return true;
}

// Far beyond the hollow the energy grows as the fourth power, as that of a spring which is moved sideways.
static double next_length(Trial start, Trial low, Trial high) {
    if (high.length == INFINITY)
        return low.length * (low.fall < 0.75 * start.fall ? start.fall / (start.fall - low.fall) : 4);
    const double share = low.fall / (low.fall - high.fall);
    const double wary = share < 0.2 ? fmax(0.1, 0.5 * cbrt(share)) : fmin(0.9, share);
    return low.length + wary * (high.length - low.length);
}

// A flat place may lie beyond a ridge. Simpson's rule tells, and is asked if the residual has grown much.
// If the energy has risen, `end` becomes a place on the way up.
static bool check_energy(const Walker *walker, Trial start, double merit, Trial *end, bool *has_fallen) {
    Trial middle;
    *has_fallen = gauge_merit(&walker->solver->gauge) <= 4 * merit;
    if (*has_fallen)
        return true;
    if (!try_length(walker, end->length / 2, &middle))
        return false;
    *has_fallen = start.fall + 4 * middle.fall + end->fall > 0;
    if (*has_fallen)
        return try_length(walker, end->length, end);
    *end = middle;
    return true;
}

// Leaves the length 0 if no other will do.
static bool search_line(const Walker *walker, double merit, Trial *found) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    const Trial start = {0, dot(walker, descent->gradient, descent->step)};
    Trial low = start, high = {.length = INFINITY};
    pattern_scatter(walker->pattern, descent->step, &solver->step);
    vector_scale(&solver->space, &descent->origin, 1, &solver->value);
    for (int count = 0; count < MOST_TRIALS && start.fall > 0; count++) {
        if (!try_length(walker, count == 0 ? 1 : next_length(start, low, high), found))
            return false;
        bool is_done = gauge_is_met(&solver->gauge, stagnation_slack);
        if (!is_done && fabs(found->fall) <= flat_enough * start.fall &&
            !check_energy(walker, start, merit, found, &is_done))
            return false;
        if (is_done)
            return true;
        *(found->fall > 0 ? &low : &high) = *found;
        low = low.length < high.length ? low : start;
        if (high.length - low.length < 1e-3 * low.length) // there is a corner in the energy
            break;
    }
    return try_length(walker, high.length < INFINITY ? low.length : 0, found);
}

// ---- The method ----

static bool judge(const Walker *walker, bool is_stuck, bool *is_met) {
    Solver *solver = walker->solver;
    Gauge *gauge = &solver->gauge;
    Vector *scratch[2];
    // The floor is measured now and then, and whenever it may have been reached.
    if (!gauge_is_met(gauge, 1) &&
        (walker->steps % STEPS_PER_FLOOR == 0 || is_stuck || gauge_may_be_at_floor(gauge))) {
        solver->tally.work += 2;
        if (!linear_scratch(&solver->linear, scratch) ||
            !gauge_measure_sensitivity(gauge, &solver->value, scratch))
            return false;
    }
    if (walker->steps == 0)
        gauge_note_start(gauge);
    *is_met = gauge_is_met(gauge, walker->ratio > 0.7 ? stagnation_slack : 1);
    if (walker->steps == 0 && *is_met) {
        solver->has_doubted = gauge_may_hide_force(gauge);
        *is_met = !solver->has_doubted;
    }
    return true;
}

static bool take_step(Walker *walker, bool *is_stuck) {
    Solver *solver = walker->solver;
    Descent *descent = walker->descent;
    Trial found;
    gauge_fix_units(&solver->gauge);
    const double merit = gauge_merit(&solver->gauge);
    combine(walker, descent->old_gradient, 1, descent->gradient, 0, NULL);
    find_direction(walker);
    if (!search_line(walker, merit, &found))
        return false;
    *is_stuck = found.length == 0 && descent->age == 0 && walker->secant_count == 0;
    descent->is_made = found.length > 0;
    remember_step(walker, found.length);
    walker->ratio = gauge_merit(&solver->gauge) / merit;
    walker->level *= walker->ratio;
    walker->steps++;
    descent->age++;
    solver->tally.newton_iterations++;
    solver->tally.linear_iterations++;
    solver->tally.work += descent->step_cost;
    return true;
}

static bool has_lost_patience(Walker *walker) {
    if (walker->level < 0.9) {
        walker->level = 1;
        walker->best_step = walker->steps;
    }
    const int64_t patience =
        set_jacobian_is_symmetric(&walker->solver->jacobian) ? PATIENCE : PATIENCE_IF_SKEW;
    return walker->steps % STEPS_PER_FLOOR == 0 &&
           (walker->steps - walker->best_step > patience || walker->steps >= MOST_STEPS);
}

static DescentOutcome descend(Walker *walker) {
    for (bool is_stuck = false, is_met = false; judge(walker, is_stuck, &is_met);) {
        const bool ends = is_met || is_stuck || has_lost_patience(walker);
        // An energy with no bottom leads to values whose rounding hides any residual.
        if (ends && gauge_is_swamped(&walker->solver->gauge))
            return DESCENT_SWAMPED;
        if (ends)
            return is_met ? DESCENT_MET : DESCENT_GAVE_UP;
        const bool renews = needs_factors(walker);
        if (renews && !make_factors(walker))
            break;
        if (!walker->descent->is_made)
            return declines(walker) ? DESCENT_DECLINED : DESCENT_GAVE_UP;
        if (renews || walker->steps == 0)
            take_gradient(walker);
        if (!take_step(walker, &is_stuck))
            break;
    }
    return DESCENT_UNWOUND;
}

DescentOutcome descent_solve(Solver *solver, bool insists) {
    Descent *descent = &solver->descent;
    Walker walker = {.solver = solver,
                     .descent = descent,
                     .pattern = &solver->jacobian.pattern,
                     .insists = insists,
                     .level = 1};
    if (!isfinite(gauge_worst(&solver->gauge)->residual))
        return DESCENT_GAVE_UP;
    if (!open_descent(descent, walker.pattern))
        return DESCENT_UNWOUND;
    const DescentOutcome outcome = descend(&walker);
    descent->was_hard = descent->is_made && (double)walker.steps > lifetime(descent);
    descent->is_made = descent->is_made && outcome == DESCENT_MET;
    return outcome;
}
