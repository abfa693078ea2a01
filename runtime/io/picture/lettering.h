// UTF-8 text on a canvas, in the built-in font.
#pragma once

#include "runtime/io/picture/canvas.h"

static const double capital_height = 0.73; // in ems

typedef struct Lettering {
    int x, y;      // a point on the baseline, in dots
    int size;      // of an em, in dots
    double anchor; // how far along the text that point is: 0 at its start, 1 at its end
    bool upward;   // turned to read from the bottom to the top
} Lettering;

int lettering_width(const char *text, int size);
void lettering_draw(Canvas *canvas, const char *text, Lettering lettering);

// With the middle of its capitals at `middle`, and reading along `heading`, whose length is 1.
void lettering_draw_along(Canvas *canvas, const char *text, int size, Dot middle, Dot heading);

// Fails, naming it, at the first character that the font lacks.
bool lettering_check(const char *text, Error *error);
