// The maps are sampled from Matplotlib's, and the curves' colours are from its Tableau set: docs/pictures.md
// has the credits.
#include "runtime/io/picture/colour.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    GREY = 0xa0a0a0,
    SLATE = 0x7d96be, // among greys, a plain grey would pass for a value
    NIGHT = 0x15171f,
    SKY = 0x2d4f7c,
    PAPER = 0xf6f6f6,
};

static const ColourMap maps[] = {
    {.name = "viridis",
     .missing = GREY,
     .backdrop = NIGHT,
     .fog_start = 0.2,
     .knots = {0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453681, 0x424086, 0x3f4989, 0x3b528b,
               0x375a8d, 0x33638d, 0x2f6a8e, 0x2c728e, 0x297a8e, 0x26818e, 0x23898e, 0x21908c, 0x1f988b,
               0x1f9f88, 0x21a685, 0x28ae80, 0x31b57b, 0x3ebc74, 0x4cc26c, 0x5dc963, 0x6ece58, 0x82d34c,
               0x96d83f, 0xabdc32, 0xc0df24, 0xd5e21a, 0xeae51a, 0xfde725}},
    {.name = "magma",
     .missing = GREY,
     .backdrop = NIGHT,
     .fog_start = 0.2,
     .knots = {0x000004, 0x030311, 0x0a0822, 0x130d33, 0x1d1146, 0x28115a, 0x36106a, 0x430f76, 0x50127c,
               0x5d177f, 0x691c81, 0x762181, 0x822681, 0x8f2a81, 0x9c2e7f, 0xa9327d, 0xb63779, 0xc33b75,
               0xcf4170, 0xdb486a, 0xe65163, 0xee5c5e, 0xf5695c, 0xf9785d, 0xfb8761, 0xfd9668, 0xfea571,
               0xfeb47b, 0xfec387, 0xfed194, 0xfde0a2, 0xfceeb0, 0xfcfdbf}},
    {.name = "inferno",
     .missing = GREY,
     .backdrop = NIGHT,
     .fog_start = 0.2,
     .knots = {0x000004, 0x040312, 0x0b0724, 0x150b37, 0x210c4a, 0x2e0a5a, 0x3c0965, 0x4a0c6b, 0x57106d,
               0x63146e, 0x70196e, 0x7d1e6d, 0x89226a, 0x962766, 0xa32b61, 0xaf315c, 0xbb3755, 0xc63e4d,
               0xd14644, 0xdb4f3b, 0xe35932, 0xeb6528, 0xf1711e, 0xf67f14, 0xf98d0a, 0xfb9c06, 0xfcab0f,
               0xfbba1f, 0xf9ca32, 0xf5d949, 0xf2e865, 0xf3f586, 0xfcffa4}},
    {.name = "plasma",
     .missing = GREY,
     .backdrop = NIGHT,
     .fog_start = 0.2,
     .knots = {0x0d0887, 0x220690, 0x310596, 0x3f049c, 0x4c02a1, 0x5901a5, 0x6600a7, 0x7201a8, 0x7e03a8,
               0x8909a6, 0x9511a2, 0x9f1a9c, 0xa92396, 0xb22c8e, 0xbb3587, 0xc33e80, 0xcb4778, 0xd25071,
               0xd9596a, 0xe06263, 0xe66c5c, 0xeb7555, 0xf07f4f, 0xf48a48, 0xf89441, 0xfb9f3a, 0xfdab33,
               0xfeb72d, 0xfdc328, 0xfcd025, 0xf9dd25, 0xf5eb27, 0xf0f921}},
    {.name = "cividis",
     .missing = GREY,
     .knots = {0x00224e, 0x00285b, 0x002e6a, 0x043371, 0x1a386f, 0x273e6e, 0x32436d, 0x3b496c, 0x434e6c,
               0x4b546c, 0x52596d, 0x5a5f6e, 0x61656f, 0x686a71, 0x6f7073, 0x757676, 0x7c7b78, 0x848179,
               0x8b8778, 0x938d78, 0x9b9376, 0xa39a75, 0xaba072, 0xb3a670, 0xbbad6c, 0xc3b469, 0xccba64,
               0xd4c15f, 0xddc958, 0xe6d051, 0xefd748, 0xf8df3c, 0xfee838}},
    {.name = "blues",
     .missing = GREY,
     .knots = {0x08306b, 0x083877, 0x084084, 0x084990, 0x08519c, 0x0e59a2, 0x1461a9, 0x1b69af, 0x2171b5,
               0x2979b9, 0x3282be, 0x3a8ac2, 0x4292c6, 0x4c99ca, 0x56a0ce, 0x61a7d2, 0x6baed6, 0x78b5d9,
               0x84bcdb, 0x91c3de, 0x9ecae1, 0xa8cee4, 0xb2d2e8, 0xbcd7ec, 0xc6dbef, 0xccdff1, 0xd2e3f3,
               0xd8e7f5, 0xdeebf7, 0xe4eff9, 0xeaf3fb, 0xf1f7fd, 0xf7fbff}},
    {.name = "gray",
     .missing = SLATE,
     .backdrop = SKY,
     .fog_start = 0.9,
     .knots = {0x000000, 0x080808, 0x101010, 0x181818, 0x202020, 0x282828, 0x303030, 0x383838, 0x404040,
               0x484848, 0x505050, 0x585858, 0x606060, 0x686868, 0x707070, 0x787878, 0x808080, 0x878787,
               0x8f8f8f, 0x979797, 0x9f9f9f, 0xa7a7a7, 0xafafaf, 0xb7b7b7, 0xbfbfbf, 0xc7c7c7, 0xcfcfcf,
               0xd7d7d7, 0xdfdfdf, 0xe7e7e7, 0xefefef, 0xf7f7f7, 0xffffff}},
    {.name = "coolwarm",
     .is_diverging = true,
     .missing = GREY,
     .backdrop = PAPER,
     .knots = {0x3b4cc0, 0x445acc, 0x4d68d7, 0x5775e1, 0x6282ea, 0x6c8ef1, 0x779af7, 0x82a5fb, 0x8db0fe,
               0x98b9ff, 0xa3c2fe, 0xaec9fc, 0xb8d0f9, 0xc2d5f4, 0xccd9ee, 0xd5dbe6, 0xdddddd, 0xe5d8d1,
               0xecd3c5, 0xf1ccb9, 0xf4c4ad, 0xf7bba0, 0xf7b194, 0xf7a687, 0xf49a7b, 0xf18d6f, 0xec7f63,
               0xe57058, 0xde604d, 0xd55042, 0xcb3e38, 0xc0282f, 0xb40426}},
};

