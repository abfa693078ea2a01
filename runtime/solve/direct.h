// Solves by factorising: a dense matrix for few unknowns, a band where that is narrow, or else SuiteSparse.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

Preconditioner *direct_make(Making *making);
