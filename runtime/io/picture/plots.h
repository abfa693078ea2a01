// The kinds of picture of fields on two or three axes. Each fills a canvas of all zeros.
#pragma once

#include "runtime/io/picture/canvas.h"
#include "runtime/io/picture/scales.h"

bool image_plot_draw(Canvas *canvas, const Frame *frame, Scales *scales, Error *error); // on one axis too
bool map_plot_draw(Canvas *canvas, const Frame *frame, Scales *scales, Error *error);
bool surface_plot_draw(Canvas *canvas, const Frame *frame, Scales *scales, Error *error);
bool volume_plot_draw(Canvas *canvas, const Frame *frame, Scales *scales, Error *error);
