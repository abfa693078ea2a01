// Any Jacobian on sets, from its products with a few directions. Each has ones at the nodes of one colour,
// and no equation reads two of those.
#pragma once

#include "runtime/solve/sets/pattern.h"

typedef struct Probes {
    int32_t *colours; // by node
    int32_t colour_count, most_fields;
    double *list;
} Probes;

bool probes_open(Probes *probes, const Pattern *pattern, Holding *holding);
bool probes_assemble(const Probes *probes, const Pattern *pattern, Vector *const scratch[2], double *values);
