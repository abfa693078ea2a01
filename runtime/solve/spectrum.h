// Solves for the amplitudes of a field's waves: by a division for each, or a tridiagonal system along the
// line.
#pragma once

#include "runtime/solve/separable.h"

// The amplitudes lie in layers, one for each index along the line; without a line, along the last axis.
typedef struct Spectrum {
    Run *run;
    View amplitudes; // without an origin, they go in the memory of the answer, whose layout they have
    int64_t layer_count, layer_size;
    double *inverses;       // of the pivots, laid out as the amplitudes are
    double *before, *after; // by layer: the coefficients of its neighbours; null without a line
    bool has_null_waves;    // beyond the constant of a field that floats; they get the amplitude 0
    bool is_definite;       // without which the line's elimination is not stable
} Spectrum;

// `answers` has the layout of every answer.
bool spectrum_open(Spectrum *spectrum, Holding *holding, const Separable *field, const View *answers,
                   bool is_floating);
void spectrum_solve(const Spectrum *spectrum);
