// `expect`: one sweep finds the worst point of a claim, and what both sides are there.
#include <math.h>

#include "compiler/lower/lowering.h"

static const IrExpr *is_surely(Lowering *l, Table *known, const Term *claim, bool wanted, At at);

static const IrExpr *find_surety(Lowering *l, Table *known, const Term *term, bool wanted, At at) {
    Ir *ir = l->ir;
    const Operation op = term->kind == TERM_OPERATION ? term->op : OPERATION_COUNT;
    if (op == OP_NOT)
        return is_surely(l, known, term->arguments[0], !wanted, at);
    if (op == OP_AND || op == OP_OR) {
        const IrExpr *first = is_surely(l, known, term->arguments[0], wanted, at);
        return ir_binary(ir, (op == OP_AND) == wanted ? OP_AND : OP_OR, first,
                         is_surely(l, known, term->arguments[1], wanted, at));
    }
    const IrExpr *truth = ir_convert(ir, lower_term(l, term, at), IR_BOOL);
    const IrExpr *sure = wanted ? truth : ir_not(ir, truth);
    const bool compares = op >= OP_LESS && op <= OP_EQUAL;
    for (int i = 0; i < (compares ? 2 : 1); i++) {
        const IrExpr *operand = lower_term(l, compares ? term->arguments[i] : term, at);
        sure = ir_and(ir, sure, ir_equal(ir, operand, operand));
    }
    return sure;
}

// Whether a truth value is surely `wanted`. A comparison with NaN is neither true nor false here.
static const IrExpr *is_surely(Lowering *l, Table *known, const Term *claim, bool wanted, At at) {
    const Term *term = term_unwrap(claim);
    const int key[] = {term->id, wanted};
    const IrExpr *sure = table_get(known, key, sizeof key);
    if (!sure) {
        sure = find_surety(l, known, term, wanted, at);
        table_put(l->arena, known, key, sizeof key, sure);
    }
    return sure;
}

typedef struct Verdict {
    const IrExpr *holds, *left, *right, *gap, *tolerance;
} Verdict;

static const IrExpr *compare(Ir *ir, Operator op, const Verdict *v) {
    switch (op) {
    case OPERATOR_LESS: return ir_less(ir, v->left, v->right);
    case OPERATOR_GREATER: return ir_less(ir, v->right, v->left);
    case OPERATOR_AT_MOST: return ir_binary(ir, OP_AT_MOST, v->left, v->right);
    case OPERATOR_AT_LEAST: return ir_binary(ir, OP_AT_MOST, v->right, v->left);
    case OPERATOR_UNEQUAL: return ir_or(ir, ir_less(ir, v->left, v->right), ir_less(ir, v->right, v->left));
    default:
        return ir_or(ir, ir_equal(ir, v->left, v->right), ir_binary(ir, OP_AT_MOST, v->gap, v->tolerance));
    }
}

static Verdict judge(Lowering *l, const Claim *claim, At at) {
    Ir *ir = l->ir;
    const IrExpr *zero = ir_number(ir, 0);
    if (!claim->right)
        return (Verdict){is_surely(l, &(Table){0}, claim->left, true, at), zero, zero, zero, zero};
    Verdict v = {.left = lower_term(l, claim->left, at)};
    v.right = lower_term(l, claim->right, at);
    v.tolerance = claim->tolerance ? lower_term(l, claim->tolerance, at) : zero;
    v.gap = ir_abs(ir, ir_subtract(ir, v.left, v.right));
    v.holds = compare(ir, claim->op, &v);
    return v;
}

static const IrExpr *witness(Lowering *l, IrSweep *sweep, const IrExpr *value) {
    return value->varies ? ir_slot(l->ir, add_reduction(l, sweep, COURANT_REDUCE_WITNESS, value)) : value;
}

// Turns the verdict at each point into that at the worst, and says where that is.
static void find_worst(Lowering *l, Verdict *v, At at, Message *whereabouts) {
    Ir *ir = l->ir;
    const IrExpr *fails = unless_excluded(l, at, ir_not(ir, v->holds), ir_truth(ir, false));
    const IrExpr *badness = ir_select(ir, is_finite(l, v->gap), v->gap, ir_number(ir, INFINITY));
    IrSweep sweep = {.extent = own_extent(l, stagger_at(&at))};
    const IrExpr *failures = ir_slot(ir, add_reduction(l, &sweep, COURANT_REDUCE_SUM, fails));
    add_reduction(l, &sweep, COURANT_REDUCE_MAX, ir_select(ir, fails, badness, ir_number(ir, -1)));
    v->holds = ir_equal(ir, failures, ir_number(ir, 0));
    v->left = witness(l, &sweep, v->left);
    v->right = witness(l, &sweep, v->right);
    v->gap = ir_abs(ir, ir_subtract(ir, v->left, v->right));
    v->tolerance = witness(l, &sweep, v->tolerance);
    if (at.set)
        say(l, whereabouts,
            arena_format(l->arena, " on the %s, at index ", l->model->sets.items[at.set].name),
            witness(l, &sweep, ir_index(ir, 0)));
    for (int axis = 0; !at.set && axis < l->grid->axis_count; axis++)
        say(l, whereabouts, arena_format(l->arena, "%s %s = ", axis ? "," : " at", l->grid->axes[axis].name),
            witness(l, &sweep, coordinate_at(l, axis, &at, true)));
    say(l, whereabouts, " (failing points: ", failures);
    say(l, whereabouts, ")", NULL);
    emit_sweep(l, sweep);
}

static void lower_claim(Lowering *l, const Claim *claim) {
    Place place = claim->right ? place_join(claim->left->place, claim->right->place) : claim->left->place;
    if (claim->tolerance)
        place.is_placed |= claim->tolerance->place.is_placed;
    const At at = place.is_placed ? at_points(l, place.stagger) : at_nowhere(l);
    Verdict v = judge(l, claim, at);
    Message message = {0};
    say(l, &message, arena_format(l->arena, "expectation failed%s", claim->label), NULL);
    if (place.is_placed)
        find_worst(l, &v, at, &message);
    if (claim->right) {
        say(l, &message, ": the left side is ", v.left);
        say(l, &message, " and the right side is ", v.right);
    }
    if (claim->op == OPERATOR_EQUAL)
        say(l, &message, "; they differ by ", v.gap);
    if (claim->tolerance)
        say(l, &message, ", more than ", v.tolerance);
    emit_report_if(l, ir_not(l->ir, v.holds), COURANT_REPORT_EXPECTATION, claim->span, &message);
}

void lower_expect(Lowering *l, const Action *action) {
    EACH (claim, action->claims)
        lower_claim(l, claim);
}
