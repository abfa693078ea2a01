// Ends a step on the instant at which a `when` turns true.
#pragma once

#include "runtime/time/scheme.h"
#include "runtime/time/triggers.h"

// How often one `when` has been firing.
typedef struct Cadence {
    double last_time, last_interval, longest_interval;
    int shrinking, stuck; // how many intervals in a row
    bool has_warned;
    bool may_rebound; // it changed the state, and is still true
} Cadence;

typedef struct Crossings {
    Scheme *scheme;
    const Triggers *triggers;
    Cadence *cadences; // one for each trigger
    double step_cap;
} Crossings;

bool crossings_open(Crossings *crossings, Scheme *scheme, const Triggers *triggers);
void crossings_close(Crossings *crossings);

// If a condition has turned true in the step just taken, takes it again as far as the first time at which it
// is true, and moves TIME back to that.
bool crossings_land(Crossings *crossings, double from, double to);

// To be called when the triggers have fired. Sets `step_cap`, and fails if a `when` keeps time from going on.
bool crossings_review(Crossings *crossings, double wanted_step);
