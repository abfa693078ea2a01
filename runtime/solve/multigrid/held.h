// A row that reads only its own point holds that point at a value, as in `if inside then laplacian(u) else u
// - g`. Its sign and its size are then whatever the model's author wrote, but coarse levels mix it with its
// neighbours.
#pragma once

#include "runtime/solve/multigrid/volumes.h"

// Gives such rows of a field a diagonal like the largest of the others, if any of those reads them, and
// leaves the factors in `volumes`. Returns false if the run has failed.
bool held_rescale(Volumes *volumes, const Stencil *stencil, int field, const Team *team);
