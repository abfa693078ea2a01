#include "runtime/device/cuts.h"

static const int64_t far = INT64_MAX / 4;

static int64_t rounded_down(const AxisCuts *cuts, int64_t index) {
    return index / cuts->granule * cuts->granule;
}

static int64_t margin_of(const AxisCuts *cuts) {
    return rounded_down(cuts, cuts->margin + cuts->granule - 1);
}

// A rank's own pieces keep so far from its neighbours, and so need not wait for their messages.
static int64_t inset_of(const AxisCuts *cuts) {
    return cuts->is_split ? rounded_down(cuts, cuts->reach + cuts->granule - 1) : 0;
}

static bool is_at_end(const AxisCuts *cuts, bool is_high) {
    return is_high ? cuts->high == cuts->cells : cuts->low == 0;
}

static bool has_neighbour(const AxisCuts *cuts, bool is_high) {
    return cuts->periodic || !is_at_end(cuts, is_high);
}

// Between walls, the first share has half a piece at each end, so that there is a wedge for every share.
int cuts_piece_count(const AxisCuts *cuts, bool wedges) {
    if (cuts->is_split)
        return cuts->shares - wedges +
               (cuts->has_guests ? has_neighbour(cuts, false) + has_neighbour(cuts, true) : 0);
    if (!cuts->window || (cuts->shares == 1 && !cuts->periodic))
        return !wedges;
    return cuts->shares + (!wedges && !cuts->periodic);
}

// Where piece `index` begins, and the one before it ends.
static int64_t boundary(const AxisCuts *cuts, int index) {
    const bool is_outer = index == 0 || index == cuts->shares;
    if (cuts->is_split && !is_outer)
        return rounded_down(cuts, cuts->low + ((cuts->high - cuts->low) * index / cuts->shares));
    if (cuts->is_split && !is_at_end(cuts, index > 0))
        return index ? cuts->high - inset_of(cuts) : cuts->low + inset_of(cuts);
    if (!cuts->is_split && index > 0 && index < cuts_piece_count(cuts, false))
        return rounded_down(cuts,
                            cuts->cells * ((2 * index) - !cuts->periodic) / (2 * (int64_t)cuts->shares));
    if (!cuts->periodic || !cuts->window)
        return index ? far : -far;
    return index ? rounded_down(cuts, cuts->cells - margin_of(cuts)) : margin_of(cuts);
}

// The halo beyond a periodic end is the last rank's own, and is copied from the other end.
int64_t cuts_overlap(const AxisCuts *cuts) {
    return cuts->skew + (cuts->periodic ? margin_of(cuts) : 0);
}

static Piece windowed(const AxisCuts *cuts, int64_t low, int64_t high) {
    Piece piece = {.low = low, .high = high, .window_count = 1};
    const int64_t length = index_min(high, cuts->cells + cuts->skew) - index_max(low, 0);
    if (cuts->window)
        piece.window_count = index_max(1, (length + (cuts->window / 2)) / cuts->window);
    return piece;
}

static Piece beside_neighbour(const AxisCuts *cuts, bool wedges, bool is_high) {
    const bool is_seam = is_at_end(cuts, is_high);
    const int64_t edge = boundary(cuts, is_high ? cuts->shares : 0);
    const int64_t low_edge = is_seam ? rounded_down(cuts, cuts->cells - margin_of(cuts)) : edge;
    const int64_t high_edge = is_seam ? margin_of(cuts) : edge;
    const int64_t floor = is_seam ? cuts->cells - cuts_overlap(cuts) : cuts->low - cuts->skew;
    const int64_t ceiling = is_seam ? cuts_overlap(cuts) : cuts->high + cuts->skew;
    if (wedges)
        return (Piece){
            low_edge, high_edge, true, is_seam, 1, is_high ? -far : floor, is_high ? ceiling : far};
    return is_high ? windowed(cuts, high_edge, ceiling) : windowed(cuts, floor, low_edge);
}

Piece cuts_piece(const AxisCuts *cuts, bool wedges, int index) {
    const int inner_count = cuts->shares - wedges;
    if (cuts->is_split && index >= inner_count)
        return beside_neighbour(cuts, wedges, index > inner_count || !has_neighbour(cuts, false));
    const int64_t end = boundary(cuts, index + 1);
    if (!wedges)
        return windowed(cuts, boundary(cuts, index), end);
    const bool is_seam = cuts->periodic && index == cuts->shares - 1;
    return (Piece){end, is_seam ? boundary(cuts, 0) : end, true, is_seam, 1, -far, far};
}

int64_t cuts_most_skew(const AxisCuts *cuts) {
    if (!cuts->is_split && !cuts_piece_count(cuts, true))
        return far;
    return ((cuts->is_split ? cuts->thinnest : cuts->cells) / (2 * (int64_t)cuts->shares)) - margin_of(cuts) -
           inset_of(cuts) - (2 * cuts->granule);
}

// A cut that would come near a wall goes past it, and leaves that wall's rules in one tile.
static int64_t off_walls(const AxisCuts *cuts, int64_t index) {
    if (cuts->periodic)
        return index;
    if (index < cuts->margin)
        return -far;
    return index > cuts->cells - cuts->margin ? far : index;
}

Interval cuts_core(const AxisCuts *cuts, int64_t skew) {
    if (!cuts->is_split)
        return (Interval){-far, far};
    return (Interval){off_walls(cuts, boundary(cuts, 0) + skew),
                      off_walls(cuts, boundary(cuts, cuts->shares) - skew)};
}

static int add_part(Interval *parts, Interval within, int64_t low, int64_t high) {
    *parts = (Interval){index_max(low, within.low), index_min(high, within.high)};
    return parts->low < parts->high;
}

int cuts_intervals(const AxisCuts *cuts, const Piece *piece, int64_t window, int64_t skew, Interval within,
                   Interval parts[2]) {
    const int64_t first = index_max(piece->low - skew, piece->floor + skew);
    const int64_t end = index_min(piece->high + skew, piece->ceiling - skew);
    if (piece->is_seam) {
        const int count = add_part(parts, within, -far, end);
        return count + add_part(parts + count, within, first, far);
    }
    if (piece->is_wedge)
        return add_part(parts, within, off_walls(cuts, first), off_walls(cuts, end));
    const int64_t start = index_max(piece->low, 0) + (window * cuts->window) - skew;
    const int64_t low = index_max(piece->low + skew, window > 0 ? start : -far);
    const int64_t high =
        index_min(piece->high - skew, window + 1 < piece->window_count ? start + cuts->window : far);
    return add_part(parts, within, off_walls(cuts, low), off_walls(cuts, high));
}
