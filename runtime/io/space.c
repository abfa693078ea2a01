#include "runtime/io/space.h"

#include <math.h>

static bool is_disc(const Frame *frame) {
    return (frame->geometry == COURANT_POLAR && frame->axis_count == 2) ||
           (frame->geometry == COURANT_CYLINDRICAL && frame->axis_count == 3);
}

bool space_is_curved(const Frame *frame) {
    return is_disc(frame) || (frame->geometry == COURANT_SPHERICAL && frame->axis_count > 1);
}

static Triple turned(Triple vector, double angle) {
    const double *at = vector.at;
    return (Triple){
        {at[0] * cos(angle) - at[1] * sin(angle), at[0] * sin(angle) + at[1] * cos(angle), at[2]}};
}

Triple space_vector(const Frame *frame, Triple coordinates, Triple components) {
    if (!space_is_curved(frame))
        return components;
    const double angle = coordinates.at[1], *along = components.at;
    if (is_disc(frame))
        return turned(components, angle);
    const double out = along[0] * sin(angle) + along[1] * cos(angle),
                 up = along[0] * cos(angle) - along[1] * sin(angle);
    return frame->axis_count == 2 ? (Triple){{out, up, 0}}
                                  : turned((Triple){{out, along[2], up}}, coordinates.at[2]);
}

Triple space_point(const Frame *frame, Triple coordinates) {
    if (!space_is_curved(frame))
        return coordinates;
    return space_vector(frame, coordinates,
                        (Triple){{coordinates.at[0], 0, is_disc(frame) ? coordinates.at[2] : 0}});
}

// Into the turn that starts where the axis does.
static double angle_on(const FrameAxis *axis, double angle) {
    const double low = axis->faces[0], turn = 2 * M_PI;
    return low + fmod(fmod(angle - low, turn) + turn, turn);
}

Triple space_coordinates(const Frame *frame, Triple point) {
    if (!space_is_curved(frame))
        return point;
    const double *at = point.at, out = hypot(at[0], at[1]);
    if (is_disc(frame))
        return (Triple){{out, angle_on(&frame->axes[1], atan2(at[1], at[0])), at[2]}};
    if (frame->axis_count == 2)
        return (Triple){{out, atan2(at[0], at[1]), 0}};
    return (Triple){{hypot(out, at[2]), atan2(out, at[2]), angle_on(&frame->axes[2], atan2(at[1], at[0]))}};
}
