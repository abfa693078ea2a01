// Holds back a run that would be over before anyone could see it.
#pragma once

#include "runtime/run/run.h"

typedef struct Tempo {
    double speed;   // 1 is the usual; 0 leaves it to the view, and infinity never holds the run back
    double allowed; // how far the run may have come: a time, or a count of steps if it has no end
    double first_seconds, last_seconds;
} Tempo;

// From where the run is now.
Tempo tempo_start(const Run *run, double speed);

// How many steps the run may take now; perhaps none, or infinitely many.
double tempo_steps_due(Tempo *tempo, const Run *run);
