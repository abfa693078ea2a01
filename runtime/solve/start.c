#include "runtime/solve/start.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

// With a var among the unknowns, as in an eigenproblem, the first value chooses among many answers.
static bool lacks_first_value(const Solver *solver) {
    const Space *space = &solver->space;
    const CourantProblem *problem = space->problem;
    if (solver->tally.newton_iterations > 0 || problem->is_linear || problem->is_projection ||
        problem->step_slot != COURANT_NONE || space_field_count(space) < problem->unknown_count)
        return false;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (unknown_rms(space, i, &solver->value) != 0)
            return false;
    return !gauge_is_met(&solver->gauge, 1);
}

static int64_t count_nonzeros(const Space *space, int32_t unknown, const Vector *vector) {
    const CourantBox box = space_own_points(space, unknown);
    vector_fetch_own(vector, space, unknown);
    int64_t count = 0;
    for (int64_t k = box.low[2]; k < box.high[2]; k++)
        for (int64_t j = box.low[1]; j < box.high[1]; j++)
            for (int64_t i = box.low[0]; i < box.high[0]; i++)
                count += fabs(vector_get(vector, unknown, (int64_t[]){i, j, k})) > 0;
    return (int64_t)cluster_sum(space->run->cluster, (double)count);
}

// Uses up the residual.
static bool count_live_rows(Solver *solver, int64_t *count) {
    const Space *space = &solver->space;
    if (!operator_apply_to_noise(space, true, COURANT_NONE, 1, &solver->step, &solver->residual))
        return false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        *count += count_nonzeros(space, i, &solver->residual);
    return true;
}

static void fill(Solver *solver, double level) {
    for (int32_t i = 0; i < solver->space.problem->unknown_count; i++)
        unknown_fill(&solver->space, i, &solver->value, level);
}

// The power of 2 that comes nearest to what the walls ask; if they ask for 0, `level` stays. From far off,
// Newton's method may find a false root after all.
static bool find_level(Solver *solver, double *level) {
    enum { LOWEST = -40, HIGHEST = 80 };
    double least = INFINITY;
    for (int power = LOWEST; power <= HIGHEST; power++) {
        fill(solver, ldexp(1, power));
        if (!solver_try(solver))
            return false;
        const double size = vector_dot(&solver->space, &solver->residual, &solver->residual, NULL);
        if (!(size <= 2 * least))
            break;
        if (power > LOWEST && size < (1 - 1e-6) * least)
            *level = ldexp(1, power);
        least = fmin(least, size);
    }
    return true;
}

// Positive and uneven, so that a coefficient vanishes neither with the value nor with the slope.
static void move_near(Solver *solver, double level) {
    fill(solver, level);
    for (int32_t i = 0; i < solver->space.problem->unknown_count; i++)
        unknown_scatter(&solver->space, i, &solver->step, NULL, 2);
    solver_move(solver, &solver->value, level / 64);
}

bool start_off_zero(Solver *solver) {
    const Space *space = &solver->space;
    int64_t at_zero = 0, off_zero = 0;
    if (!lacks_first_value(solver))
        return true;
    if (!count_live_rows(solver, &at_zero))
        return false;
    if (2 * at_zero >= space_size(space))
        return solver_evaluate(solver);
    // Walls and excluded regions have rows of zeros at any value.
    double level = 1;
    if (!find_level(solver, &level))
        return false;
    move_near(solver, level);
    if (!count_live_rows(solver, &off_zero))
        return false;
    if (off_zero > 2 * at_zero)
        run_tell(space->run, MESSAGE_NOTE, &space->problem->site,
                 "this equation does not change with '%s' where that is 0, so Newton's method starts near "
                 "%g; give a first value to choose another",
                 space->problem->unknowns[0].name, level);
    else
        vector_clear(space, &solver->value);
    solver->has_surveyed = false;
    return solver_begin(solver);
}
