// The operator that is left when one axis is thinned: restriction times operator times interpolation.
#pragma once

#include "runtime/solve/multigrid/weights.h"

// The sums go in a heap of their own, since they are not needed for as long as the rest.
bool galerkin_product(Stencil *coarse, const Stencil *fine, const Weights *weights, const Team *team,
                      Heap *heap, Heap *sums_heap);
