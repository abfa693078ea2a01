// Keeps steps from passing over smooth pulses and waves in the way that the equations depend on t.
#pragma once

#include "runtime/run/run.h"

// Shortens a step from the present until no pulse or ramp moves by more than `swing` of its height, and no
// wave by more than `phase` radians.
bool forcing_resolve(Run *run, double swing, double phase, double *step);

// Shortens it until no pulse does nearly all its moving in one half. A method would otherwise give the value
// at one end of the step a share of the whole of it.
bool forcing_even_out(Run *run, double *step);

// Whether a pulse or a ramp is still to come before `until`.
bool forcing_will_swing(Run *run, double until, bool *will_swing);
