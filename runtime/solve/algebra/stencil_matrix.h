// The couplings among a problem's fields as numbers: a coefficient at each point for each of its couplings.
// They are found by applying the Jacobian to a few combs of ones, whose teeth no stencil can span.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"

// Receives some coefficients of one coupling (an index into the problem's): those of `count` equations along
// x, `stride` apart from `point` on. It may be called from several threads at once, for different rows.
// Each coefficient comes at most once, and one that never comes is 0. None is of a point beyond a wall. Where
// a short periodic axis makes two offsets reach one point, one of them gets all of the coefficient.
typedef void CoefficientSink(void *context, int32_t coupling, const int64_t point[COURANT_MAX_AXES],
                             int64_t stride, int64_t count, const double *coefficients);

// The first gives every rank all the equations, and the second gives each those at its own points.
bool stencil_matrix_probe(const Making *making, CoefficientSink *sink, void *context);
bool stencil_matrix_probe_own(const Making *making, CoefficientSink *sink, void *context);
