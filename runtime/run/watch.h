// Explains a number that is no longer finite.
#pragma once

#include "runtime/run/run.h"

typedef struct Phrase {
    char text[256];
} Phrase;

// Gives ", where x = 0.5", and so on, for a point of a field, and nothing for a var.
Phrase watch_place(const Run *run, const CourantItem *item, const int64_t point[COURANT_MAX_AXES]);

// Fails the run after a kernel stored a value that a watch forbids, saying what, when and where.
bool watch_explain_sweep(Run *run, const CourantSweep *sweep, const CourantArray *arrays);

// The same where the value and the point are known.
bool watch_explain_point(Run *run, const CourantWatch *watch, double value,
                         const int64_t point[COURANT_MAX_AXES]);

// Fails the run if a var that an equation drives is not finite.
bool watch_vars(Run *run);
