// Ends a step on the instant at which a `when` turns true.
#pragma once

#include "runtime/time/scheme.h"
#include "runtime/time/triggers.h"

// How one `when` has been faring.
typedef struct Cadence {
    double margin;                                     // before the latest step
    double last_time, last_interval, longest_interval; // of its firings
    int shrinking, stuck;                              // how many intervals in a row
    bool has_warned;
    bool may_rebound; // it changed the state, and is still true
} Cadence;

typedef struct Crossings {
    Scheme *scheme;
    const Triggers *triggers;
    Cadence *cadences; // one for each trigger
    double review_time;
    double step_cap;
} Crossings;

// To be called when the triggers have fired for the first time.
bool crossings_open(Crossings *crossings, Scheme *scheme, const Triggers *triggers);
void crossings_close(Crossings *crossings);

// If a condition has turned true in the step just taken, takes it again as far as the first time at which it
// is true, and moves TIME back to that.
bool crossings_land(Crossings *crossings, double from, double to);

// To be called when the triggers have fired. Sets `step_cap`, and fails if a `when` keeps time from going on.
bool crossings_review(Crossings *crossings, double wanted_step);

void crossings_keep(Crossings *crossings, Archive *archive);
