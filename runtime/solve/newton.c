// It goes through up to three phases. A linear problem is solved in one stride. Otherwise steps are cut short
// until they reduce the residual. If that only creeps, whole steps are taken whatever they do: that is how a
// free boundary moves, and how the method leaves a hollow in which there is no root.
#include "runtime/solve/newton.h"

#include "runtime/solve/algebra/algebra.h"

// How far above the floor that rounding sets a residual may be, once it has stopped falling.
static const double stagnation_slack = 16;

typedef enum Phase { PHASE_LINEAR, PHASE_DAMPED, PHASE_BOLD } Phase;

typedef struct Newton {
    Solver *solver;
    Gauge *gauge;
    Phase phase;
    bool is_stage; // a shorter step is a better remedy than persistence
    int64_t iterations;
    int setbacks;      // in a row, in this phase
    double ratio;      // of the merit after the latest step to that before it
    double bold_level; // the product of those ratios since the best of the bold steps
    bool is_polishing; // the equations are met, and steps go on for as long as they shrink
    double unrest;     // the size of the step before, beside the values
    bool was_direct, has_stalled;
    bool was_singular; // when this phase began: what bold steps run into explains nothing
} Newton;

static Verdict unwound_unless(bool is_done) {
    return is_done ? VERDICT_NONE : VERDICT_UNWOUND;
}

// ---- Judging ----

static bool has_moved_far(const Solver *solver) {
    for (int32_t i = 0; i < solver->space.problem->unknown_count; i++)
        if (solver->largest_steps[i] > unknown_rms(&solver->space, i, &solver->value) / 2)
            return true;
    return false;
}

// The latest step beside the values, in the equations that rounding keeps well above 0. There the noise in
// the residual can hide a smooth error.
static double measure_unrest(const Newton *newton, double level) {
    const Solver *solver = newton->solver;
    const Gauge *gauge = newton->gauge;
    double unrest = 0;
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count;
         equation++) {
        if (equation->residual <= gauge->tolerance * equation->terms ||
            equation->residual <= level * equation->first_residual ||
            equation->first_residual <= 1e3 * equation->first_floor)
            continue;
        const double step = solver->latest_steps[equation->unknown];
        unrest =
            fmax(unrest, step / fmax(step, unknown_rms(&solver->space, equation->unknown, &solver->value)));
    }
    return unrest;
}

// An ill-conditioned system is refined, and is as good as singular if its answer does not settle.
static Verdict judge_answer(Newton *newton) {
    // A stage's multiplier may be nothing but rounding, as the pressure is in a shear flow, and never settle.
    if (newton->is_stage && newton->solver->space.problem->forgives_imbalance)
        return VERDICT_MET;
    if (gauge_is_swamped(newton->gauge) && has_moved_far(newton->solver))
        return VERDICT_SWAMPED;
    const double level = newton->gauge->epsilon > DBL_EPSILON ? 0.03 : 1e-6;
    const double unrest = measure_unrest(newton, level);
    if (unrest <= level)
        return VERDICT_MET;
    if (newton->is_polishing && unrest > 0.7 * newton->unrest)
        return unrest > 0.03 && has_moved_far(newton->solver) ? VERDICT_SWAMPED : VERDICT_MET;
    newton->is_polishing = true;
    newton->unrest = unrest;
    return VERDICT_NONE;
}

// What the rounding of the values does to the residual costs a product, so it is found only if it could
// matter.
static bool find_floor(const Newton *newton) {
    Solver *solver = newton->solver;
    Gauge *gauge = newton->gauge;
    const bool should_be_met = newton->phase == PHASE_LINEAR && newton->iterations > 0;
    // Where rounding hides in earlier sweeps, even the first residual may be nothing else.
    const bool may_be_hidden = newton->iterations == 0 && solver->space.problem->noisy_tangent;
    if (gauge_is_met(gauge, 1) ||
        !(should_be_met || may_be_hidden || newton->ratio > 0.25 || gauge_may_be_at_floor(gauge)))
        return true;
    gauge_recall_sensitivity(gauge, &solver->value);
    if (gauge_is_met(gauge, 1))
        return true;
    Vector *scratch[2];
    solver->tally.work += 2;
    return linear_scratch(&solver->linear, scratch) &&
           gauge_measure_sensitivity(gauge, &solver->value, scratch);
}

