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
    size_t length;
    double *weights;
} Subjects;

// `only` is null, or has names between commas. Fields are compared on a grid of `cells`.
bool subjects_choose(Arena *arena, const Outline *outline, const char *only,
                     const int cells[COURANT_MAX_AXES], Subjects *subjects, Error *error);

void subjects_weigh(Arena *arena, Subjects *subjects); // each component's weights add up to 1

// Such as "x = 0.5, y = 1", for an index into the whole list; null for a var.
const char *subject_place(Arena *arena, const Subject *subject, size_t index);
