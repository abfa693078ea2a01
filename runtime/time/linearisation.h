// The derivatives of a model's rates, as GSL's implicit steppers want them.
#pragma once

#include "runtime/run/unknowns.h"

// At the present states and time: by the unknowns, as a matrix by rows, and by time.
bool linearise_rates(const Unknowns *unknowns, double *jacobian, double *by_time);