static Verdict judge(Newton *newton) {
    const Gauge *gauge = newton->gauge;
    if (!find_floor(newton))
        return VERDICT_UNWOUND;
    if (!gauge_is_met(gauge, newton->ratio > 0.5 ? stagnation_slack : 1)) {
        newton->is_polishing = false;
        return VERDICT_NONE;
    }
    if (newton->iterations > 0)
        return judge_answer(newton);
    newton->solver->has_doubted = gauge_may_hide_force(gauge);
    return newton->solver->has_doubted ? VERDICT_NONE : VERDICT_MET;
}

// Where the answer is 0, the terms and their rounding shrink along with the residual, and it is never met. So
// an unknown that has all but vanished is tried at exactly 0.
static bool try_zeros(Newton *newton) {
    Solver *solver = newton->solver;
    const Space *space = &solver->space;
    Vector *saved = &solver->step;
    bool has_any = false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        const double size = unknown_rms(space, i, &solver->value);
        if (!(size > 0 && size < sqrt(newton->gauge->epsilon) * solver->largest_steps[i]))
            continue;
        if (!has_any)
            vector_scale(space, saved, 1, &solver->value);
        has_any = true;
        solver->largest_steps[i] = size;
        unknown_fill(space, i, &solver->value, 0);
    }
    if (!has_any)
        return true;
    const double merit = gauge_merit(newton->gauge);
    solver_restore(solver, &solver->value);
    if (!solver_try(solver))
        return false;
    if (gauge_is_met(newton->gauge, 1) || gauge_merit(newton->gauge) < merit)
        return true;
    solver_restore(solver, saved);
    return solver_evaluate(solver);
}

// ---- The direction ----

// What is left of the residual by the linear solve: little where the problem is nearly linear, as the last
// step shows, and more where the effort would be wasted (Eisenstat and Walker's second choice).
static double forcing(const Newton *newton) {
    if (newton->phase != PHASE_DAMPED)
        return newton->phase == PHASE_LINEAR ? 0 : 1e-8;
    if (newton->iterations == 0 || newton->setbacks > 0)
        return 1e-4;
    return fmin(1e-2, 0.9 * newton->ratio * newton->ratio);
}

// A residual at its floor is noise, and chasing it would stir up equations of a far smaller scale.
static void drop_settled_residuals(const Newton *newton) {
    const Gauge *gauge = newton->gauge;
    for (int32_t i = 0; i < gauge->space->problem->unknown_count; i++) {
        const Equation *equation = &gauge->equations[gauge->equation_of[i]];
        if (equation->residual <= equation_floor(equation))
            unknown_fill(gauge->space, i, &newton->solver->residual, 0);
    }
}

// An equation whose terms are still 0 gets its unit from the size of a first guess at the step.
static bool choose_units(Solver *solver) {
    Gauge *gauge = &solver->gauge;
    const bool has_units = gauge_fix_units(gauge);
    if (gauge->count == 1 || linear_is_direct(&solver->linear) || (has_units && !solver->widens_units))
        return true;
    const double share = fmax(gauge->tolerance / 100, 100 * gauge->epsilon);
    Preconditioner *preconditioner = solver->linear.preconditioner;
    solver->tally.work += preconditioner->cost + 2;
    Vector *scratch[2];
    return linear_scratch_beside_step(&solver->linear, scratch) &&
           preconditioner->apply(preconditioner, &solver->residual, &solver->step) &&
           gauge_widen_units(gauge, share, &solver->step, scratch);
}

