// From values to colours.
#pragma once

#include "runtime/io/picture/colour.h"
#include "runtime/io/picture/range.h"

enum { RGB_CHANNELS = 3 };

typedef struct Shading {
    Colour levels[COLOUR_MAP_LEVELS], missing;
    Range range;
    int channels; // the values that make one colour: 1, or RGB_CHANNELS
} Shading;

Shading shading_of(const ColourMap *map, Range range, int channels);
Colour shading_colour(const Shading *shading, const double *values);
