// A value for every unknown of a problem. Fields are laid out as the run's buffers are, and in their
// precision, so that generated code can work on them directly.
#pragma once

#include "runtime/run/run.h"

typedef struct Space {
    Run *run;
    const CourantProblem *problem;
} Space;

// Both lists are indexed as the problem's unknowns are, and each unknown uses one of them.
typedef struct Vector {
    CourantArray *arrays;
    double *numbers;
    Storage storage;
} Vector;

// Gives zeros. A vector that failed to open, or is all zero bytes, may still be closed.
bool vector_open(Vector *vector, const Space *space);
void vector_close(Vector *vector, const Space *space);

// The points of one unknown.
static inline CourantBox space_points(const Space *space, int32_t unknown) {
    return domain_points(&space->run->domain, space->problem->unknowns[unknown].stagger);
}

// Those of them that this rank has.
static inline CourantBox space_own_points(const Space *space, int32_t unknown) {
    return domain_own_points(&space->run->domain, space->problem->unknowns[unknown].stagger);
}

static inline int64_t space_point_count(const Space *space, int32_t unknown) {
    if (!space->problem->unknowns[unknown].is_field)
        return 1;
    const CourantBox box = space_points(space, unknown);
    return box_points(&box);
}

int32_t space_field_count(const Space *space);
int64_t space_size(const Space *space); // the points of all unknowns

// Whether the problem's couplings are all that there is to its Jacobian.
static inline bool space_is_sparse(const Space *space) {
    return !space->problem->has_far_couplings && space_field_count(space) == space->problem->unknown_count;
}

static inline bool space_has_sets(const Space *space) {
    return space->problem->route_count > 0;
}

static inline bool space_is_single(const Space *space) {
    return space->run->model->single_precision;
}

// The relative spacing of the numbers in which the least precise unknown is kept.
static inline double space_epsilon(const Space *space) {
    return space_is_single(space) && space_field_count(space) > 0 ? FLT_EPSILON : DBL_EPSILON;
}

static inline void *vector_address(const Vector *vector, int32_t unknown, int64_t i, int64_t j, int64_t k) {
    return storage_address(&vector->storage, &vector->arrays[unknown], i, j, k);
}

// Opens a vector that is all zero bytes, and leaves one that is open as it is.
static inline bool vector_need(Vector *vector, const Space *space) {
    return vector->arrays || vector_open(vector, space);
}

// As storage_fetch and storage_publish, for all the points of one unknown.
void vector_fetch(const Vector *vector, const Space *space, int32_t unknown);
void vector_publish(const Vector *vector, const Space *space, int32_t unknown);
void vector_fetch_own(const Vector *vector, const Space *space, int32_t unknown); // only this rank's

// These copy to and from a list of doubles: unknown by unknown, x running fastest.
void vector_read(const Vector *vector, const Space *space, double *list);
void vector_write(Vector *vector, const Space *space, const double *list);

// One point of a field, or a var, whose point is ignored. The caller fetches and publishes.
double vector_get(const Vector *vector, int32_t unknown, const int64_t point[COURANT_MAX_AXES]);
void vector_set(Vector *vector, int32_t unknown, const int64_t point[COURANT_MAX_AXES], double value);
