// Finding the vertices of a file that lie at the same place, in time linear in their number.
#pragma once

#include "runtime/io/mesh/draft.h"

// How near two must be: within the rounding of single precision, and far within the shortest side.
double weld_tolerance(const MeshDraft *draft);

// Makes same[i] the first spot that is within the tolerance of spot i along each axis, and is its own first.
// Gives how many are not their own, or -1 if memory runs out.
int64_t weld_spots(const Spot *spots, int64_t count, double tolerance, int32_t *same);
