// The steps between `at start` and `at end`, of whichever kind. It can pause after any of them.
//
// What solvers and GSL's steppers remember cannot go into a checkpoint. So every run drops it at counts of
// steps that depend on the model alone, and one that is resumed from there has the same bits.
#pragma once

#include "runtime/time/constant.h"
#include "runtime/time/variable.h"

// It must not move while it is open.
typedef struct March {
    Run *run;
    union {
        ConstantMarch constant;
        VariableMarch variable;
    };
    double next_renewal; // the count of steps at which to think of dropping that
} March;

// Fires the triggers that are due at the start, unless the run is under way already. One that failed to open
// must still be closed, and one that is all zeros may be.
bool march_open(March *march, Run *run, Triggers *triggers, bool is_under_way);
void march_close(March *march);

// Takes steps towards the goal, and may pause sooner. Constant ones end on the step nearest to its time.
bool march_go(March *march, Goal goal);
bool march_has_reached(const March *march, Goal goal);
bool march_is_over(const March *march);

// To be called when the states have been changed from outside.
void march_restart(March *march);

// Writes or reads all that decides the steps to come; or nearly all, unless the march is fresh.
void march_keep(March *march, Archive *archive);
bool march_is_fresh(const March *march);
