#include "runtime/solve/vector.h"

#include <stdlib.h>

static int32_t count_fields(const CourantProblem *problem) {
    int32_t count = 0;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        count += problem->unknowns[i].is_field;
    return count;
}

static double field_bytes(const Space *space) {
    return storage_bytes(&space->run->storage, &space->run->domain, count_fields(space->problem));
}

// The fields' arrays are mapped into the start of the list, and then moved to their own places in it.
static void spread_arrays(Vector *vector, const CourantProblem *problem) {
    int32_t field = count_fields(problem);
    for (int32_t i = problem->unknown_count - 1; i >= 0; i--)
        vector->arrays[i] = problem->unknowns[i].is_field ? vector->arrays[--field] : (CourantArray){0};
}

bool vector_open(Vector *vector, const Space *space) {
    Run *run = space->run;
    const CourantProblem *problem = space->problem;
    *vector = (Vector){
        .arrays = run_allocate(run, problem->unknown_count, sizeof(CourantArray)),
        .numbers = run_allocate(run, problem->unknown_count, sizeof(double)),
        .storage = {.point_size = run->storage.point_size},
    };
    if (!vector->arrays || !vector->numbers ||
        !run_reserve(run, field_bytes(space), &problem->site, "solving this"))
        return false;
    if (!storage_map(&vector->storage, &run->domain, vector->arrays, count_fields(problem), &run->error)) {
        run->reserved_bytes -= field_bytes(space);
        return run_blame(run, &problem->site);
    }
    spread_arrays(vector, problem);
    return true;
}

void vector_close(Vector *vector, const Space *space) {
    if (vector->storage.mapping)
        space->run->reserved_bytes -= field_bytes(space);
    storage_unmap(&vector->storage);
    free(vector->arrays);
    free(vector->numbers);
    *vector = (Vector){0};
}
