#include "runtime/solve/verdict.h"

#include <stdio.h>

#include "runtime/run/watch.h"
#include "runtime/solve/algebra/algebra.h"

// Shares of the terms' size.
static const double least_told_imbalance = 1e-4, most_removed_imbalance = 1e-2;

static Phrase when(const Run *run) {
    Phrase phrase = {""};
    if (run->has_started && run->model->stepping != COURANT_STEPS_NONE)
        snprintf(phrase.text, sizeof phrase.text, " at t = %g", run_time(run));
    return phrase;
}

static Phrase state_of(const Equation *equation) {
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "the residual is %.3g, against terms of size %.3g",
             equation->residual, equation->terms);
    return phrase;
}

static const char *singular_advice(const CourantProblem *problem) {
    return problem->is_linear
               ? "look for an equation that repeats or contradicts another, a missing "
                 "condition, or a coefficient that is 0 or at a resonance"
               : "start from another first value, or look for an equation that repeats another";
}

static const char *stall_advice(const Solver *solver) {
    switch (solver->space.problem->solver) {
    case COURANT_SOLVER_CHOSEN:
        return "the system may be singular; if it is not, try fewer cells, a looser tolerance, or 'with "
               "direct'";
    case COURANT_SOLVER_DIRECT: return "the system may be singular, or too ill-conditioned for its precision";
    case COURANT_SOLVER_CG: return "it needs a definite system, so try 'with gmres' or 'with direct'";
    default: return "try 'with direct', or leave out 'with'";
    }
}

static const char *fitting_solver(const Solver *solver) {
    const bool has_fields = space_field_count(&solver->space) > 0;
    switch (solver->space.problem->solver) {
    case COURANT_SOLVER_FFT: return has_fields && !space_has_sets(&solver->space) ? "multigrid" : "direct";
    case COURANT_SOLVER_CG:
    case COURANT_SOLVER_DIRECT: return "gmres";
    default: return "direct";
    }
}

static bool explain_unfit(const Solver *solver, const char *name) {
    const CourantProblem *problem = solver->space.problem;
    const Linear *linear = &solver->linear;
    if (problem->solver == COURANT_SOLVER_CHOSEN)
        return run_fail(solver->space.run, STATUS_RUN_FAILED, &problem->site,
                        "no solver can solve for '%s': %s", name,
                        linear->unfit ? linear->unfit : "there is too little memory");
    return run_fail(solver->space.run, linear->lacks_library ? STATUS_RUN_FAILED : STATUS_BAD_INPUT,
                    &problem->site, "'%s' cannot solve for '%s': %s; use 'with %s', or leave out 'with'",
                    ladder_for(&solver->space).rungs->name, name, linear->unfit, fitting_solver(solver));
}

static bool explain_not_finite(const Solver *solver, const char *name) {
    Run *run = solver->space.run;
    const CourantProblem *problem = solver->space.problem;
    if (problem->iterations_slot != COURANT_NONE && solver->linear.preconditioner)
        return run_fail(
            run, STATUS_RUN_FAILED, &problem->site,
            "the iterations for '%s' did not stay finite%s; leave out 'with' to get a solver that fits", name,
            when(run).text);
    return run_fail(
        run, STATUS_RUN_FAILED, &problem->site,
        "the equation for '%s' is NaN or infinite at the values that the solve starts from%s; check its "
        "data, or give a first value at which it is finite",
        name, when(run).text);
}

bool verdict_explain(const Solver *solver, Verdict verdict) {
    Run *run = solver->space.run;
    const CourantProblem *problem = solver->space.problem;
    const Equation *worst = verdict == VERDICT_LOST ? &solver->best : gauge_worst(&solver->gauge);
    const char *name = problem->unknowns[worst->unknown].name;
    const Phrase time = when(run), state = state_of(worst);
    if (verdict == VERDICT_UNFIT)
        return explain_unfit(solver, name);
    if (verdict == VERDICT_NOT_FINITE)
        return explain_not_finite(solver, name);
    if (problem->is_projection && verdict != VERDICT_STALLED)
        return run_fail(run, STATUS_RUN_FAILED, &problem->site,
                        "no move of '%s' was found that meets these constraints%s: %s; they may contradict "
                        "or repeat each other, or curve too much over the move",
                        name, time.text, state.text);
    if (verdict == VERDICT_SWAMPED && problem->is_linear)
        return run_fail(run, STATUS_RUN_FAILED, &problem->site,
                        "the system for '%s' is singular to within rounding%s: %s; %s%s", name, time.text,
                        state.text, space_is_single(&solver->space) ? "use double precision, or " : "",
                        singular_advice(problem));
    if (verdict == VERDICT_SINGULAR || solver->linear.is_singular)
        return run_fail(run, STATUS_RUN_FAILED, &problem->site, "the %s for '%s' is singular%s: %s; %s",
                        problem->is_linear ? "system" : "Jacobian of the equation", name, time.text,
                        state.text, singular_advice(problem));
    if (verdict == VERDICT_STALLED)
        return run_fail(run, STATUS_RUN_FAILED, &problem->site, "'%s' did not converge for '%s'%s: %s; %s",
                        solver->tally.solver, name, time.text, state.text, stall_advice(solver));
    return run_fail(
        run, STATUS_RUN_FAILED, &problem->site,
        "Newton's method did not converge for '%s'%s: %s; there may be no solution, or it may need a "
        "first value that is nearer to one",
        name, time.text, state.text);
}

