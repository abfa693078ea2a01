// From a plane of an array to pixels. A pixel takes the mean of what it covers, by area, which serves alike
// for uneven cells, for cells smaller than a pixel, and for the edges of larger ones.
#pragma once

#include "runtime/io/points.h"

// Gives `width` × `height` values that span the frame's first two axes, from the lowest y up; or null if
// memory runs out. A pixel is NaN if most of it is. Release them with free.
double *resample_plane(const Frame *frame, const Points *plane, CourantStagger stagger, int width,
                       int height);
