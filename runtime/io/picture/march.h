// Fog to pixels: each line of sight gathers the light that the fog sends along it, less what nearer fog
// hides.
#pragma once

#include "runtime/io/picture/fog.h"

void march_draw(Canvas *canvas, Rect area, const Stage *stage, const Fog *fog, const ColourMap *map);
