// The absolute tolerance of each unknown, when the model gives none: a thousandth of the relative one, times
// the largest size that the unknown has had.
//
// That alone would shrink the step to nothing in two cases, which show themselves in the rejected steps. An
// unknown that leaves exactly 0 looks the same at every scale, so its relative error never falls. And one
// that is only the rounding error of its family's other components has no digits to get right.
#pragma once

#include "runtime/time/scheme.h"

typedef struct SizeRecord {
    double largest;
    double first_refusal;               // the first step that it rejected while it had no size, or 0
    double refused_step, refused_error; // of the latest step, if it rejected that
    bool is_noise;
} SizeRecord;

typedef struct Tolerances {
    Scheme *scheme;
    SizeRecord *records;
} Tolerances;

bool tolerances_open(Tolerances *tolerances, Scheme *scheme);
void tolerances_close(Tolerances *tolerances);

// Each of these takes note of something, and sets the scheme's absolute tolerances for the next step.
void tolerances_measure_states(Tolerances *tolerances);
void tolerances_note_accepted(Tolerances *tolerances);
void tolerances_note_rejected(Tolerances *tolerances, double step);

// The largest size that any of an unknown's family has had.
double tolerances_family_size(const Tolerances *tolerances, int32_t index);
