// Four doubles at a time, whatever the CPU's vectors hold.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "runtime/base/clones.h"

// It warns of how vectors are passed to functions, and these are all inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

#define INLINED static inline __attribute__((always_inline))

enum { LANES = 4 };
typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t Mask __attribute__((vector_size(sizeof(Lanes)))); // -1 where a comparison holds
typedef float SingleLanes __attribute__((vector_size(LANES * sizeof(float))));

// Where `is_single` is a constant, the other precision's code vanishes from these four.

INLINED double load_one(bool is_single, const void *row, int64_t i) {
    return is_single ? (double)((const float *)row)[i] : ((const double *)row)[i];
}

INLINED void store_one(bool is_single, void *row, int64_t i, double value) {
    if (is_single)
        ((float *)row)[i] = (float)value;
    else
        ((double *)row)[i] = value;
}

INLINED Lanes load_lanes(bool is_single, const void *row, int64_t i) {
    if (is_single) {
        const float *first = (const float *)row + i;
        return (Lanes){first[0], first[1], first[2], first[3]};
    }
    Lanes lanes;
    memcpy(&lanes, (const double *)row + i, sizeof lanes);
    return lanes;
}

INLINED void store_lanes(bool is_single, void *row, int64_t i, const Lanes *lanes) {
    const SingleLanes narrow = __builtin_convertvector(*lanes, SingleLanes);
    if (is_single)
        memcpy((float *)row + i, &narrow, sizeof narrow);
    else
        memcpy((double *)row + i, lanes, sizeof *lanes);
}
