#include "runtime/solve/solve.h"

#include <stdlib.h>

#include "runtime/base/resources.h"
#include "runtime/solve/newton.h"
#include "runtime/solve/start.h"
#include "runtime/solve/verdict.h"

static bool has_solvers(Run *run) {
    if (!run->solvers)
        run->solvers = run_allocate(run, run->model->problem_count, sizeof *run->solvers);
    return run->solvers != NULL;
}

// Only what the user is told outlasts it.
static void forget(Solver *solver) {
    if (!solver->is_open)
        return;
    solver_close(solver);
    *solver = (Solver){.tally = solver->tally, .has_warned = solver->has_warned};
}

static Solver *solver_of(Run *run, const CourantProblem *problem) {
    Solver *solver = has_solvers(run) ? &run->solvers[problem->index] : NULL;
    if (!solver || solver->is_open || solver_open(solver, run, problem))
        return solver;
    forget(solver);
    return NULL;
}

static int32_t solver_count(const Run *run) {
    return run->solvers ? run->model->problem_count : 0;
}

void solvers_forget(Run *run) {
    for (int32_t i = 0; i < solver_count(run); i++)
        forget(&run->solvers[i]);
}

void solvers_close(Run *run) {
    solvers_forget(run);
    free(run->solvers);
    run->solvers = NULL;
}

SolverMemory solvers_memory(const Run *run) {
    SolverMemory memory = {0};
    for (int32_t i = 0; i < solver_count(run); i++) {
        memory.exists |= run->solvers[i].is_open;
        memory.cost += run->solvers[i].dearest_work;
        memory.service += run->solvers[i].served_work;
    }
    return memory;
}

double solvers_work(const Run *run) {
    double work = 0;
    for (int32_t i = 0; i < solver_count(run); i++)
        work += run->solvers[i].tally.work;
    return work;
}

void solvers_keep(Run *run, Archive *archive) {
    if (!has_solvers(run))
        archive->error = run->error;
    for (int32_t i = 0; i < solver_count(run); i++)
        archive_number(archive, "solver work", &run->solvers[i].tally.work);
}

const Tally *tally_of(const Run *run, int32_t index) {
    return run->solvers && run->solvers[index].tally.problem ? &run->solvers[index].tally : NULL;
}

// A stage wants the nearest hollow of its energy, if it has one, and so does a solve that names an energy.
// Another may well mean a root that is no minimum, and goes downhill only if Newton's method finds none.
static bool begins_downhill(const Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    return descent_may_serve(solver) && (problem->step_slot != COURANT_NONE || problem->seeks_minimum) &&
           !solver->descent.comes_second;
}

bool solvers_tell_choice(Run *run, const CourantProblem *problem, SolverChoice *choice) {
    Solver *solver = &run->solvers[problem->index];
    if (begins_downhill(solver) || (descent_may_serve(solver) && solver->descent.is_needed)) {
        *choice = (SolverChoice){.name = "descent",
                                 .reason = "these equations are about the gradient of an energy"};
        return true;
    }
    // A guess that was good enough has left the choice unmade.
    if (!solver->linear.preconditioner && solver_prepare(solver) == VERDICT_UNWOUND)
        return false;
    *choice = linear_choice(&solver->linear);
    return true;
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

// Newton's method takes over from wherever the descent gives up.
static Verdict go_downhill(Solver *solver, bool insists) {
    solver->best = *gauge_worst(&solver->gauge);
    const DescentOutcome outcome = descent_solve(solver, insists);
    solver->descent.is_needed = insists && outcome == DESCENT_MET;
    solver->descent.comes_second = outcome == DESCENT_DECLINED;
    if (outcome == DESCENT_MET || outcome == DESCENT_UNWOUND)
        return outcome == DESCENT_MET ? VERDICT_MET : VERDICT_UNWOUND;
    if (outcome == DESCENT_SWAMPED)
        return VERDICT_LOST;
    solver_note_new_jacobian(solver);
    return outcome == DESCENT_DECLINED ? VERDICT_NONE : newton_solve(solver);
}

// An energy with no hollow may still have a root.
static Verdict find_minimum(Solver *solver) {
    if (!descent_keep_guess(solver))
        return VERDICT_UNWOUND;
    const Verdict verdict = go_downhill(solver, false);
    if (verdict == VERDICT_MET || verdict == VERDICT_UNWOUND)
        return verdict;
    solver->descent.comes_second = true;
    solver_note_new_jacobian(solver);
    return descent_go_back(solver) ? newton_solve(solver) : VERDICT_UNWOUND;
}

// A chain without tension has no stiffness sideways, and so seems to float until it has moved.
static Verdict find_minimum_if_slack(Solver *solver) {
    if (!descent_keep_guess(solver))
        return VERDICT_UNWOUND;
    const Verdict verdict = newton_solve(solver);
    if (verdict == VERDICT_UNWOUND || !begins_downhill(solver))
        return verdict;
    return descent_go_back(solver) ? find_minimum(solver) : VERDICT_UNWOUND;
}

static Verdict converge(Solver *solver) {
    const CourantProblem *problem = solver->space.problem;
    if (problem->seeks_minimum && problem->route_count > 1 && solver->floating.has_full)
        return find_minimum_if_slack(solver);
    if (!descent_may_serve(solver))
        return newton_solve(solver);
    if (begins_downhill(solver) && problem->seeks_minimum)
        return find_minimum(solver);
    Verdict verdict = begins_downhill(solver) ? go_downhill(solver, solver->descent.is_needed) : VERDICT_NONE;
    if (verdict != VERDICT_NONE)
        return verdict;
    if (!descent_keep_guess(solver))
        return VERDICT_UNWOUND;
    verdict = newton_solve(solver);
    if (verdict == VERDICT_MET || verdict == VERDICT_UNWOUND || verdict == VERDICT_NOT_FINITE)
        return verdict;
    return descent_go_back(solver) ? go_downhill(solver, true) : VERDICT_UNWOUND;
}

static bool solve(Solver *solver) {
    const int32_t iterations_slot = solver->space.problem->iterations_slot;
    const double *slots = solver->space.run->context.slots;
    if (!solver_begin(solver) || (iterations_slot == COURANT_NONE && !start_off_zero(solver)))
        return false;
    const Verdict verdict = iterations_slot == COURANT_NONE
                                ? converge(solver)
                                : newton_iterate_exactly(solver, (int64_t)slots[iterations_slot]);
    if (verdict == VERDICT_MET) {
        verdict_on_rounding(solver);
        return iterations_slot != COURANT_NONE || verdict_on_imbalance(solver);
    }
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
    const double work_before = solver->tally.work;
    const Purpose purpose = accelerator_set_purpose(run->accelerator, PURPOSE_SOLVES);
    const bool is_solved = solve(solver) && run_is_sound(run);
    accelerator_set_purpose(run->accelerator, purpose);
    solver->served_work += solver->tally.work - work_before;
    solver->dearest_work = fmax(solver->dearest_work, solver->tally.work - work_before);
    solver->tally.solves++;
    solver->tally.seconds += wall_seconds() - start;
    if (!is_solved && problem->step_slot != COURANT_NONE && run->error.status == STATUS_RUN_FAILED)
        run->stage_failed = true;
    return !is_solved || (run->listener.has_solved && !run->listener.has_solved(run->listener.self, problem));
}