// The share of the terms' size, or 0 for what is only rounding.
static double imbalance_share(const Gauge *gauge, const Raft *raft) {
    const Equation *equation = &gauge->equations[gauge->equation_of[raft->source]];
    const double floor = fmax(equation_floor(equation), equation->last_sensitivity);
    const double size = fabs(raft->imbalance);
    return size <= (gauge->epsilon > DBL_EPSILON ? 1 : 16) * floor ? 0 : size / fmax(size, equation->terms);
}

static Phrase place_of(const Solver *solver, const Raft *raft) {
    if (solver->floating.is_floating[raft->unknown] && solver->floating.raft_count == 1)
        return (Phrase){""};
    int64_t point[COURANT_MAX_AXES];
    part_middle(&raft->part, point);
    const CourantUnknown *unknown = &solver->space.problem->unknowns[raft->unknown];
    const CourantItem item = {.buffer = unknown->value, .stagger = unknown->stagger};
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, " in one part of the domain%.200s",
             watch_place(solver->space.run, &item, point).text);
    return phrase;
}

static bool tell_imbalance(Solver *solver, const Raft *raft, double share) {
    Run *run = solver->space.run;
    const CourantProblem *problem = solver->space.problem;
    const char *name = problem->unknowns[raft->unknown].name;
    if (share > most_removed_imbalance)
        return run_fail(
            run, STATUS_RUN_FAILED, &problem->site,
            "there is no solution for '%s'%s: its sources and the fluxes through its walls have an "
            "imbalance of %.3g for each unit of volume, %.3g%% of the terms' size%s; make them add up "
            "to 0, or fix its value on a wall%s",
            name, when(run).text, fabs(raft->imbalance), 100 * share, place_of(solver, raft).text,
            problem->is_linear ? "" : ", or start from another first value");
    solver->has_warned = true;
    run_tell(
        run, MESSAGE_WARNING, &problem->site,
        "the sources of '%s' and the fluxes through its walls have an imbalance of %.3g for each unit of "
        "volume%s, %.2g%% of the terms' size%s; it was removed, as it may be an error of discretisation",
        name, fabs(raft->imbalance), when(run).text, 100 * share, place_of(solver, raft).text);
    return true;
}

bool verdict_on_imbalance(Solver *solver) {
    const Raft *worst = NULL;
    const bool may_warn = !solver->has_warned && !solver->space.run->is_probing;
    double worst_share = may_warn ? least_told_imbalance : most_removed_imbalance;
    for (int64_t i = 0; !solver->space.problem->forgives_imbalance && i < solver->floating.raft_count; i++) {
        const double share = imbalance_share(&solver->gauge, &solver->floating.rafts[i]);
        if (share > worst_share) {
            worst = &solver->floating.rafts[i];
            worst_share = share;
        }
    }
    return !worst || tell_imbalance(solver, worst, worst_share);
}

void verdict_on_rounding(Solver *solver) {
    const Space *space = &solver->space;
    if (!solver->has_doubted || solver->has_warned || solver->gauge.epsilon <= DBL_EPSILON)
        return;
    double step = 0, size = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        step = fmax(step, unknown_rms(space, i, &solver->step));
        size = fmax(size, unknown_rms(space, i, &solver->value));
    }
    solver->has_warned = step > 100 * solver->gauge.epsilon * size;
    if (solver->has_warned)
        run_tell(space->run, MESSAGE_WARNING, &space->problem->site,
                 "the rounding of the stiff terms is as large as the other forces%s, so the steps are only "
                 "roughly right; use double precision",
                 when(space->run).text);
}
