// Arrays as colour: in panels with axes and bars, or as bare pixels.
#pragma once

#include "runtime/io/picture/canvas.h"
#include "runtime/io/picture/range.h"
#include "runtime/io/points.h"

// The part of an array that is shown: all of it, or the middle slice of the last of three axes.
Points map_plot_plane(const Frame *frame, const FrameItem *array);

// `ranges` has one for each item, though those of numbers go unused.
bool map_plot_draw(Canvas *canvas, const Frame *frame, const ColourMap *map, const Range *ranges,
                   Error *error);
bool map_plot_draw_bare(Canvas *canvas, const Frame *frame, const ColourMap *map, const Range *ranges,
                        Error *error);
