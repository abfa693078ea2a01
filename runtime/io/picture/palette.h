// 256 colours that serve a picture: greys for its text, and the rest for its data.
#pragma once

#include "runtime/io/picture/canvas.h"

enum { PALETTE_SIZE = 256, PALETTE_MEMO_BITS = 12 };

typedef struct Palette {
    Colour colours[PALETTE_SIZE];
    uint32_t memo[1 << PALETTE_MEMO_BITS]; // recent matches, hashed: a colour's 24 bits, then its index
} Palette;

// One for every frame that has no mixed colours. `map` is null for a picture of curves.
void palette_init(Palette *palette, const ColourMap *map);

// One for this canvas alone, whatever its colours. Gives false if memory runs out.
bool palette_fit(Palette *palette, const Canvas *canvas);

// Finds the index of the nearest colour to each pixel.
void palette_match(Palette *palette, const Colour *pixels, int count, uint8_t *indices);
