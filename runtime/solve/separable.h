// Recognises a Jacobian that waves diagonalise: each field is on its own, with one stencil that is its own
// mirror image, and walls that act as mirrors. Along one axis, the line, three points may have any
// coefficients.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"
#include "runtime/solve/transform.h"

typedef struct Separable {
    int32_t unknown;
    int line; // or COURANT_NONE
    Span spans[COURANT_MAX_AXES];
    int32_t tap_count;
    int32_t (*offsets)[COURANT_MAX_AXES];
    double *coefficients; // by index along the line, then by tap
} Separable;

// Fills one Separable for each unknown that is a field. Returns false if the run has failed; `fits` says the
// rest. It looks only at a sample of the points.
bool separable_recognise(Separable *fields, Holding *holding, const Making *making, int line, bool *fits);

static inline double *separable_row(const Separable *field, int64_t index) {
    return field->coefficients + (field->line == COURANT_NONE ? 0 : index) * field->tap_count;
}
