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

static inline double range_width(Range range) {
    return range.high - range.low;
}

static inline double range_at(Range range, double fraction) {
    return range.low + fraction * range_width(range);
}

static inline double range_middle(Range range) {
    return range_at(range, 0.5);
}

// NaN gives the low end.
static inline double clamp(double value, double low, double high) {
    if (value > high)
        return high;
    return value > low ? value : low;
}

// To at least `width`, about its middle. One that is empty stays so.
Range range_widen(Range range, double width);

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
