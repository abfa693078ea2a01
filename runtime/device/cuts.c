#include "runtime/device/cuts.h"

static const int64_t far = INT64_MAX / 4;

static int64_t rounded_down(const AxisCuts *cuts, int64_t index) {
    return index / cuts->granule * cuts->granule;
}

static int64_t margin_of(const AxisCuts *cuts) {
    return rounded_down(cuts, cuts->margin + cuts->granule - 1);
}

// Between walls, the first share has half a piece at each end, so that there is a wedge for every share.
int cuts_piece_count(const AxisCuts *cuts, bool wedges) {
    if (!cuts->window || (cuts->shares == 1 && !cuts->periodic))
        return !wedges;
    return cuts->shares + (!wedges && !cuts->periodic);
}

// Where piece `index` begins, and the one before it ends.
static int64_t boundary(const AxisCuts *cuts, int index) {
    if (index > 0 && index < cuts_piece_count(cuts, false))
        return rounded_down(cuts,
                            cuts->cells * ((2 * index) - !cuts->periodic) / (2 * (int64_t)cuts->shares));
    if (!cuts->periodic || !cuts->window)
        return index ? far : -far;
    return index ? rounded_down(cuts, cuts->cells - margin_of(cuts)) : margin_of(cuts);
}

Piece cuts_piece(const AxisCuts *cuts, bool wedges, int index) {
    const int64_t end = boundary(cuts, index + 1);
    if (wedges) {
        const bool is_seam = cuts->periodic && index == cuts->shares - 1;
        return (Piece){end, is_seam ? boundary(cuts, 0) : end, true, is_seam, 1};
    }
    Piece piece = {.low = boundary(cuts, index), .high = end, .window_count = 1};
    const int64_t length = index_min(end, cuts->cells + cuts->skew) - index_max(piece.low, 0);
    if (cuts->window)
        piece.window_count = index_max(1, (length + (cuts->window / 2)) / cuts->window);
    return piece;
}

int64_t cuts_most_skew(const AxisCuts *cuts) {
    if (!cuts_piece_count(cuts, true))
        return far;
    return (cuts->cells / (2 * (int64_t)cuts->shares)) - margin_of(cuts) - (2 * cuts->granule);
}

// A cut that would come near a wall goes past it, and leaves that wall's rules in one tile.
static int64_t off_walls(const AxisCuts *cuts, int64_t index) {
    if (cuts->periodic)
        return index;
    if (index < cuts->margin)
        return -far;
    return index > cuts->cells - cuts->margin ? far : index;
}

static int add_part(Interval *parts, Interval within, int64_t low, int64_t high) {
    *parts = (Interval){index_max(low, within.low), index_min(high, within.high)};
    return parts->low < parts->high;
}

int cuts_intervals(const AxisCuts *cuts, const Piece *piece, int64_t window, int64_t skew, Interval within,
                   Interval parts[2]) {
    if (piece->is_seam) {
        const int count = add_part(parts, within, -far, piece->high + skew);
        return count + add_part(parts + count, within, piece->low - skew, far);
    }
    if (piece->is_wedge)
        return add_part(parts, within, off_walls(cuts, piece->low - skew),
                        off_walls(cuts, piece->high + skew));
    const int64_t start = index_max(piece->low, 0) + (window * cuts->window) - skew;
    const int64_t low = index_max(piece->low + skew, window > 0 ? start : -far);
    const int64_t high =
        index_min(piece->high - skew, window + 1 < piece->window_count ? start + cuts->window : far);
    return add_part(parts, within, off_walls(cuts, low), off_walls(cuts, high));
}
