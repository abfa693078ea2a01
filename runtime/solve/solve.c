#include "runtime/solve/solve.h"

#include <stdlib.h>

#include "runtime/base/resources.h"
#include "runtime/solve/newton.h"
#include "runtime/solve/start.h"
#include "runtime/solve/verdict.h"

static Solver *open_solver(Run *run, const CourantProblem *problem) {
    Solver *solver = run_allocate(run, 1, sizeof *solver);
    if (!solver || solver_open(solver, run, problem))
        return solver;
    solver_close(solver);
    free(solver);
    return NULL;
}

static Solver *solver_of(Run *run, const CourantProblem *problem) {
    if (!run->solvers)
        run->solvers = run_allocate(run, run->model->problem_count, sizeof *run->solvers);
    if (run->solvers && !run->solvers[problem->index])
        run->solvers[problem->index] = open_solver(run, problem);
    return run->solvers ? run->solvers[problem->index] : NULL;
}

void solvers_close(Run *run) {
    for (int32_t i = 0; run->solvers && i < run->model->problem_count; i++) {
        if (run->solvers[i])
            solver_close(run->solvers[i]);
        free(run->solvers[i]);
    }
    free(run->solvers);
    run->solvers = NULL;
}

const Tally *tally_of(const Run *run, int32_t index) {
    return run->solvers && run->solvers[index] ? &run->solvers[index]->tally : NULL;
}

static bool check_options(Run *run, const CourantProblem *problem) {
    const double tolerance = run->context.slots[problem->tolerance_slot];
    const double iterations =
        problem->iterations_slot == COURANT_NONE ? 0 : run->context.slots[problem->iterations_slot];
    if (!(tolerance >= 0 && tolerance < 1))
        return run_fail(run, STATUS_BAD_INPUT, &problem->site,
                        "the tolerance of a solve must be at least 0 and less than 1, but is %g", tolerance);
    if (!(iterations >= 0 && iterations < 1e15 && iterations == floor(iterations)))
        return run_fail(run, STATUS_BAD_INPUT, &problem->site,
                        "the iterations of a solve must be a whole number, at least 0, but are %g",
                        iterations);
    return true;
}

static bool solve(Solver *solver) {
    const int32_t iterations_slot = solver->space.problem->iterations_slot;
    const double *slots = solver->space.run->context.slots;
    if (!solver_begin(solver) || (iterations_slot == COURANT_NONE && !start_off_zero(solver)))
        return false;
    const Verdict verdict = iterations_slot == COURANT_NONE
                                ? newton_solve(solver)
                                : newton_iterate_exactly(solver, (int64_t)slots[iterations_slot]);
    if (verdict == VERDICT_MET)
        return iterations_slot != COURANT_NONE || verdict_on_imbalance(solver);
    if (verdict != VERDICT_UNWOUND)
        verdict_explain(solver, verdict);
    // What was learnt from values so far astray must not steer the next attempt.
    linear_reset(&solver->linear);
    solver_note_new_jacobian(solver);
    solver->has_surveyed = false;
    return false;
}

int32_t courant_solve(CourantContext *context, const CourantProblem *problem) {
    Run *run = run_of(context);
    if (run->device.window) {
        run->device.kept_reduction = true;
        return 0;
    }
    Solver *solver = check_options(run, problem) ? solver_of(run, problem) : NULL;
    if (!solver)
        return 1;
    const double start = wall_seconds();
    const bool is_solved = solve(solver);
    solver->tally.solves++;
    solver->tally.seconds += wall_seconds() - start;
    if (!is_solved && problem->step_slot != COURANT_NONE && run->error.status == STATUS_RUN_FAILED)
        run->stage_failed = true;
    return !is_solved;
}
