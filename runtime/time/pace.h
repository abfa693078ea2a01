// Reports progress at a steady pace, without reading the wall clock at every step: that takes longer than a
// step of a small ODE.
#pragma once

#include "runtime/run/run.h"

typedef struct Pace {
    double chunk;     // steps from one report to the next
    double next_step; // the count of steps at which the next is due
    double last_seconds;
} Pace;

Pace pace_start(const Run *run);

// To be called after any steps, and at the latest when their count reaches `next_step`.
bool pace_keep(Pace *pace, Run *run);

bool pace_report(Run *run); // at once
