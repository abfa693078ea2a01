// The fields and vars that are compared, and their places in the one list of numbers that each run leaves.
#pragma once

#include "compiler/commands/verify/lattice.h"
#include "compiler/commands/verify/outline.h"
#include "runtime/base/error.h"

// One component.
typedef struct Part {
    int state; // its index among the compiled model's; COURANT_NONE for the time at which the run stops
    Lattice lattice;
    size_t first;
} Part;

typedef struct Subject {
    const char *name;
    LIST(Part) parts;
    size_t first, count;
} Subject;

typedef struct Subjects {
    LIST(Subject) list;
    Cells cells;
    const Census *sets; // by number; null without any, or before a run has made them
    size_t length;
    double *weights; // each component's add up to 1; null unless they have been weighed
} Subjects;

// On the model's own grid. `only` is null, or has names between commas.
bool subjects_choose(Arena *arena, const Outline *outline, const char *only, Subjects *subjects,
                     Error *error);

Subjects subjects_on(Arena *arena, const Subjects *subjects, Cells cells, const Census *sets);
const Subjects *subjects_weighed(Arena *arena, Subjects subjects);

// Whether the first has values at the points of the second: particles that differ have nothing in common.
bool subject_is_comparable(const Subject *from, const Subject *to);

// Moves a run's list of numbers to the same subjects on another grid.
const double *subjects_resample(Arena *arena, const Subjects *from, const double *values, const Subjects *to);

// If it jumps within about three cells, all along a line or a surface: how much it would change in the mean
// if it moved by one cell. Otherwise 0.
double subject_front_shift(const Subject *subject, const double *values);

// Such as "x = 0.5, y = 1", for one of its own points; null for a var.
const char *subject_place(Arena *arena, const Subject *subject, size_t point);
