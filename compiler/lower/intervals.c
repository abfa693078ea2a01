#include "compiler/lower/intervals.h"

#include <math.h>

static Interval hull_of(Ir *ir, const IrExpr *const *values, int count) {
    Interval hull = {values[0], values[0]};
    for (int i = 1; i < count; i++)
        hull = (Interval){ir_binary(ir, OP_MIN, hull.low, values[i]),
                          ir_binary(ir, OP_MAX, hull.high, values[i])};
    return hull;
}

// Exact for whatever is monotone in each argument. Taking in the point nearest 0 serves abs, even powers
// and cosh as well.
static Interval at_corners(Ir *ir, Operation op, Interval a, Interval b) {
    const IrExpr *nearest_zero =
        ir_binary(ir, OP_MAX, a.low, ir_binary(ir, OP_MIN, a.high, ir_number(ir, 0)));
    const IrExpr *values[] = {ir_binary(ir, op, a.low, b.low), ir_binary(ir, op, a.low, b.high),
                              ir_binary(ir, op, a.high, b.low), ir_binary(ir, op, a.high, b.high),
                              ir_binary(ir, op, nearest_zero, b.low)};
    return hull_of(ir, values, COUNT_OF(values));
}

// A wave whose curvature is at most 1 strays no more than width²/8 from its chord.
static Interval of_wave(Ir *ir, Interval a, const IrExpr *first, const IrExpr *last) {
    const Interval ends = hull_of(ir, (const IrExpr *[]){first, last}, 2);
    const IrExpr *width = ir_subtract(ir, a.high, a.low);
    const IrExpr *sag = ir_multiply(ir, ir_multiply(ir, width, width), ir_number(ir, 0.125));
    return (Interval){ir_binary(ir, OP_MAX, ir_subtract(ir, ends.low, sag), ir_number(ir, -1)),
                      ir_binary(ir, OP_MIN, ir_add(ir, ends.high, sag), ir_number(ir, 1))};
}

static Interval unless(Ir *ir, const IrExpr *is_wild, Interval tame) {
    return (Interval){ir_select(ir, is_wild, ir_number(ir, -INFINITY), tame.low),
                      ir_select(ir, is_wild, ir_number(ir, INFINITY), tame.high)};
}

static const IrExpr *may_change_sign(Ir *ir, Interval a) {
    const IrExpr *zero = ir_number(ir, 0);
    return ir_and(ir, ir_less(ir, a.low, zero), ir_binary(ir, OP_AT_MOST, zero, a.high));
}

static Interval remainders(Ir *ir, Interval a, Interval b) {
    return (Interval){ir_binary(ir, OP_REMAINDER, a.low, b.low), ir_binary(ir, OP_REMAINDER, a.high, b.high)};
}

// Without a wrap the remainder rises as far as the argument does; with one, a whole period less.
static const IrExpr *remainder_wraps(Ir *ir, Interval a, Interval b) {
    const Interval ends = remainders(ir, a, b);
    const IrExpr *shortfall =
        ir_subtract(ir, ir_subtract(ir, a.high, a.low), ir_subtract(ir, ends.high, ends.low));
    return ir_less(ir, ir_multiply(ir, ir_abs(ir, b.low), ir_number(ir, 0.5)), ir_abs(ir, shortfall));
}

// Between poles the tangent rises, and within a short span it falls only across one.
static const IrExpr *tangent_wraps(Ir *ir, Interval a) {
    return ir_or(ir, ir_less(ir, ir_number(ir, 3), ir_subtract(ir, a.high, a.low)),
                 ir_less(ir, ir_unary(ir, OP_TAN, a.high), ir_unary(ir, OP_TAN, a.low)));
}

// Whether it may jump from one branch to the next, as % and atan2 do; or pass a row of a table.
static const IrExpr *may_wrap(Ir *ir, Operation op, const Interval *parts) {
    switch (op) {
    case OP_REMAINDER: return remainder_wraps(ir, parts[0], parts[1]);
    case OP_TAN: return tangent_wraps(ir, parts[0]);
    case OP_LOOKUP:
        return ir_less(ir, ir_binary(ir, OP_LOOKUP_PLACE, parts[0].low, parts[1].low),
                       ir_binary(ir, OP_LOOKUP_PLACE, parts[0].low, parts[1].high));
    case OP_ATAN2:
        return ir_and(ir, may_change_sign(ir, parts[0]), ir_less(ir, parts[1].low, ir_number(ir, 0)));
    default: return ir_truth(ir, false);
    }
}

static Interval of_choice(Ir *ir, Interval condition, Interval then, Interval otherwise) {
    const IrExpr *ends[] = {ir_select(ir, condition.low, then.low, otherwise.low),
                            ir_select(ir, condition.low, then.high, otherwise.high),
                            ir_select(ir, condition.high, then.low, otherwise.low),
                            ir_select(ir, condition.high, then.high, otherwise.high)};
    return hull_of(ir, ends, COUNT_OF(ends));
}

