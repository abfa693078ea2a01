// Arnoldi's iteration, whose Ritz values find the outermost eigenvalues first. Those are what limit a step.
#pragma once

#include <complex.h>

#include "runtime/stability/jacobian.h"

enum { MOST_KRYLOV_VECTORS = 40, MOST_MODES = 4 * MOST_KRYLOV_VECTORS };

// Estimates of the eigenvalues, from up to four iterations.
typedef struct Spectrum {
    double complex modes[MOST_MODES];
    int count;
    bool
        is_rough; // the Krylov space did not hold all there is, so the real parts may be off by a few percent
} Spectrum;

// Adds at most `size` modes of the window in focus. `basis` has room for one more vector than that. If
// `trial_step` is not 0, it seeks the modes that steps of that length make grow.
bool arnoldi_add_modes(Jacobian *jacobian, int size, double trial_step, double *basis, Spectrum *spectrum);

// Whether some fast mode both decays and oscillates, as those of an upwind scheme do.
bool spectrum_is_oblique(const Spectrum *spectrum);

// The mode of the greatest size, or 0.
double complex spectrum_fastest(const Spectrum *spectrum);
