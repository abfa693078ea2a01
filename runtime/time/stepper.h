// Steps that are not constant: how long the next should be, and whether one is good enough to keep.
#pragma once

#include "runtime/time/computed.h"
#include "runtime/time/controller.h"
#include "runtime/time/stable.h"

typedef struct Stepper {
    Run *run;
    Scheme scheme;
    Controller controller;  // with an error estimate
    StableSteps stable;     // for COURANT_STEPS_STABLE
    ComputedSteps computed; // for COURANT_STEPS_COMPUTED
} Stepper;

// One that failed to open must still be closed.
bool stepper_open(Stepper *stepper, Run *run, bool will_retake);
void stepper_close(Stepper *stepper);

// Gives a positive and finite step from TIME.
bool stepper_propose(Stepper *stepper, double *step);

// Shortens a step from TIME until it passes over no smooth pulse or wave in the equations unseen.
bool stepper_resolve_forcing(const Stepper *stepper, double *step);

// Takes a step no longer than was proposed.
Verdict stepper_try(Stepper *stepper, double from, double to);

// To be called when the state or the equations have jumped.
void stepper_restart(Stepper *stepper);

bool stepper_controls_error(const Stepper *stepper);

void stepper_keep(Stepper *stepper, Archive *archive);