enum { MAP_COUNT = sizeof maps / sizeof maps[0] };

static uint8_t mix(uint8_t from, uint8_t to, double fraction) {
    return (uint8_t)lround(from + (to - from) * fraction);
}

Colour colour_mix(Colour from, Colour to, double fraction) {
    return (Colour){mix(from.red, to.red, fraction), mix(from.green, to.green, fraction),
                    mix(from.blue, to.blue, fraction)};
}

const ColourMap *colour_map_named(const char *name, Error *error) {
    char known[256] = "";
    for (int i = 0; i < MAP_COUNT; i++) {
        if (!name || strcmp(name, maps[i].name) == 0)
            return &maps[i];
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", maps[i].name);
    }
    fail(error, STATUS_BAD_INPUT, "there is no colour map '%s'; use one of %s", name, known);
    return NULL;
}

Colour colour_map_at(const ColourMap *map, double fraction) {
    const double position = fraction * (COLOUR_MAP_KNOTS - 1);
    const int knot = fraction < 1 ? (int)position : COLOUR_MAP_KNOTS - 2;
    return colour_mix(colour_of(map->knots[knot]), colour_of(map->knots[knot + 1]), position - knot);
}

Colour colour_of_curve(int index) {
    static const uint32_t codes[CURVE_COLOURS] = {0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728,
                                                  0x9467bd, 0x8c564b, 0xe377c2, 0x17becf};
    return colour_of(codes[index % CURVE_COLOURS]);
}
