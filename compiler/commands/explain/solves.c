// The solver that each problem gets, and why.
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "runtime/solve/tally.h"

Role solve_role(const Model *model, const Solve *solve) {
    if (solve == model->schedule.rates)
        return ROLE_RATES;
    if (solve->weight)
        return ROLE_STAGE;
    return solve->is_constraint && solve->equations.items[0].unknown->solved_by != solve ? ROLE_IMPULSE
                                                                                         : ROLE_WRITTEN;
}

static const char *subject_of(const Explanation *explanation, const Solve *solve) {
    Arena *arena = explanation->arena;
    const Model *model = explanation->specimen.model;
    const Role role = solve_role(model, solve);
    const char *what =
        role == ROLE_IMPULSE ? "the move back onto the constraint" : span_quoted(arena, solve->span);
    if (role == ROLE_STAGE)
        what = arena_format(
            arena, "the stages of %s",
            (model->schedule.fallback ? model->schedule.fallback : model->schedule.method)->name);
    return arena_format(arena, "%s: %s", span_where(arena, solve->span, explanation->source), what);
}

static void tell_choice(Arena *arena, const CourantProblem *problem, const SolverChoice *choice) {
    if (!choice->name) {
        page_entry(arena, "solver", "none was needed, since the first guess met the equations");
        return;
    }
    page_entry(arena, "solver", "%s%s%s%s", choice->name, choice->krylov ? ", under " : "",
               choice->krylov ? choice->krylov : "",
               problem->is_linear ? "" : ", in each step of Newton's method");
    page_entry(arena, "why", "%s", choice->reason);
    for (int i = 0; i < choice->passed_count; i++)
        page_entry(arena, "", "not %s: %s", choice->passed[i].name, choice->passed[i].reason);
}

static void tell_effort(Arena *arena, const Run *run, const Tally *tally, const Tally *probing) {
    const CourantProblem *problem = tally->problem;
    const char *newton = arena_format(
        arena, " and %s",
        words_counted(arena, (double)(tally->newton_iterations - probing->newton_iterations), "Newton step"));
    page_entry(
        arena, "effort", "%s%s in %s so far, for %s",
        words_counted(arena, (double)(tally->linear_iterations - probing->linear_iterations), "iteration"),
        problem->is_linear ? "" : newton,
        words_counted(arena, (double)(tally->solves - probing->solves), "solve"),
        words_counted(arena, (double)space_size(&(Space){(Run *)run, problem}), "unknown"));
    page_entry(arena, "set-up", "%s",
               problem->has_constant_jacobian ? "kept from solve to solve, since the matrix stays the same"
                                              : "renewed when it has grown stale, since the matrix changes");
}

void explain_solves(const Explanation *explanation) {
    Arena *arena = explanation->arena;
    const Specimen *specimen = &explanation->specimen;
    const Model *model = specimen->model;
    bool has_heading = false;
    EACH (problem, specimen->program->problems) {
        const Role role = solve_role(model, (*problem)->solve);
        const Sighting *sighting = &specimen->sightings[(*problem)->abi.index];
        if (role == ROLE_RATES || (role == ROLE_STAGE && model->schedule.fallback && !sighting->is_seen))
            continue;
        if (!has_heading)
            page_section("Solvers");
        has_heading = true;
        page_subject(subject_of(explanation, (*problem)->solve));
        if (!sighting->is_seen) {
            page_entry(arena, "solver", "picked when it first runs, which it has not yet%s",
                       specimen_is_alive(specimen) ? "; --at T looks later" : "");
            continue;
        }
        tell_choice(arena, &(*problem)->abi, &sighting->choice);
        tell_effort(arena, &specimen->course.run, tally_of(&specimen->course.run, (*problem)->abi.index),
                    &sighting->probing);
    }
}
