// Smooth lines.
#pragma once

#include "runtime/io/picture/axes.h"
#include "runtime/io/picture/curve.h"

// Draws the part of `curve` that lies within the axes. A point with no neighbour is a dot.
void stroke_curve(Canvas *canvas, const Axes *axes, const Curve *curve, Colour colour, int thickness);

// A straight line, one dot wide.
void stroke_line(Canvas *canvas, Dot from, Dot to, Colour colour);