static Krylov pose(Solver *solver) {
    return (Krylov){
        .residual = &solver->residual,
        .step = &solver->step,
        .weights = solver->gauge.weights,
        .first_norm = gauge_merit(&solver->gauge),
    };
}

// Uses up the residual, but leaves the gauge's reading.
static bool find_step(Newton *newton, bool *is_useful) {
    Solver *solver = newton->solver;
    const Gauge *gauge = newton->gauge;
    if (!choose_units(solver))
        return false;
    Krylov krylov = pose(solver);
    if (gauge->count > 1 && newton->iterations >= 2 && !newton->is_polishing) {
        drop_settled_residuals(newton);
        krylov.first_norm = sqrt(vector_dot(gauge->space, krylov.residual, krylov.residual, gauge->weights));
    }
    newton->was_direct = linear_is_direct(&solver->linear);
    if (newton->was_direct) {
        *is_useful = true;
        return linear_precondition(&solver->linear, &solver->residual, &solver->step);
    }
    const double share = fmax(forcing(newton), 16 * gauge->epsilon);
    krylov.target = fmax(fmin(0.7, krylov.first_norm / 4), share * krylov.first_norm);
    if (newton->is_polishing)
        krylov.target = 1e-4 * krylov.first_norm;
    const KrylovOutcome outcome = linear_iterate(&solver->linear, &krylov);
    newton->has_stalled = outcome == KRYLOV_STALLED;
    *is_useful = krylov.norm < 0.9 * krylov.first_norm;
    return outcome != KRYLOV_UNWOUND;
}

// ---- The length ----

static bool stay(Newton *newton) {
    newton->ratio = 1;
    return solver_evaluate(newton->solver);
}

static bool stride(Newton *newton) {
    Solver *solver = newton->solver;
    const double merit = gauge_merit(newton->gauge);
    solver_move(solver, &solver->value, 1);
    if (!solver_try(solver))
        return false;
    newton->ratio = gauge_merit(newton->gauge) / merit;
    if (newton->ratio < 4 || gauge_is_met(newton->gauge, 1))
        return true;
    solver_move(solver, &solver->value, -1);
    return stay(newton);
}

// The least of the parabola in the merit's square that has the right slope at 0 and the right value here.
static double shorten(double length, double ratio) {
    const double best = length * length / (ratio * ratio - 1 + 2 * length);
    return isfinite(ratio) ? fmax(0.1 * length, fmin(0.5 * length, best)) : 0.25 * length;
}

// An equation with small terms would otherwise veto a step that moves the others far.
static bool reweigh(Newton *newton, Vector *const scratch[2], double *merit) {
    Solver *solver = newton->solver;
    const double share = fmax(newton->gauge->tolerance, newton->gauge->epsilon);
    solver_restore(solver, scratch[0]);
    if (!solver_evaluate(solver) ||
        !gauge_widen_units(newton->gauge, share, &solver->step, (Vector *[]){scratch[1], &solver->residual}))
        return false;
    *merit = gauge_merit(newton->gauge);
    return true;
}

static bool is_acceptable(const Newton *newton, double length) {
    if (newton->phase == PHASE_BOLD)
        return isfinite(newton->ratio);
    return newton->ratio <= 1 - 1e-4 * length || gauge_is_met(newton->gauge, 1);
}

static bool search_line(Newton *newton) {
    Solver *solver = newton->solver;
    Vector *scratch[2];
    if (!linear_scratch_beside_step(&solver->linear, scratch))
        return false;
    Vector *origin = scratch[0];
    double merit = gauge_merit(newton->gauge), length = 1;
    const bool is_near_floor = gauge_is_met(newton->gauge, stagnation_slack);
    vector_scale(&solver->space, origin, 1, &solver->value);
    for (int trial = 0; trial < (newton->is_stage ? 8 : 60); trial++) {
        solver_move(solver, origin, length);
        if (!solver_try(solver))
            return false;
        newton->ratio = gauge_merit(newton->gauge) / merit;
        if (is_acceptable(newton, length))
            return true;
        if (is_near_floor || (length < 1e-4 && newton->ratio < 1.1))
            break;
        if (trial > 0 || newton->gauge->count == 1)
            length = shorten(length, newton->ratio);
        else if (!reweigh(newton, scratch, &merit))
            return false;
    }
    solver_restore(solver, origin);
    return stay(newton);
}

