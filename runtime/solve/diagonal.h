// Preconditioners that only multiply.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// By the inverse of the Jacobian's diagonal.
Preconditioner *jacobi_make(Making *making);

// By one number for each unknown, which brings equations of any units to one scale. On a single field, a
// Krylov method then takes the steps that it would take with no preconditioner. On sets it is Jacobi's, where
// that fits.
Preconditioner *scaling_make(Making *making);

// The same, but it declines a Jacobian that is not symmetric.
Preconditioner *symmetric_scaling_make(Making *making);
