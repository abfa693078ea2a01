// On a stretched or curved grid, or with a heat capacity that varies, an equation is symmetric only once each
// row is multiplied by the volume or the mass of its cell. This finds such factors from the stencil alone.
#pragma once

#include "runtime/solve/multigrid/stencil.h"

typedef struct Volumes {
    const float *factors; // an array on the level; null if the rows stay as they are
    bool give_symmetry;   // everywhere, and not just away from walls
    Heap heap;
} Volumes;

// Multiplies a field's equation by the factors, if there are any that make its own block far more symmetric.
// Returns false if the run has failed. Either way, the heap must be released in the end.
bool volumes_apply(Volumes *volumes, const Stencil *stencil, int field, const Team *team);

void volumes_multiply(const float *factors, const Stencil *stencil, int field, const Team *team);
