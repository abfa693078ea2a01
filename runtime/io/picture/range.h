// The values that an axis or a colour bar spans.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct Range {
    double low, high;
} Range;

#define RANGE_EMPTY ((Range){INFINITY, -INFINITY})

// Leaves out NaN and the infinities.
static inline void range_include(Range *range, double value) {
    if (!isfinite(value))
        return;
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

// 0 at the low end and 1 at the high one.
static inline double range_fraction(Range range, double value) {
    return (value - range.low) / (range.high - range.low);
}

Range range_union(Range a, Range b);

// The same range if it can be drawn. One that is empty, or a single value, is given a width.
Range range_open(Range range);

// A round number: multiple × 10^exponent, where the multiple is 1, 2 or 5.
typedef struct RoundStep {
    int multiple, exponent;
    double size;
} RoundStep;

RoundStep range_step(double at_least);

// Opens the range, and moves each end out to a round number if there is one close by.
Range range_tidy(Range range);

// The range of an animation, which changes only when it must. It starts as all zeros.
typedef struct SteadyRange {
    Range held;
    bool is_held;
    int small_frames; // in a row, whose data filled little of `held`
    Range small_data; // of those frames
} SteadyRange;

Range range_follow(SteadyRange *steady, Range data);
