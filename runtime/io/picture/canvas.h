// Pixels to draw on. (0, 0) is the top left corner, and whatever falls outside is clipped.
//
// Pictures are laid out in dots, which are `zoom` pixels each way.
#pragma once

#include "runtime/io/picture/colour.h"
#include "runtime/io/picture/range.h"

typedef struct Dot {
    double x, y;
} Dot;

typedef struct Rect {
    int left, top, width, height;
} Rect;

typedef struct Canvas {
    int width, height; // in pixels
    int zoom;
    Colour *pixels;
    const ColourMap *colour_map; // that its data was painted with; null for curves
    bool has_mixed_colours;      // beyond those of its map or its curves
    bool out_of_memory;          // so something is missing; checked once, when the drawing is done
} Canvas;

// Makes it white, with a size in dots; a zoom of 0 stands for 1. Free it even if this fails.
bool canvas_init(Canvas *canvas, int64_t width, int64_t height, int zoom, Error *error);
void canvas_free(Canvas *canvas);
bool canvas_fail_for_memory(Error *error);

static inline Dot rect_middle(Rect rect) {
    return (Dot){rect.left + rect.width / 2.0, rect.top + rect.height / 2.0};
}

// The cells of `clip` that the box between two corners touches.
Rect rect_around(Dot top_left, Dot bottom_right, Rect clip);

static inline Rect canvas_pixels_of(const Canvas *canvas, Rect dots) {
    const int zoom = canvas->zoom;
    return (Rect){zoom * dots.left, zoom * dots.top, zoom * dots.width, zoom * dots.height};
}

// Of a pixel whose centre is `depth` pixels inside a shape.
static inline uint8_t cover_at(double depth) {
    return (uint8_t)(UINT8_MAX * clamp(depth + 0.5, 0, 1));
}

static inline Colour *canvas_at(const Canvas *canvas, int x, int y) {
    return &canvas->pixels[(int64_t)y * canvas->width + x];
}

// Lays `colour` over a pixel, with a cover from 0 for none to 255 for all.
void canvas_blend(Canvas *canvas, int x, int y, Colour colour, uint8_t cover);

// These take dots.
void canvas_fill(Canvas *canvas, Rect rect, Colour colour);
void canvas_outline(Canvas *canvas, Rect rect, Colour colour); // just outside it
