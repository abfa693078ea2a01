// The stencil of the finest level: the Jacobian made compact, positive and of a size that suits floats.
#pragma once

#include "runtime/solve/multigrid/probing.h"
#include "runtime/solve/multigrid/volumes.h"

typedef struct Finest {
    Stencil stencil;
    double scales[MOST_FIELDS];   // by which each field's equation was multiplied: ± a power of two
    Volumes volumes[MOST_FIELDS]; // by which it was multiplied too
    bool is_symmetric;            // the Jacobian is, and all scales have one sign
} Finest;

// Returns false if the run has failed, or with `making->unfit` set.
bool finest_build(Finest *finest, const Fields *fields, const Team *team, Making *making,
                  const FinestHeaps *heaps);
