// Reads a problem's Jacobian into a stencil, as it is but for the scale of each field's equation.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"
#include "runtime/solve/multigrid/fields.h"
#include "runtime/solve/multigrid/stencil.h"

// The heaps for the parts of the finest stencil, which are not all needed equally long.
typedef struct FinestHeaps {
    Heap *lasting, *sums;
    Heap *first_halves; // by field: the entries of its own block that mirroring would replace
} FinestHeaps;

// Whether some equation reads beyond the box around its point.
bool probing_is_wide(const Fields *fields);

// Opens a stencil with an array for every coupling that the problem may have.
bool probing_open(Stencil *stencil, const Fields *fields, const FinestHeaps *heaps);

// Fills the sums and the entries, which must be 0, but seals nothing. A coupling beyond the box is replaced
// by those within it that agree with it on quadratics. Only in a wide problem are the centres filled, and
// then with the true diagonal.
bool probing_fill(const Stencil *stencil, const Fields *fields, const Team *team, const Making *making,
                  const double *scales);
