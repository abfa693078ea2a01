// What surrounds the data on a stage: three walls behind it, and labelled axes.
#pragma once

#include "runtime/io/picture/stage.h"

void scenery_draw_walls(Canvas *canvas, const Stage *stage, Rect area, Colour colour); // goes under the data
void scenery_draw_axes(Canvas *canvas, const Stage *stage);
