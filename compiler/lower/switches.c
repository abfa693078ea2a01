// What the runtime asks so as not to step over anything: what may happen during a span of time, and how near
// a condition is to changing.
#include <math.h>

#include "compiler/lower/intervals.h"

// ---- Jumps and corners ----

typedef struct Switches {
    Intervals intervals;
    const IrExpr *may_switch;
} Switches;

static void note_switch(void *context, const Term *term) {
    Switches *s = context;
    Ir *ir = s->intervals.l->ir;
    Interval parts[MAX_ARITY] = {0};
    if (intervals_of_parts(&s->intervals, term, parts))
        s->may_switch = ir_or(ir, s->may_switch, interval_may_break(ir, term->op, parts));
}

static void walk_conditions(Lowering *l, bool changes_state, Switches *switches) {
    Table seen = {0};
    EACH (trigger, l->model->triggers)
        if (trigger->kind == COURANT_WHEN && trigger->changes_state == changes_state)
            term_walk(l->arena, &seen, trigger->value, note_switch, switches);
}

bool lower_switches(Lowering *l) {
    Ir *ir = l->ir;
    Switches acting = {intervals_between_arguments(l, at_nowhere(l)), ir_truth(ir, false)};
    Switches looking = acting;
    acting.may_switch = may_pulse_at_points(l);
    model_walk_equations(l->model, note_switch, &acting);
    walk_conditions(l, true, &acting);
    walk_conditions(l, false, &looking);
    emit_set(l, COURANT_SLOT_RESULT, ir_or(ir, acting.may_switch, looking.may_switch));
    emit_set(l, COURANT_SLOT_DETAIL, ir_not(ir, acting.may_switch));
    return !ir_is_number(acting.may_switch, 0) || !ir_is_number(looking.may_switch, 0);
}

// ---- Smooth pulses and waves ----

typedef struct Forcing {
    Intervals intervals;
    const IrExpr *swing, *phase;
} Forcing;

static const IrExpr *wider(Ir *ir, const IrExpr *width, Interval interval) {
    const IrExpr *own = ir_subtract(ir, interval.high, interval.low);
    return ir_select(ir, ir_less(ir, width, own), own, width); // so that a NaN says nothing
}

// These functions are flat but for a narrow range of their argument, so from outside it nothing shows that
// they are about to move. Each is measured by a relative of its own that stays within about 0 to 1.
static void note_forcing(void *context, const Term *term) {
    Forcing *f = context;
    Ir *ir = f->intervals.l->ir;
    Interval parts[MAX_ARITY] = {0};
    if (!intervals_of_parts(&f->intervals, term, parts))
        return;
    if (term->op == OP_SIN || term->op == OP_COS)
        f->phase = wider(ir, f->phase, parts[0]);
    if (term->op == OP_TANH || term->op == OP_ERF || term->op == OP_ERFC || term->op == OP_COSH)
        f->swing = wider(ir, f->swing, interval_apply(ir, OP_TANH, parts));
    if (term->op == OP_EXP) {
        const Interval exponent = interval_apply(ir, OP_MIN, (Interval[]){parts[0], interval_exactly(ir, 0)});
        f->swing = wider(ir, f->swing, interval_apply(ir, OP_EXP, &exponent));
    }
}

bool lower_forcing(Lowering *l) {
    const IrExpr *zero = ir_number(l->ir, 0);
    Forcing f = {.intervals = intervals_between_arguments(l, at_nowhere(l)), .swing = zero, .phase = zero};
    f.intervals.centres_coordinates = true;
    model_walk_equations(l->model, note_forcing, &f);
    emit_set(l, COURANT_SLOT_RESULT, f.swing);
    emit_set(l, COURANT_SLOT_DETAIL, f.phase);
    return !ir_is_number(f.swing, 0) || !ir_is_number(f.phase, 0);
}

// ---- Conditions ----

// Positive where the condition is true, and continuous wherever the sides of its comparisons are. Parts that
// are nested deeper than `depth` count as mere truth values, which keeps shared terms from multiplying.
static const IrExpr *margin_of(Lowering *l, const Term *condition, int depth) {
    Ir *ir = l->ir;
    const Term *term = term_unwrap(condition);
    const Term *const *parts = term->arguments;
    const Operation op = term->kind == TERM_OPERATION && depth > 0 ? term->op : OPERATION_COUNT;
    switch (op) {
    case OP_LESS:
    case OP_AT_MOST: return ir_subtract(ir, lower_number(l, parts[1]), lower_number(l, parts[0]));
    case OP_NOT: return ir_unary(ir, OP_NEGATE, margin_of(l, parts[0], depth - 1));
    case OP_AND:
    case OP_OR: {
        const IrExpr *first = margin_of(l, parts[0], depth - 1);
        return ir_binary(ir, op == OP_AND ? OP_MIN : OP_MAX, first, margin_of(l, parts[1], depth - 1));
    }
    default:
        return ir_select(ir, ir_convert(ir, lower_number(l, term), IR_BOOL), ir_number(ir, INFINITY),
                         ir_number(ir, -INFINITY));
    }
}

void lower_margin(Lowering *l, const Term *condition) {
    enum { DEEPEST_PART = 8 };
    emit_set(l, COURANT_SLOT_DETAIL, margin_of(l, condition, DEEPEST_PART));
}
