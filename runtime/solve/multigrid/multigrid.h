// Geometric multigrid with Galerkin coarse levels, as a preconditioner.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// One cycle on the fields. It copies the vars' residuals unchanged.
Preconditioner *multigrid_make(Making *making);
