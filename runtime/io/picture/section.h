// What a flat picture shows: a grid of two axes, or one plane of a grid of three.
#pragma once

#include "runtime/io/picture/region.h"
#include "runtime/io/points.h"

typedef struct Section {
    const Frame *whole;
    int axes[2];   // of the whole, across and up
    bool is_globe; // a sphere, unrolled as on a map of the world: its second axis runs downward
    Frame flat;    // has only those axes, and the geometry that gives them their true shape
} Section;

// Points on the section's axes.
typedef struct Plane {
    Points points;
    CourantStagger stagger;
} Plane;

Section section_of(const Frame *frame);

// A number gives a plane with that value everywhere.
Plane section_plane(const Section *section, const FrameItem *item);

// The coordinate of an item's plane along the axis that is cut.
double section_place(const Section *section, const FrameItem *item);

double section_sample(const Section *section, const Plane *plane, Triple coordinates);

// How fast a point of the picture moves with a vector, of which `along` has the parts on the section's axes.
Triple section_motion(const Section *section, const FrameItem *vector, Triple coordinates, Triple along);
