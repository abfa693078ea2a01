#include "runtime/solve/algebra/vector.h"

#include <stdlib.h>

#include "runtime/device/arrays.h"
#include "runtime/solve/algebra/rows.h"

int32_t space_field_count(const Space *space) {
    int32_t count = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        count += space->problem->unknowns[i].is_field;
    return count;
}

int64_t space_size(const Space *space) {
    int64_t size = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        size += space_point_count(space, i);
    return size;
}

static double field_bytes(const Space *space) {
    return storage_bytes(&space->run->storage, &space->run->domain, space_field_count(space));
}

// The fields' arrays are mapped into the start of the list, and then moved to their own places in it.
static void spread_arrays(Vector *vector, const Space *space) {
    int32_t field = space_field_count(space);
    for (int32_t i = space->problem->unknown_count - 1; i >= 0; i--)
        vector->arrays[i] =
            space->problem->unknowns[i].is_field ? vector->arrays[--field] : (CourantArray){0};
}

static bool map_fields(Vector *vector, const Space *space) {
    Run *run = space->run;
    if (!run_reserve(run, field_bytes(space), &space->problem->site, "solving this"))
        return false;
    if (storage_map(&vector->storage, &run->domain, vector->arrays, space_field_count(space), &run->error))
        return true;
    run->reserved_bytes -= field_bytes(space);
    return run_blame(run, &space->problem->site);
}

bool vector_open(Vector *vector, const Space *space) {
    Run *run = space->run;
    *vector = (Vector){
        .arrays = run_allocate(run, space->problem->unknown_count, sizeof(CourantArray)),
        .numbers = run_allocate(run, space->problem->unknown_count, sizeof(double)),
        .storage = storage_like(&run->storage),
    };
    if (!vector->arrays || !vector->numbers || !map_fields(vector, space)) {
        vector_close(vector, space);
        return false;
    }
    spread_arrays(vector, space);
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

void vector_fetch(const Vector *vector, const Space *space, int32_t unknown) {
    const CourantBox box = space_points(space, unknown);
    if (space->problem->unknowns[unknown].is_field)
        storage_fetch(&vector->storage, &vector->arrays[unknown], &box);
}

void vector_fetch_own(const Vector *vector, const Space *space, int32_t unknown) {
    if (!space->run->cluster)
        vector_fetch(vector, space, unknown);
}

void vector_publish(const Vector *vector, const Space *space, int32_t unknown) {
    const CourantBox box = space_points(space, unknown);
    if (space->problem->unknowns[unknown].is_field)
        storage_publish(&vector->storage, &vector->arrays[unknown], &box);
}

void vector_read(const Vector *vector, const Space *space, double *list) {
    for (int32_t i = 0; i < space->problem->unknown_count; list += space_point_count(space, i++))
        if (space->problem->unknowns[i].is_field) {
            const CourantBox box = space_points(space, i);
            storage_read(&vector->storage, &vector->arrays[i], &box, list);
        } else {
            *list = vector->numbers[i];
        }
}

void vector_write(Vector *vector, const Space *space, const double *list) {
    for (int32_t i = 0; i < space->problem->unknown_count; list += space_point_count(space, i++))
        if (space->problem->unknowns[i].is_field) {
            const CourantBox box = space_points(space, i);
            storage_write(&vector->storage, &vector->arrays[i], &box, list);
        } else {
            vector->numbers[i] = *list;
        }
}

double vector_get(const Vector *vector, int32_t unknown, const int64_t point[COURANT_MAX_AXES]) {
    if (!vector->arrays[unknown].origin)
        return vector->numbers[unknown];
    return storage_value(&vector->storage, vector_address(vector, unknown, 0, point[1], point[2]), point[0]);
}

void vector_set(Vector *vector, int32_t unknown, const int64_t point[COURANT_MAX_AXES], double value) {
    if (vector->arrays[unknown].origin)
        row_fill(vector->storage.point_size == sizeof(float), 1,
                 vector_address(vector, unknown, point[0], point[1], point[2]), value);
    else
        vector->numbers[unknown] = value;
}
