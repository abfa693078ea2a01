// Finds the few colours that stand best for the pixels of a picture.
#pragma once

#include <stdbool.h>

#include "runtime/io/picture/colour.h"

enum { MEDIAN_CUT_MOST_COLOURS = 256 };

// Fills all `wanted` colours, with repeats if fewer are needed. Gives false if memory runs out.
bool median_cut(const Colour *pixels, int64_t count, Colour *colours, int wanted);
