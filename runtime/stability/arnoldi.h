// Arnoldi's iteration, whose Ritz values find the outermost eigenvalues first. Those are what limit a step.
#pragma once

#include <complex.h>

#include "runtime/stability/jacobian.h"

enum { MOST_KRYLOV_VECTORS = 40, MOST_MODES = 2 * MOST_KRYLOV_VECTORS };

// Estimates of the eigenvalues, from one or two windows.
typedef struct Spectrum {
    double complex modes[MOST_MODES];
    int count;
    bool
        is_rough; // the Krylov space did not hold all there is, so the real parts may be off by a few percent
} Spectrum;

// Adds at most `size` modes of the window in focus. `basis` has room for one more vector than that.
bool arnoldi_add_modes(Jacobian *jacobian, int size, double *basis, Spectrum *spectrum);

// The mode of the greatest size, or 0.
double complex spectrum_fastest(const Spectrum *spectrum);
