// Extends a preconditioner for the fields' stencils to the vars that border them.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// It takes `inner` over, and destroys it even if it fails.
Preconditioner *border_wrap(Preconditioner *inner, Making *making);