static Verdict take_step(Newton *newton) {
    Solver *solver = newton->solver;
    const Verdict verdict = solver_prepare(solver);
    if (verdict != VERDICT_NONE)
        return verdict;
    bool is_useful = false;
    newton->has_stalled = false;
    if (!find_step(newton, &is_useful))
        return VERDICT_UNWOUND;
    newton->iterations++;
    solver->tally.newton_iterations++;
    if (!is_useful || !solver_finish_step(solver)) {
        newton->has_stalled = !newton->was_direct;
        return unwound_unless(stay(newton));
    }
    if (!(newton->phase == PHASE_LINEAR ? stride(newton) : search_line(newton)))
        return VERDICT_UNWOUND;
    if (newton->phase != PHASE_LINEAR && newton->ratio != 1)
        solver_note_new_jacobian(solver);
    return unwound_unless(newton->iterations < 2 || gauge_is_met(newton->gauge, 1) || try_zeros(newton));
}

// ---- What to do next ----

static Verdict answer_stall(Newton *newton) {
    Solver *solver = newton->solver;
    bool has_changed = false;
    if (!solver_resurvey(solver, &has_changed))
        return VERDICT_UNWOUND;
    if (has_changed)
        return VERDICT_NONE;
    if (newton->gauge->count > 1 && !solver->widens_units) {
        solver->widens_units = true;
        return VERDICT_NONE;
    }
    return linear_strengthen(&solver->linear) ? VERDICT_NONE : VERDICT_STALLED;
}

static void enter(Newton *newton, Phase phase) {
    if (phase != newton->phase) {
        newton->solver->best = *gauge_worst(newton->gauge);
        newton->was_singular = newton->solver->linear.is_singular;
    }
    newton->phase = phase;
    newton->setbacks = 0;
    newton->bold_level = 1;
}

// If a true solve of a linear problem falls short, a comparison has changed the Jacobian.
static void review_stride(Newton *newton) {
    Solver *solver = newton->solver;
    if (newton->was_direct && newton->ratio > (newton->gauge->epsilon > DBL_EPSILON ? 0.1 : 1e-3)) {
        solver->linear.needs_krylov = true;
    } else if (newton->ratio > 0.25) {
        solver_note_new_jacobian(solver);
        enter(newton, PHASE_DAMPED);
    }
}

static void review_damped_step(Newton *newton) {
    newton->setbacks = newton->ratio > 0.9 ? newton->setbacks + 1 : 0;
    if (newton->ratio >= 1 || newton->setbacks >= (newton->is_stage ? 3 : 10))
        enter(newton, PHASE_BOLD);
}

static Verdict review_bold_step(Newton *newton) {
    newton->bold_level *= newton->ratio;
    newton->setbacks++;
    if (newton->bold_level < 1 - 1e-6)
        enter(newton, PHASE_BOLD);
    else if (newton->setbacks == 1 && newton->ratio > 1 && newton->iterations < 50)
        newton->bold_level = 1; // the first leap may go far uphill, and the way down be long
    return newton->ratio == 1 || newton->setbacks > (newton->is_stage ? 3 : 20) ? VERDICT_LOST : VERDICT_NONE;
}

