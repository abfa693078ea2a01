#include "runtime/io/picture/shading.h"

Shading shading_of(const ColourMap *map, Range range, int channels) {
    Shading shading = {.missing = colour_of(map->missing), .range = range, .channels = channels};
    for (int i = 0; i < COLOUR_MAP_LEVELS; i++)
        shading.levels[i] = colour_map_at(map, i / (COLOUR_MAP_LEVELS - 1.0));
    return shading;
}

static uint8_t level_of(const Shading *shading, double value) {
    return (uint8_t)clamp(range_fraction(shading->range, value) * COLOUR_MAP_LEVELS, 0,
                          COLOUR_MAP_LEVELS - 1);
}

Colour shading_colour(const Shading *shading, const double *values) {
    if (shading->channels == 1)
        return isnan(values[0]) ? shading->missing : shading->levels[level_of(shading, values[0])];
    if (isnan(values[0]) || isnan(values[1]) || isnan(values[2]))
        return shading->missing;
    return (Colour){level_of(shading, values[0]), level_of(shading, values[1]), level_of(shading, values[2])};
}
