// Bounds on what depends on time alone, as t goes from the first ARGUMENT to the second. They err on the wide
// side, less and less as those two come together.
#pragma once

#include "compiler/lower/lowering.h"

typedef struct Interval {
    const IrExpr *low, *high;
} Interval;

typedef struct Intervals {
    Lowering *l;
    bool centres_coordinates; // they stand for the middle of the grid; otherwise they have no bounds
    Table known;              // by term
} Intervals;

// To be called on a term after its parts. Gives null if it depends on more than time.
const Interval *intervals_add(Intervals *intervals, const Term *term);
const Interval *intervals_find(const Intervals *intervals, const Term *term);

// `parts` has one for each argument.
Interval interval_apply(Ir *ir, Operation op, const Interval *parts);

// Whether the operation may pass a point where it jumps from one branch to the next, as % and atan2 do.
const IrExpr *interval_may_wrap(Ir *ir, Operation op, const Interval *parts);
