// The form of an equation as it is written, whatever scheme stands for it.
#pragma once

#include "compiler/model/model.h"

enum { ABSENT = -1, ANY_AXIS = -1 };

// The order of the highest derivative of an unknown in one of a solve's equations, or ABSENT. What is read
// through a reduction or a sample does not count.
int form_order(Arena *arena, const Solve *solve, int equation, const Quantity *unknown, int axis);

// Whether an equation of motion has derivatives, by way of what is solved for, that would decide its class.
bool form_hides_order(Arena *arena, const Model *model, const Solve *rates, int equation);

bool form_is_linear(Arena *arena, const Term *term, QuantityList variables);

typedef struct Makeup {
    bool has_centred;     // differences
    bool has_shifts;      // of a state, in the model's own words
    bool has_far;         // reductions or samples of one
    unsigned flux_orders; // a bit for each order of accuracy that an upwinded flux has
} Makeup;

// Adds what the term has.
void form_note_makeup(Arena *arena, const Term *term, Makeup *makeup);
