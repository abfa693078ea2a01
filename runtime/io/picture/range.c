#include "runtime/io/picture/range.h"

// Beyond these sizes, the arithmetic of ticks would overflow or vanish.
static const double largest = 1e307, narrowest = 1e-300;
// Values that agree this well differ only by rounding.
static const double same_within = 1e-14;

// The rest are fractions of a range's width.
static const double close_by = 0.025; // a round number that is worth reaching out to
static const double unseen = 0.002;   // an overshoot of less than half a level of colour, or a pixel
static const double small = 0.2;      // data that has become hard to see

enum {
    ROUND_STEPS = 8, // at most, across a range that is rounded
    PATIENCE = 6,    // frames of small data before a range narrows: a standing wave is flat for a moment
};

static bool has_width(Range range) {
    return range_width(range) > fmax(narrowest, same_within * fmax(fabs(range.low), fabs(range.high)));
}

Range range_union(Range a, Range b) {
    return (Range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

Range range_widen(Range range, double width) {
    if (range.low > range.high || range_width(range) >= width)
        return range;
    return (Range){range_middle(range) - width / 2, range_middle(range) + width / 2};
}

Range range_open(Range range) {
    if (range.low > range.high)
        return (Range){0, 1};
    range = (Range){fmax(-largest, fmin(range.low, largest)), fmax(-largest, fmin(range.high, largest))};
    if (has_width(range))
        return range;
    const double tenth = fabs(range.low) / 10, margin = tenth > narrowest ? tenth : 1;
    return (Range){range.low - margin, range.low + margin};
}

RoundStep range_step(double at_least) {
    const double wanted = at_least * (1 - 1e-9); // so that rounding cannot push 0.2 up to 0.5
    const int exponent = (int)floor(log10(wanted));
    const double power = pow(10, exponent);
    if (wanted > 5 * power)
        return (RoundStep){1, exponent + 1, 10 * power};
    const int multiple = wanted > 2 * power ? 5 : 2;
    return (RoundStep){multiple, exponent, multiple * power};
}

static Range round_outward(Range range, double slack) {
    const double step = range_step(range_width(range) / ROUND_STEPS).size;
    return (Range){floor((range.low + slack) / step) * step, ceil((range.high - slack) / step) * step};
}

Range range_tidy(Range range) {
    range = range_open(range);
    const Range round = round_outward(range, unseen * range_width(range));
    const double reach = close_by * range_width(range);
    return (Range){range.low - round.low <= reach ? round.low : range.low,
                   round.high - range.high <= reach ? round.high : range.high};
}

// A single value is held as it is, so that the width it is drawn with does not outlast it.
static void hold(SteadyRange *steady, Range range) {
    if (has_width(range)) {
        range = range_open(range);
        range = round_outward(range, unseen * range_width(range));
    }
    *steady = (SteadyRange){.held = range, .is_held = true};
}

static bool spills(Range data, Range held) {
    const double slack = unseen * range_width(held);
    return data.low < held.low - slack || data.high > held.high + slack;
}

static void note_small(SteadyRange *steady, Range data) {
    steady->small_data = steady->small_frames++ > 0 ? range_union(steady->small_data, data) : data;
    if (range_width(steady->small_data) >= small * range_width(steady->held))
        steady->small_frames = 0;
    else if (steady->small_frames >= PATIENCE)
        hold(steady, steady->small_data);
}

Range range_follow(SteadyRange *steady, Range data) {
    if (!steady->is_held || steady->held.low > steady->held.high)
        hold(steady, data);
    else if (spills(data, steady->held))
        hold(steady, range_union(steady->held, data));
    else if (has_width(data))
        note_small(steady, data);
    return range_open(steady->held);
}
