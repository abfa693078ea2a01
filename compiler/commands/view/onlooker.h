// Takes looks at a run between its steps, and leaves no trace in its results.
#pragma once

#include "runtime/run/run.h"

// It starts as all zeros.
typedef struct Onlooker {
    // A solve starts from its last answer, and its solver learns. So one that is done only for a look has
    // solvers of its own, and the states are put back afterwards.
    struct Solver *solvers;
    Storage storage;
    CourantArray *kept; // by state
} Onlooker;

// Hands the frame of the model's look with this index to the listener's `output`.
bool onlooker_look(Onlooker *onlooker, Run *run, int32_t index, Error *error);

// To be called before the run is closed, and when its params change. It may be used again.
void onlooker_forget(Onlooker *onlooker, Run *run);
