#pragma once

#include "runtime/stability/jacobian.h"

// Chooses the scales and the nudge for the window in focus. `work` has room for three vectors.
bool calibrate_jacobian(Jacobian *jacobian, double *work);
