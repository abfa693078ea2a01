#include "runtime/io/picture/scales.h"

Range scales_fit(const Scales *scales, SteadyRange *steady, Range data) {
    return scales->is_moving ? range_follow(steady, data) : range_tidy(data);
}

Range scales_fit_colours(Scales *scales, const Frame *frame, const FrameItem *item, Range data) {
    if (scales_are_given(scales))
        return range_open(scales->given);
    // With no bar to read, round ends would only waste levels.
    const bool is_exact = frame->style.bare && !scales->is_moving;
    const Range range =
        is_exact ? range_open(data) : scales_fit(scales, &scales->values[item - frame->items], data);
    if (scales->map->is_diverging && range.low < 0 && range.high > 0)
        return range_union(range, (Range){-range.high, -range.low});
    return range;
}
