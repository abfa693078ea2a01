// A vector as arrows, evenly spread over a map.
#pragma once

#include "runtime/io/picture/axes.h"
#include "runtime/io/picture/scales.h"
#include "runtime/io/picture/section.h"

enum { MOST_ARROWS = 1024 };

typedef struct Arrow {
    Dot middle;  // from the top left of the map
    Dot heading; // of length 1
    double size; // of the vector
} Arrow;

typedef struct Arrows {
    const char *name;
    int count;
    Arrow all[MOST_ARROWS];
    double full_size; // of a vector whose arrow reaches to the next
} Arrows;

// `vector` has an item for each axis of the whole grid. The arrows fit any map of the same size as `axes`.
void arrows_find(Arrows *arrows, const Section *section, const Axes *axes, const FrameItem *vector,
                 const Scales *scales, SteadyRange *steady);

// With a key above the map.
void arrows_draw(Canvas *canvas, const Arrows *arrows, Rect area, const ColourMap *map);
