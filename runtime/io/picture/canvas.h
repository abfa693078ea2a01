// Pixels to draw on. (0, 0) is the top left corner, and whatever falls outside is clipped.
#pragma once

#include "runtime/io/picture/colour.h"

typedef struct Rect {
    int left, top, width, height;
} Rect;

typedef struct Canvas {
    int width, height;
    Colour *pixels;
    const ColourMap *colour_map; // that its data was painted with; null for curves
    bool out_of_memory;          // so something is missing; checked once, when the drawing is done
} Canvas;

// Makes it white. Free it even if this fails.
bool canvas_init(Canvas *canvas, int64_t width, int64_t height, Error *error);
void canvas_free(Canvas *canvas);

static inline Colour *canvas_at(const Canvas *canvas, int x, int y) {
    return &canvas->pixels[(int64_t)y * canvas->width + x];
}

// Lays `colour` over a pixel, with a cover from 0 for none to 255 for all.
void canvas_blend(Canvas *canvas, int x, int y, Colour colour, uint8_t cover);
void canvas_fill(Canvas *canvas, Rect rect, Colour colour);
void canvas_outline(Canvas *canvas, Rect rect, Colour colour); // just outside it
