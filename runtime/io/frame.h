// What a `save` or a `draw` hands to a file: named numbers and arrays at one instant.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/include/abi.h"

typedef struct FrameAxis {
    const char *name;
    int64_t cells;
    const double *centres, *faces; // `cells` and `cells + 1` rising coordinates, not always evenly spaced
    bool periodic;
} FrameAxis;

typedef struct FrameItem {
    const char *name;
    double number;      // used if `array.origin` is null
    CourantArray array; // NaN marks a missing point
    CourantStagger stagger;
} FrameItem;

typedef struct PictureStyle {
    const char *colour_map; // null for the default
    bool has_range, bare;
    double low, high;
} PictureStyle;

typedef struct Frame {
    double time;
    bool single_precision; // of the arrays
    int axis_count, item_count;
    FrameAxis axes[COURANT_MAX_AXES];
    const FrameItem *items;
    PictureStyle style;
} Frame;
