#include "runtime/io/picture/palette.h"

#include <limits.h>
#include <string.h>

#include "runtime/io/picture/median_cut.h"

enum { GREYS = 32, FITTED_GREYS = 8, HUES = PALETTE_SIZE - GREYS };

static void add_map(Colour hues[static HUES], const ColourMap *map) {
    hues[0] = colour_of(map->missing);
    for (int i = 1; i < HUES; i++)
        hues[i] = colour_map_at(map, (i - 1.0) / (HUES - 2));
}

// The edges of a curve fade into the paper.
static void add_tints(Colour hues[static HUES]) {
    const int tints = HUES / CURVE_COLOURS;
    for (int i = 0; i < HUES; i++)
        hues[i] = colour_mix(colour_of_curve(i / tints), colour_grey(UINT8_MAX), (double)(i % tints) / tints);
}

static void start_with_greys(Palette *palette, int count) {
    for (int i = 0; i < count; i++)
        palette->colours[i] = colour_grey((uint8_t)(i * UINT8_MAX / (count - 1)));
    // Zero says that black has index 0, which is true, so no entry needs to be marked as empty.
    memset(palette->memo, 0, sizeof palette->memo);
}

void palette_init(Palette *palette, const ColourMap *map) {
    start_with_greys(palette, GREYS);
    if (map)
        add_map(palette->colours + GREYS, map);
    else
        add_tints(palette->colours + GREYS);
}

bool palette_fit(Palette *palette, const Canvas *canvas) {
    start_with_greys(palette, FITTED_GREYS);
    return median_cut(canvas->pixels, (int64_t)canvas->width * canvas->height,
                      palette->colours + FITTED_GREYS, PALETTE_SIZE - FITTED_GREYS);
}

static uint32_t nearest(const Palette *palette, Colour colour) {
    uint32_t best = 0;
    int least = INT_MAX;
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        const Colour other = palette->colours[i];
        const int red = other.red - colour.red, green = other.green - colour.green,
                  blue = other.blue - colour.blue;
        const int distance = red * red + green * green + blue * blue;
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

void palette_match(Palette *palette, const Colour *pixels, int count, uint8_t *indices) {
    const uint32_t golden_ratio = 2654435769U; // Fibonacci hashing
    for (int i = 0; i < count; i++) {
        const uint32_t code = colour_code(pixels[i]);
        uint32_t *memo = &palette->memo[code * golden_ratio >> (32 - PALETTE_MEMO_BITS)];
        if (*memo >> 8 != code)
            *memo = code << 8 | nearest(palette, pixels[i]);
        indices[i] = (uint8_t)*memo;
    }
}
