// Measures how much of each unknown's rate is rounding error.
//
// A rate whose terms cancel, such as the divergence of a curl, is nothing else. No step is short enough to
// get its digits right, and no size of the states shows that.
#pragma once

#include "runtime/run/unknowns.h"

// After a time h, a rate is uncertain by about own + inherited*h.
typedef struct RateNoise {
    double own;
    double inherited; // from the unknowns that it reads, as a position's is from its velocity
    double forced;    // by the rounding of multipliers, which is all that moves a fluid at rest
} RateNoise;

// Raises each unknown's `noise` to what is found at the present states, and leaves those as they were. Each
// value of `attempt` tries other roundings.
bool rounding_measure(const Unknowns *unknowns, int64_t attempt, RateNoise *noise);

// The same for `forced` alone. It costs nothing without multipliers. Every unknown must evolve.
bool rounding_measure_forced(const Unknowns *unknowns, RateNoise *noise);
