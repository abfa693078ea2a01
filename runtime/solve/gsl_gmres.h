// GSL's own GMRES. It takes no preconditioner, so it is handed a matrix that is scaled already.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// Applying it solves to the problem's tolerance, or makes the problem's fixed number of iterations.
Preconditioner *gsl_gmres_make(Making *making);
