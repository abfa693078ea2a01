// Solves by sines and cosines, for fields whose coefficients are constant along all axes but at most one.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

Preconditioner *fft_make(Making *making);
