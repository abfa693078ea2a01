// Round marks along a range, with labels of at most six characters.
#pragma once

#include "runtime/io/picture/range.h"

enum { MAX_TICKS = 12 };

typedef struct Tick {
    double fraction; // of the way along the range
    char label[40];
} Tick;

typedef struct Ticks {
    int count;
    Tick marks[MAX_TICKS];
    char note[80]; // what turns a label into its value, as in "×10⁻⁶ + 300"; often empty
} Ticks;

// `range` is open. It is cut into at most `intervals`, unless more are needed to show two ticks.
Ticks ticks_along(Range range, int intervals);
