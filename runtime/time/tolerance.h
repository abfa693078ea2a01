// The absolute tolerance of each unknown, when the model gives none: a thousandth of the relative one, times
// the largest size that the unknown has had.
//
// That alone would shrink the step to nothing in two cases, which show themselves in the rejected steps. An
// unknown that leaves exactly 0 looks the same at every scale, so its relative error never falls. And one
// whose rate is only rounding error has no digits to get right.
#pragma once

#include "runtime/time/rounding.h"
#include "runtime/time/scheme.h"

typedef struct SizeRecord {
    double largest;
    double first_refusal;               // the first step that it rejected while it had no size, or 0
    double refused_step, refused_error; // of the latest step, if it rejected that
    double blur; // what it gains, as it leaves 0, within the rounding of the time: no step can do better
} SizeRecord;

typedef struct Tolerances {
    Scheme *scheme;
    SizeRecord *records;
    RateNoise *noise; // the rounding error of each unknown's rate, as far as it has been measured
    int64_t suspicions,
        next_probe;     // how often rounding has seemed to reject a step, and when to measure it next
    double next_review; // the count of steps at which to measure it if the run has made no headway
    double probed_step; // when the rounding was last measured
    bool knows_forced;  // since the last review
} Tolerances;

bool tolerances_open(Tolerances *tolerances, Scheme *scheme);
void tolerances_close(Tolerances *tolerances);

// Gives the scheme its absolute tolerances for a step of this length.
void tolerances_set(const Tolerances *tolerances, double step);

void tolerances_measure_states(Tolerances *tolerances);
void tolerances_note_accepted(Tolerances *tolerances);
bool tolerances_note_rejected(Tolerances *tolerances, double step); // once it has been undone

// To be called before each step, with its length. Rounding can also hold steps down without rejecting any.
bool tolerances_review(Tolerances *tolerances, double step);

// The largest size that any of an unknown's family has had.
double tolerances_family_size(const Tolerances *tolerances, int32_t index);

void tolerances_keep(Tolerances *tolerances, Archive *archive);
