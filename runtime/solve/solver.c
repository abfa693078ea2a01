#include "runtime/solve/solver.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

bool solver_open(Solver *solver, Run *run, const CourantProblem *problem) {
    const Space *space = &solver->space;
    *solver = (Solver){
        .space = {run, problem},
        .holding = {.space = {run, problem}},
        .tally = solver->tally,
        .has_warned = solver->has_warned,
        .is_open = true,
        .floating = {.holding = {.space = {run, problem}}},
        .linear = {.space = space,
                   .floating = &solver->floating,
                   .jacobian = problem->route_count > 0 ? &solver->jacobian : NULL,
                   .tally = &solver->tally,
                   .step = &solver->step},
        .value = {.storage = storage_like(&run->storage)},
    };
    if (!solver->tally.problem)
        solver->tally =
            (Tally){.problem = problem, .site = problem->site, .solver = "none", .work = solver->tally.work};
    solver->value.arrays = holding_take(&solver->holding, problem->unknown_count, sizeof(CourantArray));
    solver->value.numbers = holding_take(&solver->holding, problem->unknown_count, sizeof(double));
    solver->latest_steps = holding_take(&solver->holding, problem->unknown_count, sizeof(double));
    solver->largest_steps = holding_take(&solver->holding, problem->unknown_count, sizeof(double));
    return solver->value.arrays && solver->value.numbers && solver->latest_steps && solver->largest_steps &&
           gauge_open(&solver->gauge, &solver->holding) && vector_open(&solver->residual, space) &&
           vector_open(&solver->step, space) &&
           (!space_has_sets(space) || set_jacobian_open(&solver->jacobian, space));
}

void solver_close(Solver *solver) {
    linear_close(&solver->linear);
    descent_close(&solver->descent);
    set_jacobian_close(&solver->jacobian);
    floating_close(&solver->floating);
    vector_close(&solver->residual, &solver->space);
    vector_close(&solver->step, &solver->space);
    holding_release(&solver->holding);
}

static void take_guess(Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    const CourantContext *context = &solver->space.run->context;
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        if (problem->unknowns[i].is_field)
            solver->value.arrays[i] = context->buffers[problem->unknowns[i].value];
        else
            solver->value.numbers[i] = context->slots[problem->unknowns[i].value];
        solver->largest_steps[i] = 0;
    }
    solver->has_doubted = false;
}

static void publish_vars(const Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (!problem->unknowns[i].is_field)
            solver->space.run->context.slots[problem->unknowns[i].value] = solver->value.numbers[i];
}

void solver_move(Solver *solver, const Vector *origin, double length) {
    vector_combine(&solver->space, &(Combination){&solver->value, -length, &solver->step, 1, origin, NULL},
                   NULL);
    publish_vars(solver);
}

void solver_restore(Solver *solver, const Vector *origin) {
    if (origin != &solver->value)
        vector_scale(&solver->space, &solver->value, 1, origin);
    publish_vars(solver);
}

static void read_residual(Solver *solver) {
    floating_take_imbalance(&solver->floating, &solver->residual);
    gauge_read(&solver->gauge, &solver->residual);
    solver->tally.work += 2;
}

bool solver_evaluate(Solver *solver) {
    if (!operator_residual(&solver->space, &solver->residual))
        return false;
    read_residual(solver);
    return true;
}

bool solver_try(Solver *solver) {
    if (solver_evaluate(solver))
        return true;
    for (int32_t i = 0; i < solver->gauge.count; i++)
        solver->gauge.equations[i].residual = INFINITY;
    solver->space.run->stage_failed = false;
    return run_forgive(solver->space.run);
}

void solver_note_new_jacobian(Solver *solver) {
    solver->linear.is_fresh = solver->is_survey_fresh = false;
    solver->gauge.recalls_left = 0;
}

static uint64_t fingerprint(const Floating *floating) {
    uint64_t print = 0;
    for (int64_t i = 0; i < floating->raft_count; i++) {
        const Raft *raft = &floating->rafts[i];
        print = print * 1000003 + (uint64_t)part_point_count(&raft->part);
        print = print * 1000003 + 4 * (uint64_t)raft->unknown + 2 * (uint64_t)raft->floats_near +
                raft->floats_fully;
    }
    return print;
}

static bool survey(Solver *solver, bool *has_changed) {
    Vector *scratch[2];
    const uint64_t before = fingerprint(&solver->floating);
    if (!linear_scratch(&solver->linear, scratch) ||
        !floating_survey(&solver->floating, &solver->space, &solver->jacobian.pattern, scratch))
        return false;
    solver->has_surveyed = solver->is_survey_fresh = true;
    solver->tally.work += 4 * space_field_count(&solver->space);
    *has_changed = fingerprint(&solver->floating) != before;
    if (*has_changed)
        linear_reset(&solver->linear);
    return true;
}

bool solver_resurvey(Solver *solver, bool *has_changed) {
    *has_changed = false;
    if (solver->is_survey_fresh || space_field_count(&solver->space) == 0)
        return true;
    return survey(solver, has_changed) && (!*has_changed || solver_evaluate(solver));
}

// A stage of an implicit method has the value itself as a term, so what did not float at first will not
// later.
static bool needs_survey(const Solver *solver) {
    if (!solver->has_surveyed)
        return true;
    if (solver->is_survey_fresh || space_field_count(&solver->space) == 0)
        return false;
    return solver->space.problem->step_slot == COURANT_NONE || solver->floating.raft_count > 0;
}

bool solver_begin(Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    const double *slots = solver->space.run->context.slots;
    const double step_length = problem->step_slot == COURANT_NONE ? 0 : slots[problem->step_slot];
    if (!problem->has_constant_jacobian || !problem->is_linear || step_length != solver->step_length)
        solver_note_new_jacobian(solver);
    solver->step_length = step_length;
    solver->gauge.tolerance = slots[problem->tolerance_slot];
    take_guess(solver);
    bool has_changed = false;
    if (!operator_residual(&solver->space, &solver->residual) ||
        (needs_survey(solver) && !survey(solver, &has_changed)))
        return false;
    read_residual(solver);
    return true;
}

Verdict solver_prepare(Solver *solver) {
    static const Verdict verdicts[] = {[READY] = VERDICT_NONE,
                                       [READINESS_SINGULAR] = VERDICT_SINGULAR,
                                       [READINESS_UNFIT] = VERDICT_UNFIT,
                                       [READINESS_UNWOUND] = VERDICT_UNWOUND};
    return verdicts[linear_prepare(&solver->linear)];
}

bool solver_finish_step(Solver *solver) {
    const Space *space = &solver->space;
    const double drift = floating_keep_means(&solver->floating, &solver->step);
    double least = INFINITY;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        const bool is_single = space->problem->unknowns[i].is_field && space_is_single(space);
        const double size = unknown_rms(space, i, &solver->step);
        if (!(size < (is_single ? FLT_MAX : DBL_MAX) / 1e4))
            return false;
        solver->latest_steps[i] = size;
        if (size > solver->largest_steps[i])
            solver->largest_steps[i] = size;
        least = size < least ? size : least;
    }
    // A preconditioner may add so large a constant that its rounding is still a mean worth taking out.
    if (drift > 16 * least)
        floating_keep_means(&solver->floating, &solver->step);
    return true;
}
