#include "runtime/io/picture/sample.h"

Range sample_range(const Points *points) {
    Range range = RANGE_EMPTY;
    for (int64_t k = 0; k < points->count[2]; k++)
        for (int64_t j = 0; j < points->count[1]; j++)
            for (int64_t i = 0; i < points->count[0]; i++)
                range_include(&range, points_at(points, i, j, k));
    return range;
}

static Bracket bracket_of(int64_t first, int64_t second, double share) {
    const double rounding = 1e-9;
    if (share > rounding && share < 1 - rounding)
        return (Bracket){{first, second}, share};
    return share > 0.5 ? (Bracket){{second, second}, 0} : (Bracket){{first, first}, 0};
}

Bracket sample_bracket(const Frame *frame, CourantStagger stagger, int axis, double coordinate) {
    const FrameAxis *line = &frame->axes[axis];
    const double *at = frame_coordinates(frame, stagger, axis);
    int64_t low = 0, high = frame_point_count(frame, stagger, axis) - 1;
    if (coordinate < at[low] || coordinate >= at[high]) {
        const bool is_before = coordinate < at[low];
        if (!line->periodic)
            return bracket_of(high, low, is_before);
        const double period = line->faces[line->cells] - line->faces[0];
        return bracket_of(
            high, low, range_fraction((Range){at[high], at[low] + period}, coordinate + is_before * period));
    }
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(at[middle] <= coordinate ? &low : &high) = middle;
    }
    return bracket_of(low, high, range_fraction((Range){at[low], at[high]}, coordinate));
}

static double weight_of(const Bracket *bracket, int side) {
    return side ? bracket->share : 1 - bracket->share;
}

static int side_count(const Bracket *bracket) {
    return bracket->share > 0 ? 2 : 1;
}

double sample_between(const Points *points, const Bracket brackets[static COURANT_MAX_AXES]) {
    const Bracket *x = &brackets[0], *y = &brackets[1], *z = &brackets[2];
    Mean mean = {0};
    for (int k = 0; k < side_count(z); k++)
        for (int j = 0; j < side_count(y); j++)
            for (int i = 0; i < side_count(x); i++)
                mean_add(&mean, points_at(points, x->points[i], y->points[j], z->points[k]),
                         weight_of(x, i) * weight_of(y, j) * weight_of(z, k));
    return mean_value(&mean);
}

double sample_at(const Frame *frame, const Points *points, CourantStagger stagger,
                 const double *coordinates) {
    Bracket brackets[COURANT_MAX_AXES] = {0};
    for (int axis = 0; axis < frame->axis_count; axis++)
        brackets[axis] = sample_bracket(frame, stagger, axis, coordinates[axis]);
    return sample_between(points, brackets);
}
