// Interpolation along a line, whose own error is far below that of any of Courant's schemes.
#pragma once

#include <stdbool.h>

#include "compiler/base/arena.h"

// Even points along an axis, before any mapping.
typedef struct Line {
    int cells;
    bool is_on_faces, is_periodic;
} Line;

static inline int line_length(Line line) {
    return line.cells + (line.is_on_faces && !line.is_periodic);
}

double line_value(Line line, const double *values, size_t stride, int index); // NaN beyond a wall

typedef struct Interpolator {
    Line from, to;
    double *differences;
} Interpolator;

Interpolator interpolator_between(Arena *arena, Line from, Line to);

// Values that are not finite count as absent. A result with too few others near it is NaN.
void interpolator_apply(const Interpolator *interpolator, const double *values, double *results,
                        size_t stride);
