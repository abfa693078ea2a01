// Whether anything in the equations can jump during a span of time, by interval arithmetic. The runtime
// narrows the span down to the instant, and lands a step on it.
#include <math.h>

#include "compiler/lower/lowering.h"

typedef struct Interval {
    const IrExpr *low, *high;
} Interval;

typedef struct Switches {
    Lowering *l;
    Table intervals; // by term; absent for one that depends on more than time
    const IrExpr *may_jump;
} Switches;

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
static Interval of_wave(Ir *ir, Operation op, Interval a) {
    const Interval ends =
        hull_of(ir, (const IrExpr *[]){ir_unary(ir, op, a.low), ir_unary(ir, op, a.high)}, 2);
    const IrExpr *width = ir_subtract(ir, a.high, a.low);
    const IrExpr *sag = ir_multiply(ir, ir_multiply(ir, width, width), ir_number(ir, 0.125));
    return (Interval){ir_binary(ir, OP_MAX, ir_subtract(ir, ends.low, sag), ir_number(ir, -1)),
                      ir_binary(ir, OP_MIN, ir_add(ir, ends.high, sag), ir_number(ir, 1))};
}

static Interval unless(Ir *ir, const IrExpr *is_wild, Interval tame) {
    return (Interval){ir_select(ir, is_wild, ir_number(ir, -INFINITY), tame.low),
                      ir_select(ir, is_wild, ir_number(ir, INFINITY), tame.high)};
}

static Interval of_remainder(Switches *s, Interval a, Interval b) {
    Ir *ir = s->l->ir;
    const Interval ends = {ir_binary(ir, OP_REMAINDER, a.low, b.low),
                           ir_binary(ir, OP_REMAINDER, a.high, b.high)};
    // Without a wrap the remainder rises as far as the argument does; with one, a whole period less.
    const IrExpr *shortfall =
        ir_subtract(ir, ir_subtract(ir, a.high, a.low), ir_subtract(ir, ends.high, ends.low));
    const IrExpr *wraps =
        ir_less(ir, ir_multiply(ir, ir_abs(ir, b.low), ir_number(ir, 0.5)), ir_abs(ir, shortfall));
    s->may_jump = ir_or(ir, s->may_jump, wraps);
    return unless(ir, wraps, hull_of(ir, (const IrExpr *[]){ends.low, ends.high}, 2));
}

static Interval of_operation(Switches *s, Operation op, const Interval *parts) {
    Ir *ir = s->l->ir;
    const Interval a = parts[0];
    const Interval b = parts[operations[op].arity > 1];
    const IrExpr *zero = ir_number(ir, 0);
    if (operations[op].trend != TREND_UNKNOWN) {
        const bool rises = operations[op].trend == TREND_RISING;
        return (Interval){ir_unary(ir, op, rises ? a.low : a.high), ir_unary(ir, op, rises ? a.high : a.low)};
    }
    switch (op) {
    case OP_SIN:
    case OP_COS: return of_wave(ir, op, a);
    case OP_REMAINDER: return of_remainder(s, a, b);
    case OP_DIVIDE:
        return unless(ir, ir_and(ir, ir_less(ir, b.low, zero), ir_less(ir, zero, b.high)),
                      at_corners(ir, op, a, b));
    // If the condition may change, that is a jump already.
    case OP_SELECT:
        return (Interval){ir_select(ir, a.low, b.low, parts[2].low),
                          ir_select(ir, a.low, b.high, parts[2].high)};
    case OP_EQUAL:
        return (Interval){
            ir_and(ir, ir_equal(ir, a.low, b.high), ir_equal(ir, a.high, b.low)),
            ir_and(ir, ir_binary(ir, OP_AT_MOST, a.low, b.high), ir_binary(ir, OP_AT_MOST, b.low, a.high))};
    default: return at_corners(ir, op, a, b);
    }
}

static bool find_interval(Switches *s, const Term *term, Interval *interval) {
    Ir *ir = s->l->ir;
    if (term->kind == TERM_SLOT && term->slot == COURANT_SLOT_TIME) {
        *interval = (Interval){ir_slot(ir, COURANT_SLOT_ARGUMENT), ir_slot(ir, COURANT_SLOT_ARGUMENT + 1)};
        return true;
    }
    // A var without an equation stands still during a step.
    const bool is_still = term->kind == TERM_QUANTITY && !term->place.is_placed && !term->quantity->rate;
    if (term_is_constant(term) || is_still) {
        interval->low = interval->high = lower_number(s->l, term);
        return true;
    }
    Interval parts[MAX_ARITY] = {0};
    for (int i = 0; term->kind == TERM_OPERATION && i < term->arity; i++) {
        const Interval *part = table_get(&s->intervals, &term->arguments[i]->id, sizeof term->id);
        if (!part)
            return false;
        parts[i] = *part;
    }
    if (term->kind == TERM_OPERATION)
        *interval = of_operation(s, term->op, parts);
    return term->kind == TERM_OPERATION;
}

static void visit(void *context, const Term *term) {
    Switches *s = context;
    Interval interval;
    if (!find_interval(s, term, &interval))
        return;
    table_put(s->l->arena, &s->intervals, &term->id, sizeof term->id,
              arena_copy(s->l->arena, &interval, sizeof interval));
    const bool jumps = term->kind == TERM_OPERATION &&
                       (operation_gives_truth(term->op) || (term->op >= OP_FLOOR && term->op <= OP_ROUND));
    if (jumps && (term->traits & READS_TIME))
        s->may_jump = ir_or(s->l->ir, s->may_jump, ir_less(s->l->ir, interval.low, interval.high));
}

bool lower_switches(Lowering *l) {
    Switches s = {.l = l, .may_jump = ir_truth(l->ir, false)};
    model_walk_equations(l->model, visit, &s);
    emit_set(l, COURANT_SLOT_RESULT, s.may_jump);
    return !ir_is_number(s.may_jump, 0);
}
