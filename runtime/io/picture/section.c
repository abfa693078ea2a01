#include "runtime/io/picture/section.h"

#include "runtime/io/picture/sample.h"

// A cylinder or a sphere is unrolled, and a cone is flattened into a disc.
static CourantGeometry geometry_of_slice(const Frame *frame) {
    const int cut = frame_slice_axis(frame);
    if (frame->geometry == COURANT_CYLINDRICAL && cut == 2)
        return COURANT_POLAR;
    if (frame->geometry == COURANT_SPHERICAL && cut > 0)
        return cut == 1 ? COURANT_POLAR : COURANT_SPHERICAL;
    return COURANT_CARTESIAN;
}

Section section_of(const Frame *frame) {
    Section section = {.whole = frame, .axes = {0, 1}, .flat = *frame};
    if (frame->axis_count < 3)
        return section;
    const int cut = frame_slice_axis(frame);
    section.flat.axis_count = 2;
    section.flat.geometry = geometry_of_slice(frame);
    section.is_globe = frame->geometry == COURANT_SPHERICAL && cut == 0 && !frame->style.bare;
    for (int i = 0; i < 2; i++) {
        section.axes[i] = section.is_globe ? 2 - i : i + (i >= cut);
        section.flat.axes[i] = frame->axes[section.axes[i]];
    }
    return section;
}

Plane section_plane(const Section *section, const FrameItem *item) {
    const Frame *frame = section->whole;
    Plane plane = {.points = points_of(frame, item)};
    if (!item_is_array(item))
        plane.points =
            (Points){.origin = &item->number,
                     .count = {plane.points.count[0], plane.points.count[1], plane.points.count[2]}};
    if (frame->axis_count == 3)
        plane.points = points_slice(&plane.points, section->axes, frame_slice_index(frame, item));
    for (unsigned i = 0; i < 2; i++)
        plane.stagger |= (unsigned)is_on_faces(item->stagger, section->axes[i]) << i;
    return plane;
}

double section_place(const Section *section, const FrameItem *item) {
    const Frame *frame = section->whole;
    return frame_coordinates(frame, item->stagger, frame_slice_axis(frame))[frame_slice_index(frame, item)];
}

double section_sample(const Section *section, const Plane *plane, Triple coordinates) {
    return sample_at(&section->flat, &plane->points, plane->stagger, coordinates.at);
}

Triple section_motion(const Section *section, const FrameItem *vector, Triple coordinates, Triple along) {
    const Frame *frame = section->whole;
    if (!space_is_curved(frame) || section->axes[0] == 0)
        return space_vector(&section->flat, coordinates, along);
    // On what is unrolled, lengths become angles.
    const double radius = section_place(section, vector);
    if (section->is_globe)
        return (Triple){{along.at[0] / (radius * sin(coordinates.at[1])), along.at[1] / radius}};
    return (Triple){{along.at[0] / radius, along.at[1]}};
}
