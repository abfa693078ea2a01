#include "runtime/time/march.h"

#include "runtime/solve/solve.h"

// In steps. The first renewal is there for solvers that serve only the first values, and the regular one for
// those that serve seldom.
static const double renewal_look = 16, first_renewal = 64, regular_renewal = 2048;

// Work that must have been done with a solver, in units of its dearest solve, which is likely its set-up.
static const double least_service = 64;

static bool is_constant(const March *march) {
    return march->run->model->stepping == COURANT_STEPS_CONSTANT;
}

static bool is_variable(const March *march) {
    return march->run->model->stepping > COURANT_STEPS_CONSTANT;
}

static double steps_taken(const March *march) {
    return march->run->context.slots[COURANT_SLOT_STEPS];
}

// ---- Renewal ----

static Odeiv *odeiv_with_memory(const March *march) {
    Odeiv *odeiv = is_variable(march) ? march->variable.stepper.scheme.odeiv : NULL;
    return odeiv && odeiv_remembers(odeiv) ? odeiv : NULL;
}

bool march_is_fresh(const March *march) {
    return !solvers_memory(march->run).exists && !odeiv_with_memory(march);
}

static void plan_renewal(March *march) {
    const CourantModel *model = march->run->model;
    const bool may_remember = model->problem_count > 0 || model->stepping == COURANT_STEPS_GSL;
    march->next_renewal =
        may_remember ? (floor(steps_taken(march) / renewal_look) + 1) * renewal_look : INFINITY;
}

static bool renew(March *march) {
    const double steps = steps_taken(march);
    const bool is_regular = fmod(steps, regular_renewal) == 0;
    const SolverMemory memory = solvers_memory(march->run);
    plan_renewal(march);
    if (is_regular || steps == first_renewal || memory.service >= least_service * memory.cost)
        solvers_forget(march->run);
    Odeiv *odeiv = is_regular ? odeiv_with_memory(march) : NULL;
    if (odeiv && odeiv_is_multistep(odeiv))
        march_restart(march);
    return !odeiv || odeiv_renew(odeiv);
}

// ---- Either kind of steps ----

bool march_open(March *march, Run *run, Triggers *triggers, bool is_under_way) {
    march->run = run;
    plan_renewal(march);
    if (is_constant(march))
        return constant_open(&march->constant, run, triggers, is_under_way);
    if (is_variable(march))
        return variable_open(&march->variable, run, triggers, is_under_way);
    return is_under_way || triggers_fire_due(triggers, run, run_time(run));
}

void march_close(March *march) {
    if (march->run && is_constant(march))
        constant_close(&march->constant);
    else if (march->run && is_variable(march))
        variable_close(&march->variable);
    march->run = NULL;
}

bool march_go(March *march, Goal goal) {
    goal.steps = fmin(goal.steps, march->next_renewal);
    if (!(is_constant(march) ? constant_go(&march->constant, goal) : variable_go(&march->variable, goal)))
        return false;
    return steps_taken(march) < march->next_renewal || renew(march);
}

bool march_has_reached(const March *march, Goal goal) {
    return is_constant(march) ? constant_has_reached(&march->constant, goal)
                              : variable_has_reached(&march->variable, goal);
}

bool march_is_over(const March *march) {
    if (is_constant(march))
        return constant_is_over(&march->constant);
    return !is_variable(march) || variable_is_over(&march->variable);
}

void march_restart(March *march) {
    if (is_variable(march))
        stepper_restart(&march->variable.stepper);
}

void march_keep(March *march, Archive *archive) {
    if (is_constant(march))
        constant_keep(&march->constant, archive);
    else if (is_variable(march))
        variable_keep(&march->variable, archive);
}
