#include "runtime/io/picture/region.h"

// Models often spell π with a few digits.
static const double same_angle = 1e-3;

static Range extent_of(const Frame *frame, int axis) {
    if (axis >= frame->axis_count)
        return (Range){0, 0};
    return (Range){frame->axes[axis].faces[0], frame->axes[axis].faces[frame->axes[axis].cells]};
}

// ---- Bounds ----

// A grid reaches furthest at the ends of its axes, or at one of the right angles between them.
enum { EXTREMES = 6 };

static double extreme(Range extent, int index) {
    const double right_angle = (floor(extent.low / M_PI_2) + index) * M_PI_2;
    return index == EXTREMES - 1 ? extent.high : clamp(right_angle, extent.low, extent.high);
}

static const char *name_of(const Frame *frame, int axis) {
    static const char *const cartesian[] = {"x", "y", "z"};
    if (axis >= frame->axis_count)
        return "";
    if (!space_is_curved(frame) || (frame->geometry == COURANT_CYLINDRICAL && axis == 2))
        return frame->axes[axis].name;
    const bool is_meridian = frame->geometry == COURANT_SPHERICAL && frame->axis_count == 2;
    return cartesian[is_meridian && axis == 1 ? 2 : axis];
}

Bounds region_bounds(const Frame *frame) {
    Bounds bounds = {.along = {RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY}};
    for (int corner = 0; corner < EXTREMES * EXTREMES * EXTREMES; corner++) {
        Triple coordinates;
        for (int axis = 0, rest = corner; axis < COURANT_MAX_AXES; axis++, rest /= EXTREMES)
            coordinates.at[axis] = extreme(extent_of(frame, axis), rest % EXTREMES);
        const Triple point = space_point(frame, coordinates);
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            range_include(&bounds.along[axis], point.at[axis]);
    }
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        bounds.along[axis] = range_open(bounds.along[axis]);
        bounds.names[axis] = name_of(frame, axis);
    }
    return bounds;
}

// ---- Edges ----

// Each of these gives the depth along one axis, and draws the coordinate in.
static double enter_length(Range extent, bool is_radius, double *length) {
    const double above_low = is_radius && extent.low <= 0 ? INFINITY : *length - extent.low;
    const double depth = fmin(above_low, extent.high - *length);
    *length = clamp(*length, extent.low, extent.high);
    return depth;
}

static double enter_angle(Range extent, double radius, bool has_poles, double *angle) {
    const double half = range_width(extent) / 2;
    if (half > M_PI - same_angle)
        return INFINITY;
    const double offset = remainder(*angle - range_middle(extent), 2 * M_PI);
    *angle = range_middle(extent) + clamp(offset, -half, half);
    if (has_poles && sin(offset < 0 ? extent.low : extent.high) < same_angle)
        return INFINITY;
    return radius * sin(clamp(half - fabs(offset), -M_PI_2, M_PI_2));
}

Location region_locate(const Frame *frame, Triple point) {
    Location location = {.coordinates = space_coordinates(frame, point)};
    double *at = location.coordinates.at;
    const double radius = at[0];
    const bool is_ball = frame->geometry == COURANT_SPHERICAL && frame->axis_count == 3;
    location.depth = fmin(enter_length(extent_of(frame, 0), true, &at[0]),
                          enter_angle(extent_of(frame, 1), radius, is_ball, &at[1]));
    if (frame->axis_count == 3)
        location.depth = fmin(location.depth,
                              is_ball ? enter_angle(extent_of(frame, 2), radius * sin(at[1]), false, &at[2])
                                      : enter_length(extent_of(frame, 2), false, &at[2]));
    return location;
}
