// A colouring of one field's points in which no equation reads two points of one colour.
#pragma once

#include "runtime/solve/algebra/vector.h"

// Point (i, j, k) has the colour i + j*slope[0] + k*slope[1], modulo `colour_count`.
typedef struct Comb {
    int64_t colour_count; // 0 if no equation reads the field
    int64_t slope[COURANT_MAX_AXES - 1];
} Comb;

bool comb_choose(Comb *comb, const Space *space, int32_t column);

// The first index along x, from `least` on, at which row (j, k) has this colour.
static inline int64_t comb_first_tooth(const Comb *comb, int64_t colour, int64_t least, int64_t j,
                                       int64_t k) {
    return least + index_wrap(colour - least - j * comb->slope[0] - k * comb->slope[1], comb->colour_count);
}