static Verdict review(Newton *newton) {
    Solver *solver = newton->solver;
    const int64_t most = newton->is_stage ? 40 : 800 + 2 * space_longest_axis(&solver->space);
    if (newton->iterations >= most)
        return newton->has_stalled ? VERDICT_STALLED : VERDICT_LOST;
    if (newton->is_polishing)
        return VERDICT_NONE;
    if (newton->has_stalled)
        return answer_stall(newton);
    bool has_changed = false;
    if (solver->floating.raft_count > 0 && !solver_resurvey(solver, &has_changed))
        return VERDICT_UNWOUND;
    if (newton->phase == PHASE_BOLD)
        return review_bold_step(newton);
    if (newton->phase == PHASE_DAMPED)
        review_damped_step(newton);
    else
        review_stride(newton);
    return VERDICT_NONE;
}

// A field may have come to float since it was last looked at.
static Verdict answer_singular(Newton *newton) {
    bool has_changed = false;
    if (!solver_resurvey(newton->solver, &has_changed))
        return VERDICT_UNWOUND;
    return has_changed ? VERDICT_NONE : VERDICT_SINGULAR;
}

static bool has_finite_residual(const Gauge *gauge) {
    for (int32_t i = 0; i < gauge->count; i++)
        if (!isfinite(gauge->equations[i].residual))
            return false;
    return true;
}

Verdict newton_solve(Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    Newton newton = {
        .solver = solver,
        .gauge = &solver->gauge,
        .phase = problem->is_linear ? PHASE_LINEAR : PHASE_DAMPED,
        .is_stage = problem->step_slot != COURANT_NONE,
    };
    if (!has_finite_residual(newton.gauge))
        return VERDICT_NOT_FINITE;
    Verdict verdict = judge(&newton);
    gauge_note_start(newton.gauge);
    while (verdict == VERDICT_NONE) {
        verdict = take_step(&newton);
        if (verdict == VERDICT_SINGULAR) {
            verdict = answer_singular(&newton);
            continue;
        }
        if (verdict == VERDICT_NONE)
            verdict = judge(&newton);
        if (verdict == VERDICT_NONE)
            verdict = review(&newton);
    }
    if (newton.phase == PHASE_BOLD && verdict != VERDICT_MET && verdict != VERDICT_UNWOUND) {
        solver->linear.is_singular = newton.was_singular;
        return VERDICT_LOST;
    }
    if (verdict != VERDICT_MET)
        solver->best = *gauge_worst(newton.gauge);
    return verdict;
}

// ---- A fixed number of iterations ----

static bool iterate_once(Solver *solver, int64_t krylov_iterations) {
    if (krylov_iterations == 0)
        return linear_precondition(&solver->linear, &solver->residual, &solver->step);
    if (!choose_units(solver))
        return false;
    Krylov krylov = pose(solver);
    krylov.exact_iterations = krylov_iterations;
    return linear_iterate(&solver->linear, &krylov) != KRYLOV_UNWOUND;
}

// A Krylov method makes them all with one Jacobian. GSL's counts its own.
Verdict newton_iterate_exactly(Solver *solver, int64_t iterations) {
    const CourantProblem *problem = solver->space.problem;
    for (int64_t left = iterations; left > 0 && has_finite_residual(&solver->gauge);) {
        solver->linear.waste = INFINITY; // so that the result does not depend on earlier solves
        const Verdict verdict = solver_prepare(solver);
        if (verdict != VERDICT_NONE)
            return verdict;
        const bool is_one_cycle = solver->linear.rung->counts_cycles;
        if (!iterate_once(solver, is_one_cycle ? 0 : left))
            return VERDICT_UNWOUND;
        left = is_one_cycle && problem->solver != COURANT_SOLVER_GSL_GMRES ? left - 1 : 0;
        solver->tally.newton_iterations += !problem->is_linear || left == 0;
        if (!solver_finish_step(solver))
            return VERDICT_NOT_FINITE;
        solver_move(solver, &solver->value, 1);
        if (!problem->is_linear)
            solver_note_new_jacobian(solver);
        if (!solver_evaluate(solver))
            return VERDICT_UNWOUND;
    }
    return has_finite_residual(&solver->gauge) ? VERDICT_MET : VERDICT_NOT_FINITE;
}
