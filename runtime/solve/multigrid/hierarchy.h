// All the levels of one Jacobian.
#pragma once

#include "runtime/solve/multigrid/band.h"
#include "runtime/solve/multigrid/finest.h"

typedef struct Hierarchy {
    Fields fields;
    Team team;
    Finest jacobian; // how the finest level's equations are scaled
    Level *finest;
    Band band;         // of the last level; without factors if smoothing alone solves that
    bool is_symmetric; // and definite, as far as the levels show

    Heap heap, first_halves[MOST_FIELDS];
} Hierarchy;

// Returns false if the run has failed, or with `making->unfit` set. Either way, hierarchy_close must follow.
bool hierarchy_build(Hierarchy *hierarchy, Making *making);
void hierarchy_close(Hierarchy *hierarchy);
