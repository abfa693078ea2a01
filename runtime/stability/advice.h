// Tells the user what stability has to say about steps that were not chosen by it.
#pragma once

#include "runtime/run/run.h"

// Warns if a constant step, of which `step_count` will be taken, is beyond the stability limit.
bool advise_on_constant_step(Run *run, double step, double step_count, bool *has_warned);

// Whether explicit steps of about this length are at the stability limit of a mode that decays.
bool measure_stiffness(Run *run, double step, bool *is_stiff);
// The same, with a note if they are.
bool advise_on_stiffness(Run *run, double step, bool *is_stiff);

// Says that the method has no stable step for these equations, as a warning or by failing the run.
bool advise_other_method(Run *run, bool is_fatal);
