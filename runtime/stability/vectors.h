// The little vector algebra that probing needs.
#pragma once

#include <math.h>
#include <stdint.h>

// Four sums side by side, since each addition would otherwise wait for the one before.
static inline double vector_dot(const double *a, const double *b, int64_t length) {
    double sums[4] = {0};
    int64_t i = 0;
    for (; i + 4 <= length; i += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < length; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static inline void vector_add_multiple(double *restrict to, double factor, const double *restrict from,
                                       int64_t length) {
    int64_t i = 0;
    for (; i + 4 <= length; i += 4)
        for (int lane = 0; lane < 4; lane++)
            to[i + lane] += factor * from[i + lane];
    for (; i < length; i++)
        to[i] += factor * from[i];
}

// The root of the mean square.
static inline double vector_size(const double *vector, int64_t length) {
    return length > 0 ? sqrt(vector_dot(vector, vector, length) / (double)length) : 0;
}

// Scales a vector to size 1, if it has any, and returns the size that it had.
static inline double vector_normalize(double *vector, int64_t length) {
    const double size = vector_size(vector, length);
    const double factor = size > 0 && isfinite(size) ? 1 / size : 0;
    for (int64_t i = 0; i < length; i++)
        vector[i] *= factor;
    return size;
}
