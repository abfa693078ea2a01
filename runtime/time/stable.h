// Chooses steps from the equations and the method's region of stability, and follows the limit as it moves.
#pragma once

#include "runtime/stability/survey.h"

typedef struct StableSteps {
    Run *run;
    Survey survey;
    double step;  // the latest that was proposed; 0 before the first
    double limit; // what it may grow to

    // As of the latest spectrum.
    double stable_step, fastest_rate, spectrum_gauge;
    int checks_since_spectrum;

    double gauge, check_time;    // at the latest check
    double gauge_slope;          // the size of its rate of change since the one before
    double interval, next_check; // in steps
    bool has_warned;
} StableSteps;

// One that failed to open must still be closed.
bool stable_open(StableSteps *stable, Run *run);
void stable_close(StableSteps *stable);

bool stable_propose(StableSteps *stable, double *step);

// Has the limit checked before the next step, since the state or the equations have jumped.
void stable_restart(StableSteps *stable);
