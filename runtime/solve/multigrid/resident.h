// A hierarchy that has been copied to an OpenCL device, where its cycles then run.
#pragma once

#include "runtime/opencl/accelerator.h"
#include "runtime/solve/multigrid/script.h"

typedef struct Resident {
    Accelerator *accelerator; // null if it is not open
    const Hierarchy *hierarchy;
    Script script;
    DeviceBlock pool, equations, terms, blends, inverse, passes;
} Resident;

// Returns false if the run has failed, or with `making->unfit` set. Either way, it must be closed.
bool resident_open(Resident *resident, const Hierarchy *hierarchy, Making *making);
void resident_close(Resident *resident);

// As cycle_apply.
void resident_apply(const Resident *resident, double *gain, const Vector *residual, Vector *correction);
