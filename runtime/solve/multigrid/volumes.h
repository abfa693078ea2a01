// On a stretched or curved grid, an equation is symmetric only once each row is multiplied by its cell's
// volume. This finds such factors from the stencil alone, as a product of one for each axis.
#pragma once

#include "runtime/solve/multigrid/stencil.h"

typedef struct Volumes {
    const float
        *along[AXES];   // each from index -1 to the length, both included; null if rows stay as they are
    bool give_symmetry; // everywhere, and not just away from walls
} Volumes;

// Multiplies a field's equation by the factors, if there are any that make most of its own block symmetric.
// Returns false if the run has failed.
bool volumes_apply(Volumes *volumes, const Stencil *stencil, int field, const Team *team, Heap *heap);

void volumes_multiply(const Volumes *volumes, float *row, int64_t j, int64_t k, int64_t width);
