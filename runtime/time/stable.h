// Chooses steps from the equations and the method's region of stability, and follows the limit as it moves.
#pragma once

#include "runtime/stability/survey.h"
#include "runtime/time/surge.h"

typedef struct StableSteps {
    Run *run;
    Scheme *scheme;
    Survey survey;
    Surge surge;
    double step;  // the latest that was proposed; 0 before the first
    double limit; // what it may grow to

    // As of the latest spectrum.
    double stable_step, fastest_rate, spectrum_gauge;
    int checks_since_spectrum;

    double gauge, check_time;    // at the latest check
    double gauge_slope;          // the size of its rate of change, as far as that persists
    double last_slope;           // its rate of change since the check before
    double interval, next_check; // in steps
    double doubted_surge;        // of the step that was just undone, or 0
    bool has_warned;
} StableSteps;

// One that failed to open must still be closed.
bool stable_open(StableSteps *stable, Scheme *scheme);
void stable_close(StableSteps *stable);

bool stable_propose(StableSteps *stable, double *step);

// Undoes a step that fails, or that surges because of its length.
Verdict stable_try(StableSteps *stable, double from, double to);

// The radians of a smooth oscillation that one step of the model's method resolves.
double stable_resolved_angle(const CourantModel *model);

// Has the limit checked before the next step, since the state or the equations have jumped.
void stable_restart(StableSteps *stable);

void stable_keep(StableSteps *stable, Archive *archive);
