// Bounds on what depends on time and on nothing else that moves, over a span of time. They err on the wide
// side, less and less as the span shrinks.
#pragma once

#include "compiler/lower/lowering.h"

typedef struct Interval {
    const IrExpr *low, *high;
} Interval;

typedef struct Intervals {
    Lowering *l;
    Interval time;
    At at;                    // without a point, what has a place has no bounds
    bool centres_coordinates; // even so, they stand for the middle of the grid
    Table known;              // by term
} Intervals;

// As t goes from the first ARGUMENT to the second.
Intervals intervals_between_arguments(Lowering *l, At at);

// Gives null if the term reads what evolves.
const Interval *intervals_of(Intervals *intervals, const Term *term);

// Gives whether the term is an operation on t, with bounds for all its arguments.
bool intervals_of_parts(Intervals *intervals, const Term *term, Interval parts[MAX_ARITY]);

Interval interval_exactly(Ir *ir, double number);

// `parts` has one for each argument.
Interval interval_apply(Ir *ir, Operation op, const Interval *parts);

// An operation with jumps or corners is smooth while this number, the branch that it takes, stays the same.
// Gives false for one that has none, or whose branches have no number.
bool interval_branch(Ir *ir, Operation op, const Interval *parts, Interval *branch);

// Whether the operation may pass a jump or a corner.
const IrExpr *interval_may_break(Ir *ir, Operation op, const Interval *parts);
