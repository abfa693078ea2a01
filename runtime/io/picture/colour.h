// Colours, and the maps from numbers to them.
#pragma once

#include <stdint.h>

#include "runtime/base/error.h"

typedef struct Colour {
    uint8_t red, green, blue;
} Colour;

enum { COLOUR_MAP_KNOTS = 33, COLOUR_MAP_LEVELS = 256, CURVE_COLOURS = 8 };

typedef struct ColourMap {
    const char *name;
    bool is_diverging;                // its middle stands for zero
    uint32_t missing;                 // for NaN; colours are 0xRRGGBB
    uint32_t backdrop;                // against which a volume shows best
    double fog_start;                 // the place in the map where a volume's colours start
    uint32_t knots[COLOUR_MAP_KNOTS]; // evenly spaced
} ColourMap;

static inline Colour colour_of(uint32_t code) {
    return (Colour){(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code};
}

static inline uint32_t colour_code(Colour colour) {
    return (uint32_t)(colour.red << 16 | colour.green << 8 | colour.blue);
}

static inline Colour colour_grey(uint8_t level) {
    return (Colour){level, level, level};
}

Colour colour_mix(Colour from, Colour to, double fraction);

// A null name gives the default map, and an unknown one null.
const ColourMap *colour_map_named(const char *name, Error *error);

// `fraction` is in 0..1.
Colour colour_map_at(const ColourMap *map, double fraction);

// They repeat after CURVE_COLOURS.
Colour colour_of_curve(int index);
