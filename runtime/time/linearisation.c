#include "runtime/time/linearisation.h"

#include "runtime/device/arrays.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/dense.h"

static void read_vector(const Unknowns *unknowns, const Vector *vector, double *values) {
    for (int32_t i = 0; i < unknowns->count; i++) {
        const Unknown *unknown = &unknowns->items[i];
        if (unknown_is_field(unknown))
            storage_read(&unknowns->run->storage, &vector->arrays[i], &unknown->box, values + unknown->first);
        else
            values[unknown->first] = vector->numbers[i];
    }
}

static bool change_with_time(const Space *space, const Unknowns *unknowns, double *by_time) {
    double *time_direction = &space->run->context.slots[space->problem->time_direction_slot];
    Vector still = {0};
    Vector change = {0};
    *time_direction = 1;
    const bool went_well = vector_open(&still, space) && vector_open(&change, space) &&
                           operator_apply(space, true, &still, &change);
    *time_direction = 0;
    if (went_well)
        read_vector(unknowns, &change, by_time);
    vector_close(&change, space);
    vector_close(&still, space);
    return went_well;
}

bool linearise_rates(const Unknowns *unknowns, double *jacobian, double *by_time) {
    Run *run = unknowns->run;
    const Space space = {.run = run, .problem = run->model->rates_problem};
    return run_call(run, run->model->bind_rates) && dense_jacobian(&space, jacobian) &&
           change_with_time(&space, unknowns, by_time);
}
