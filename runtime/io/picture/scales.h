// Chooses the ranges of one file's pictures, and holds them steady if they move.
#pragma once

#include "runtime/io/frame.h"
#include "runtime/io/picture/colour.h"
#include "runtime/io/picture/range.h"

typedef struct Scales {
    bool is_moving;
    const ColourMap *map;
    Range given;                          // by the latest frame's style, or empty
    SteadyRange across;                   // the times of a history, or the lengths of `arrows`
    SteadyRange places[COURANT_MAX_AXES]; // of `points`
    // One for each item. Curves share the first; a vector has its size in its first, and its arrows in the
    // next.
    SteadyRange *values;
} Scales;

static inline bool scales_are_given(const Scales *scales) {
    return scales->given.low <= scales->given.high;
}

// Call each once in a frame for a range, since they count frames.
Range scales_fit(const Scales *scales, SteadyRange *steady, Range data);
Range scales_fit_colours(Scales *scales, const Frame *frame, const FrameItem *item, Range data);
