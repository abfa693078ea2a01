// Where an excluded region's boundary cuts the lines between neighbouring points.
#pragma once

#include "compiler/lower/lowering.h"

// The boundary between the point `from`, which is in the domain, and its neighbour, which is not.
typedef struct Cut {
    At from;
    int axis, direction;
} Cut;

const IrExpr *is_within_walls(Lowering *l, At at);
const IrExpr *is_in_hole(Lowering *l, const Hole *hole, At at);
const IrExpr *is_in_domain(Lowering *l, At at);
const IrExpr *is_cut(Lowering *l, const Cut *cut);
At beyond(const Cut *cut); // the neighbour
At behind(const Cut *cut); // the point on the other side of `from`

const IrExpr *cut_fraction(Lowering *l, const Cut *cut); // of the way from `from` to the neighbour
const IrExpr *cut_coordinate(Lowering *l, const Cut *cut, int axis);
const IrExpr *cut_normal(Lowering *l, const Cut *cut, int axis); // into the region
const IrExpr *cut_length(Lowering *l, const Cut *cut);           // of the whole line

// A term's value where the line cuts the boundary of the region `wall` (holes.c).
const IrExpr *lower_on_cut(Lowering *l, const Term *term, const Cut *cut, int wall);

// For a condition on the quantity's value: whether it rules the cut, and what it gives there (holes.c).
const IrExpr *condition_holds(Lowering *l, const Quantity *quantity, const Condition *condition,
                              const Cut *cut, const IrExpr *guess);
const IrExpr *value_by_condition(Lowering *l, const Quantity *quantity, const Condition *condition,
                                 const Cut *cut, const IrExpr *guess);
