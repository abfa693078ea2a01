#include "runtime/solve/algebra/operator.h"

#include "runtime/solve/algebra/algebra.h"

static void aim_result(const Space *space, const Vector *result) {
    const CourantProblem *problem = space->problem;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field)
            space->run->context.buffers[problem->unknowns[i].result] = result->arrays[i];
}

static void collect_result(const Space *space, Vector *result) {
    const CourantProblem *problem = space->problem;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (!problem->unknowns[i].is_field)
            result->numbers[i] = space->run->context.slots[problem->unknowns[i].result];
}

static void aim_direction(const Space *space, const Vector *direction) {
    const CourantProblem *problem = space->problem;
    CourantContext *context = &space->run->context;
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        const CourantUnknown *unknown = &problem->unknowns[i];
        if (unknown->is_field)
            context->buffers[unknown->direction] = direction->arrays[i];
        else
            context->slots[unknown->direction] = direction->numbers[i];
    }
}

static bool call(const Space *space, CourantProcedure *tangent, bool is_exact, Vector *direction,
                 Vector *product) {
    const CourantProblem *problem = space->problem;
    if (problem->far_slot != COURANT_NONE)
        space->run->context.slots[problem->far_slot] = is_exact;
    aim_direction(space, direction);
    aim_result(space, product);
    if (!run_may_go_on(space->run) || !run_call(space->run, tangent))
        return false;
    collect_result(space, product);
    return true;
}

bool operator_apply(const Space *space, bool is_exact, Vector *direction, Vector *product) {
    return call(space, space->problem->tangent, is_exact, direction, product);
}

bool operator_apply_half(const Space *space, CourantProcedure *half, int32_t probe, Vector *direction,
                         Vector *product) {
    space->run->context.slots[space->problem->probe_slot] = probe;
    return call(space, half, false, direction, product);
}

bool operator_apply_noisily(const Space *space, Vector *direction, Vector *product) {
    return call(space, space->problem->noisy_tangent, true, direction, product);
}

bool operator_residual(const Space *space, Vector *residual) {
    aim_result(space, residual);
    if (!run_may_go_on(space->run) || !run_call(space->run, space->problem->residual))
        return false;
    collect_result(space, residual);
    return true;
}

bool operator_volumes(const Space *space, Vector *volumes) {
    aim_result(space, volumes);
    return run_call(space->run, space->problem->volumes);
}

bool operator_apply_to_noise(const Space *space, bool is_exact, int32_t unknown, uint64_t seed,
                             Vector *direction, Vector *product) {
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        if (unknown == COURANT_NONE || unknown == i)
            unknown_scatter(space, i, direction, NULL, seed);
        else
            unknown_fill(space, i, direction, 0);
    return operator_apply(space, is_exact, direction, product);
}
