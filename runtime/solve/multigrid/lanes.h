// Short vectors of floats. Each lane rounds as a float does, so every instruction set gives the same bits.
// These are macros because a function that takes such a vector has no one calling convention.
#pragma once

#include <stdint.h>

#include "runtime/base/clones.h"

enum { LANE_COUNT = 8 };

typedef float Lanes __attribute__((vector_size(LANE_COUNT * sizeof(float)), aligned(4), may_alias));
typedef int32_t LaneMask __attribute__((vector_size(sizeof(Lanes)), aligned(4), may_alias));

#define INLINED inline __attribute__((always_inline))

#define LOAD(address) (*(const Lanes *)(address))
#define STORE(address, lanes) (*(Lanes *)(address) = (lanes))
#define ALL(number) ((Lanes){0} + (number))

#define ONLY(mask, lanes) ((Lanes)((mask) & (LaneMask)(lanes)))
#define EITHER(mask, yes, no) ((Lanes)(((mask) & (LaneMask)(yes)) | (~(mask) & (LaneMask)(no))))
#define GREATER(a, b) EITHER((a) > (b), a, b)
#define LESSER(a, b) EITHER((a) < (b), a, b)
#define POSITIVE_PART(lanes) ONLY((lanes) > 0, lanes)
#define MAGNITUDE(lanes) ((Lanes)((LaneMask)(lanes) & INT32_MAX))

// The lanes of the vector at index `i` that lie within a row of this length.
#define WITHIN(i, length)                                                                                    \
    ((LaneMask){0, 1, 2, 3, 4, 5, 6, 7} <                                                                    \
     (int32_t)((length) - (i) < LANE_COUNT ? (length) - (i) : LANE_COUNT))

static INLINED float lanes_greatest(const Lanes *lanes) {
    float greatest = (*lanes)[0];
    for (int i = 1; i < LANE_COUNT; i++)
        greatest = (*lanes)[i] > greatest ? (*lanes)[i] : greatest;
    return greatest;
}

static INLINED int64_t lanes_total(const LaneMask *lanes) {
    int64_t total = 0;
    for (int i = 0; i < LANE_COUNT; i++)
        total += (*lanes)[i];
    return total;
}
