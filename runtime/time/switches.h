// Finds the instants at which a comparison of t switches, in the equations or in a `when`. A step ends on the
// last number before such a jump and the next begins on the first after it, so that no stage sees the wrong
// side.
#pragma once

#include "runtime/run/run.h"

typedef struct Switches {
    Run *run;
    bool needs_effect;  // a switch counts only if it could affect a state
    double brief;       // a pulse at single points of the grid counts only if it is about this short
    int budget;         // of questions to the model, in the present search
    double resume_step; // searches that cannot succeed are put off until this count of steps
    double pause;       // for how many steps they last were
} Switches;

// A jump lies between two times. Both are infinite if there is none.
typedef struct Jump {
    double before, after;
} Jump;

// Gives the present time, or if jumps lie within rounding of it, a time just beyond them.
bool switches_clear(Switches *switches, double *time);

// Gives the first jump between the present time and `until`.
bool switches_find(Switches *switches, double until, Jump *jump);

void switches_keep(Switches *switches, Archive *archive);
