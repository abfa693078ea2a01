// Steps that the model's own expression gives.
//
// One such as dx/max(speed) is huge or infinite for a flow at rest, which is no reason to leap to the end. So
// at first, and whenever it has jumped, a step stands only if the states that it leads to allow about as
// much.
#pragma once

#include "runtime/time/scheme.h"

typedef struct ComputedSteps {
    Scheme *scheme;
    double value; // of the expression, before the latest step
    double cap;   // on a step that is being taken again, or else 0
    bool is_trusted;
} ComputedSteps;

bool computed_propose(ComputedSteps *computed, double *step);
Verdict computed_try(ComputedSteps *computed, double from, double to);

void computed_keep(ComputedSteps *computed, Archive *archive);