static Interval of_branch(Ir *ir, Operation op, const Interval *parts) {
    const Interval a = parts[0];
    const Interval b = parts[operations[op].arity > 1];
    const IrExpr *zero = ir_number(ir, 0);
    if (operations[op].trend != TREND_UNKNOWN || op == OP_TAN) {
        const bool falls = operations[op].trend == TREND_FALLING;
        return (Interval){ir_unary(ir, op, falls ? a.high : a.low), ir_unary(ir, op, falls ? a.low : a.high)};
    }
    switch (op) {
    case OP_SIN:
    case OP_COS: return of_wave(ir, a, ir_unary(ir, op, a.low), ir_unary(ir, op, a.high));
    case OP_BESSEL_J:
        return of_wave(ir, b, ir_binary(ir, op, a.low, b.low), ir_binary(ir, op, a.high, b.high));
    case OP_REMAINDER: {
        const Interval ends = remainders(ir, a, b);
        return hull_of(ir, (const IrExpr *[]){ends.low, ends.high}, 2);
    }
    case OP_DIVIDE:
        return unless(ir, ir_and(ir, ir_less(ir, b.low, zero), ir_less(ir, zero, b.high)),
                      at_corners(ir, op, a, b));
    case OP_SELECT: return of_choice(ir, a, b, parts[2]);
    case OP_EQUAL:
        return (Interval){
            ir_and(ir, ir_equal(ir, a.low, b.high), ir_equal(ir, a.high, b.low)),
            ir_and(ir, ir_binary(ir, OP_AT_MOST, a.low, b.high), ir_binary(ir, OP_AT_MOST, b.low, a.high))};
    default: return at_corners(ir, op, a, b);
    }
}

Interval interval_apply(Ir *ir, Operation op, const Interval *parts) {
    const IrExpr *wraps = may_wrap(ir, op, parts);
    const Interval branch = of_branch(ir, op, parts);
    return ir_is_number(wraps, 0) ? branch : unless(ir, wraps, branch);
}

Interval interval_exactly(Ir *ir, double number) {
    return (Interval){ir_number(ir, number), ir_number(ir, number)};
}

// A corner counts too: it costs a method its order, and max(0, 1 - abs(t - 5)) is a pulse.
bool interval_branch(Ir *ir, Operation op, const Interval *parts, Interval *branch) {
    if (operation_gives_truth(op) || (op >= OP_FLOOR && op <= OP_ROUND))
        *branch = interval_apply(ir, op, parts);
    else if (op == OP_ABS)
        *branch = interval_apply(ir, OP_LESS, (Interval[]){parts[0], interval_exactly(ir, 0)});
    else if (op == OP_MIN || op == OP_MAX)
        *branch = interval_apply(ir, OP_LESS, parts);
    else
        return false;
    return true;
}

const IrExpr *interval_may_break(Ir *ir, Operation op, const Interval *parts) {
    Interval branch;
    return interval_branch(ir, op, parts, &branch) ? ir_less(ir, branch.low, branch.high)
                                                   : may_wrap(ir, op, parts);
}

// ---- Of terms ----

Intervals intervals_between_arguments(Lowering *l, At at) {
    const Interval time = {ir_slot(l->ir, COURANT_SLOT_ARGUMENT), ir_slot(l->ir, COURANT_SLOT_ARGUMENT + 1)};
    return (Intervals){.l = l, .time = time, .at = at};
}

// Gives null unless the term stands still during a step, as a var without an equation does.
static const IrExpr *still_value(const Intervals *intervals, const Term *term) {
    Lowering *l = intervals->l;
    if (term->kind == TERM_COORDINATE && intervals->centres_coordinates) {
        const Axis *axis = &l->grid->axes[term->axis];
        return ir_multiply(l->ir, ir_number(l->ir, 0.5),
                           ir_add(l->ir, lower_number(l, axis->min), lower_number(l, axis->max)));
    }
    const bool is_stored = term->kind == TERM_QUANTITY && quantity_is_stored(term->quantity);
    const bool is_still = is_stored ? !term->quantity->rate && !term->quantity->solved_by
                                    : !(term->traits & (CHANGES | HAS_FLUX));
    return is_still && (intervals->at.has_point || !term->place.is_placed)
               ? lower_term(l, term, intervals->at)
               : NULL;
}

static bool bound_arguments(Intervals *intervals, const Term *term, Interval parts[MAX_ARITY]) {
    for (int i = 0; i < term->arity; i++) {
        const Interval *part = intervals_of(intervals, term->arguments[i]);
        if (!part)
            return false;
        parts[i] = *part;
    }
    return true;
}

// The ends are null if there are no bounds.
static Interval bound(Intervals *intervals, const Term *term) {
    if (term->kind == TERM_SLOT && term->slot == COURANT_SLOT_TIME)
        return intervals->time;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET)
        return bound(intervals, term->quantity->definition);
    const IrExpr *still = still_value(intervals, term);
    Interval parts[MAX_ARITY] = {0};
    if (still || term->kind != TERM_OPERATION || !bound_arguments(intervals, term, parts))
        return (Interval){still, still};
    return interval_apply(intervals->l->ir, term->op, parts);
}

const Interval *intervals_of(Intervals *intervals, const Term *term) {
    const Interval *known = table_get(&intervals->known, &term->id, sizeof term->id);
    if (!known) {
        const Interval found = bound(intervals, term);
        known = arena_copy(intervals->l->arena, &found, sizeof found);
        table_put(intervals->l->arena, &intervals->known, &term->id, sizeof term->id, known);
    }
    return known->low ? known : NULL;
}

bool intervals_of_parts(Intervals *intervals, const Term *term, Interval parts[MAX_ARITY]) {
    return term->kind == TERM_OPERATION && (term->traits & READS_TIME) &&
           bound_arguments(intervals, term, parts);
}
