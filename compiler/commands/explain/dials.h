// Puts a factor on each term of the equations, so that a run can show what that term does.
#pragma once

#include "compiler/model/model.h"

// A hidden var, which is 1 until it is turned. The components of a term share it.
typedef struct Dial {
    Quantity *factor;
    const Term *term;
    Span equation;
} Dial;

typedef struct Dials {
    LIST(Dial) terms; // under an IMEX method, the explicit ones
    Dial implicit;    // on all the others; its factor is null if there are none
} Dials;

Dials dials_fit(Model *model);

const char *dial_name(Arena *arena, const Dial *dial);
Span dial_span(const Dial *dial); // where that name is written

// Whether its equation has higher derivatives of each of the model's unknowns that the term reads.
bool dial_is_of_lower_order(const Model *model, const Dial *dial);

double *dial_slot(const Dial *dial, const CourantModel *compiled, double *slots);
