// The couplings among a problem's fields as a sparse matrix; or for vars alone, their whole Jacobian.
//
// Idle points get an equation that holds them at 0. So does one point of each part that floats, in place of
// one of its own. Rows and columns are scaled so that their largest entries are about 1.
#pragma once

#include <stddef.h> // which the next needs, and does not include

#include <gsl/gsl_spmatrix.h>

#include "runtime/solve/algebra/holding.h"
#include "runtime/solve/algebra/preconditioner.h"
#include "runtime/solve/sets/pattern.h"

// Where each point stands among the rows, and the columns. The fields alternate, and the axes are ordered to
// make the band narrow. This outlives the matrix.
typedef struct Numbering {
    const Space *space;
    const Pattern *pattern; // on sets, it takes the place of `ranks` and `places`
    int32_t size, field_count;
    int32_t *ranks;                    // by unknown, among the fields
    int32_t *places[COURANT_MAX_AXES]; // by index; a point's number is the sum of these and its field's rank
    double *row_scales, *column_scales;
    double *list; // for a right side, and then the answer
} Numbering;

// Each row has `width` entries, of which the first is on the diagonal unless the row pins another unknown.
// Those that are 0 have no meaningful column.
typedef struct Matrix {
    Holding holding;
    int32_t size, width;
    const int32_t *starts; // of rows whose lengths differ, in place of `width`; or null
    double *values;
    int32_t *columns;
    bool is_symmetric; // with a positive diagonal
} Matrix;

static inline int64_t matrix_start(const Matrix *matrix, int64_t row) {
    return matrix->starts ? matrix->starts[row] : row * matrix->width;
}

// Of the field that a row or a column belongs to, among the fields; or of the var.
int32_t numbering_rank(const Numbering *numbering, int32_t row);

// The numbering's memory goes to `keeper`, and the matrix's to its own holding.
bool matrix_assemble(Matrix *matrix, Numbering *numbering, Holding *keeper, const Making *making);

// Moves the diagonal away from 0.
void matrix_shift(const Matrix *matrix, double shift);

// Compressed by columns, each in order. Null if the run has failed.
gsl_spmatrix *matrix_compress(const Matrix *matrix, Holding *counter);

// To and from the numbering's list, with the scaling. Vars that border fields are left out, and come back as
// 0.
void numbering_gather(const Numbering *numbering, const Vector *residual);
void numbering_scatter(const Numbering *numbering, Vector *correction);
