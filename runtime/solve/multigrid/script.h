// The cycle of a hierarchy, written out as passes for an OpenCL device.
#pragma once

#include "runtime/opencl/kernels/script.h"
#include "runtime/solve/multigrid/hierarchy.h"

// An array of the host that is to be copied into the pool, with its halo.
typedef struct Upload {
    const float *start;
    int64_t place, count;
} Upload;

typedef struct GrowingList {
    void *items;
    size_t count, capacity;
} GrowingList;

typedef struct Script {
    GrowingList passes, equations, terms, blends, uploads; // of the types that their names suggest
    int64_t pool_size;        // in floats; if it is beyond an int, the rest is wrong
    int volumes[MOST_FIELDS]; // of the finest level, whose equations are the first
    const Level *coarsest;
    int coarsest_equation;
    bool lacks_memory;
} Script;

// With `inverts_on_host`, a PASS_ON_HOST stands where a PASS_INVERT would.
Script script_write(const Hierarchy *hierarchy, bool inverts_on_host);
void script_free(Script *script);
