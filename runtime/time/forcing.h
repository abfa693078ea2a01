// Keeps steps from passing over smooth pulses and waves in the way that the equations depend on t.
#pragma once

#include "runtime/run/run.h"

// Shortens a step from the present until no pulse or ramp moves by more than `swing` of its height, and no
// wave by more than `phase` radians.
bool forcing_resolve(Run *run, double swing, double phase, double *step);

// Whether a pulse or a ramp is still to come before `until`.
bool forcing_will_swing(Run *run, double until, bool *will_swing);
