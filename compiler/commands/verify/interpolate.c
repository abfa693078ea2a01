// Newton's polynomial, on a stencil that grows a point at a time. It stays centred unless the other side is
// much smoother, as in Harten's ENO, and so keeps clear of kinks, jumps, walls and excluded regions.
#include "compiler/commands/verify/interpolate.h"

#include <math.h>

// In points. A wide stencil that is all on one side magnifies whatever is rough.
enum { WIDEST = 12, WIDEST_AT_WALLS = 8, WIDEST_OUTSIDE = 4, NARROWEST_OUTSIDE = 3 };

static const double centring = 4; // how much rougher the centred side may be

static size_t row_length(Line line) {
    return (size_t)line_length(line) + (2 * (size_t)WIDEST);
}

// Entry i is the difference of this order over the points from i on.
static double *row(const Interpolator *interpolator, int order) {
    return interpolator->differences + ((size_t)order * row_length(interpolator->from)) + WIDEST;
}

Interpolator interpolator_between(Arena *arena, Line from, Line to) {
    return (Interpolator){from, to, NEW_ARRAY(arena, double, WIDEST *row_length(from))};
}

double line_value(Line line, const double *values, size_t stride, int index) {
    const int length = line_length(line);
    index = line.is_periodic ? ((index % length) + length) % length : index;
    return index >= 0 && index < length ? values[(size_t)index * stride] : NAN;
}

static int widest(Line line) {
    return line.is_periodic ? WIDEST : WIDEST_AT_WALLS;
}

static void tabulate(const Interpolator *interpolator, const double *values, size_t stride) {
    const int length = line_length(interpolator->from);
    double *own = row(interpolator, 0);
    for (int i = -WIDEST; i < length + WIDEST; i++) {
        const double value = line_value(interpolator->from, values, stride, i);
        own[i] = isfinite(value) ? value : NAN;
    }
    for (int order = 1; order < widest(interpolator->from); order++) {
        const double *lower = row(interpolator, order - 1);
        double *higher = row(interpolator, order);
        for (int i = -WIDEST; i < length + WIDEST - order; i++)
            higher[i] = lower[i + 1] - lower[i];
    }
}

static bool grows_left(double left, double right, bool left_is_nearer) {
    if (isnan(left) || isnan(right))
        return isnan(right);
    return left_is_nearer ? fabs(left) <= centring * fabs(right) : centring * fabs(left) < fabs(right);
}

// Beside an excluded region, only one of the two points around `at` may be there.
static double value_at(const Interpolator *interpolator, double at) {
    const double *own = row(interpolator, 0);
    int first = (int)floor(at);
    if (at == first)
        return own[first];
    const bool is_outside = isnan(own[first]) || isnan(own[first + 1]);
    first += isnan(own[first]);
    double value = own[first];
    double factor = at - first;
    int count = 1;
    for (; count < (is_outside ? WIDEST_OUTSIDE : widest(interpolator->from)); count++) {
        const double *differences = row(interpolator, count);
        const bool goes_left =
            (count > 1 || is_outside) &&
            grows_left(differences[first - 1], differences[first], at - (first - 1) < first + count - at);
        first -= goes_left;
        if (isnan(differences[first]))
            break;
        value += factor * differences[first];
        factor *= (at - (goes_left ? first : first + count)) / (count + 1);
    }
    return is_outside && count < NARROWEST_OUTSIDE ? NAN : value;
}

void interpolator_apply(const Interpolator *interpolator, const double *values, double *results,
                        size_t stride) {
    const Line from = interpolator->from;
    const Line to = interpolator->to;
    const double offset = from.is_on_faces ? 0 : 0.5;
    tabulate(interpolator, values, stride);
    for (int i = 0; i < line_length(to); i++)
        results[(size_t)i * stride] = value_at(interpolator, ((i + offset) * from.cells / to.cells) - offset);
}
