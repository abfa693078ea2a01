// An array's values: their range, and what lies between its points.
#pragma once

#include "runtime/io/picture/range.h"
#include "runtime/io/points.h"

Range sample_range(const Points *points);

// The points on each side of a coordinate. Beyond the outermost, both are that one, unless the axis is
// periodic.
typedef struct Bracket {
    int64_t points[2];
    double share; // of the second
} Bracket;

Bracket sample_bracket(const Frame *frame, CourantStagger stagger, int axis, double coordinate);

// Linear along each axis, among the points that are there. It is NaN if most of the weight is missing.
double sample_between(const Points *points, const Bracket brackets[static COURANT_MAX_AXES]);

// The same, at a coordinate on each of the frame's axes.
double sample_at(const Frame *frame, const Points *points, CourantStagger stagger, const double *coordinates);

// A mean with weights that add up to 1. Its sum is of differences from the first value, so that a constant
// stays exactly constant. It starts as all zeros.
typedef struct Mean {
    double first, sum, weight;
} Mean;

static inline void mean_add(Mean *mean, double value, double weight) {
    if (isnan(value))
        return;
    if (mean->weight == 0 && isfinite(value))
        mean->first = value;
    mean->sum += weight * (value - mean->first);
    mean->weight += weight;
}

static inline double mean_value(const Mean *mean) {
    return mean->weight >= 0.5 ? mean->first + mean->sum / mean->weight : NAN;
}
