// How one run differs from the model as it is written.
#pragma once

#include "compiler/commands/verify/grids.h"
#include "compiler/commands/verify/outline.h"
#include "compiler/commands/verify/strides.h"

typedef struct Variant {
    Cells cells;
    int splits;           // of a built-in mesh; 1 for the model's own
    const Strides *guide; // steps that are not constant are no longer than these; may be null
    double shortening;    // divides a constant step, or the guide's
    double step;          // the constant step before that, whatever the cells; 0 if there is none
    double tolerance;     // of adaptive steps and of `to steady`
    bool is_precise;      // has double precision and tight solves, and lands on events
} Variant;

bool variant_equals(const Variant *a, const Variant *b);

// For a model with a grid or a built-in mesh: "64 x 32" and "64 x 32 cells"; or both "sphere(3)".
const char *variant_name(Arena *arena, const Model *model, const Variant *variant);
const char *variant_cells(Arena *arena, const Model *model, const Variant *variant);

// Also takes out all that prints, writes or expects.
void variant_apply(const Variant *variant, const Outline *outline, Model *model);
