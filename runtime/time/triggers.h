// Decides which triggers are due at an instant, and fires them in the order of the text.
#pragma once

#include <float.h>
#include <math.h>

#include "runtime/run/run.h"

typedef struct Alarm {
    const CourantTrigger *trigger;
    double due;    // the time or count of steps at which it next fires; infinite if it never will
    double margin; // of a `when`, at its latest test; NaN if the model gives none
    bool was_true; // a `when` fires only as its condition turns true
    bool is_spent; // an `at T` has fired
    bool fired;    // at the latest instant
} Alarm;

typedef struct Triggers {
    Alarm *alarms;
    int32_t count;
    double next_time, next_step; // the earliest at which anything is due
    bool has_when;
    bool changed_state; // at the latest instant
} Triggers;

// Times that differ by no more than this are one instant, as 3*0.1 and 0.3 are.
static inline double time_rounding(double a, double b) {
    return 4 * DBL_EPSILON * (fabs(b) > fabs(a) && isfinite(b) ? fabs(b) : fabs(a));
}

bool triggers_open(Triggers *triggers, Run *run);
void triggers_close(Triggers *triggers);

// Fires every `at start`, or every `at end`.
bool triggers_fire_all(const Triggers *triggers, Run *run, CourantTriggerKind kind);

// Fires the others that are due. Those set for any time up to `horizon` are.
bool triggers_fire_due(Triggers *triggers, Run *run, double horizon);

bool triggers_test(Run *run, const Alarm *alarm, bool *is_true);

// Whether an `at T` that changes the state is still to come.
bool triggers_will_disturb(const Triggers *triggers);

// To be called when the params or the end may have changed in the middle of a run.
void triggers_retime(Triggers *triggers, Run *run);

void triggers_keep(Triggers *triggers, Archive *archive);
