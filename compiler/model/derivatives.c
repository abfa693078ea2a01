// Derivatives along an axis, with warnings of those that will not be what was meant.
#include <math.h>

#include "compiler/model/builtins.h"

enum { HIGHEST_DERIVATIVE = 16, JUMP_SEARCH_DEPTH = 6, RAMP_SEARCH_DEPTH = 10 };

// Whether the term is a flux like k*grad(u) whose k jumps.
static bool has_jumping_coefficient(const Term *term, int depth) {
    term = term_unwrap(term);
    if (term->kind != TERM_OPERATION || term->op > OP_NEGATE || !(term->traits & HAS_JUMP) ||
        depth > JUMP_SEARCH_DEPTH)
        return false;
    for (int i = 0; i < term->arity; i++) {
        const unsigned own = term->arguments[i]->traits;
        const bool is_factor = term->op == OP_MULTIPLY && (term->arguments[!i]->traits & HAS_DERIVATIVE);
        if ((is_factor && (own & HAS_JUMP) && !(own & HAS_DERIVATIVE)) ||
            has_jumping_coefficient(term->arguments[i], depth + 1))
            return true;
    }
    return false;
}

static double ramp_of(const Term *term, int axis, int depth);

static double ramp_of_operation(const Term *term, int axis, int depth) {
    if (term->op == OP_SIN || term->op == OP_COS)
        return 0;
    double parts[MAX_ARITY] = {0};
    bool repeats = true;
    for (int i = 0; i < term->arity; i++) {
        parts[i] = ramp_of(term->arguments[i], axis, depth + 1);
        repeats &= parts[i] == 0;
    }
    if (term->op == OP_ADD || term->op == OP_SUBTRACT || term->op == OP_NEGATE)
        return operation_fold(term->op, parts);
    if (term->op == OP_MULTIPLY && term_is_constant(term->arguments[0]))
        return term->arguments[0]->value * parts[1];
    if ((term->op == OP_MULTIPLY || term->op == OP_DIVIDE) && term_is_constant(term->arguments[1]))
        return operation_fold(term->op, (double[MAX_ARITY]){parts[0], term->arguments[1]->value});
    return repeats ? 0 : NAN;
}

// The k of a term that is k times the coordinate plus something that repeats; NaN if it may be anything else.
static double ramp_of(const Term *term, int axis, int depth) {
    term = term_unwrap(term);
    if (!term->place.is_placed)
        return 0;
    if (term->kind == TERM_COORDINATE)
        return term->axis == axis && !term->is_straight;
    if (depth > RAMP_SEARCH_DEPTH)
        return NAN;
    if (term->kind == TERM_OPERATION)
        return ramp_of_operation(term, axis, depth);
    return term->kind == TERM_QUANTITY || term->kind == TERM_DERIVATIVE ? 0 : NAN;
}

static void warn_of_ramp(Checker *c, const Term *of, int axis) {
    const Axis *along = &c->grid->axes[axis];
    if (along->periodic && !c->terms->in_library && fabs(ramp_of(of, axis, 0)) > 0)
        warn_at(c, c->terms->span,
                "'%s' starts again at its periodic seam, so this derivative has a spike there; take the "
                "coordinate out of it, as in 1 + d%s(f) for d%s(%s + f)",
                along->name, along->name, along->name, along->name);
}

const Term *derivative_along(Checker *c, const Term *of, int axis, int count) {
    warn_of_ramp(c, of, axis);
    if (has_jumping_coefficient(of, 0))
        warn_at(c, c->terms->span,
                "the coefficient in this flux jumps with position, which costs an order of accuracy; write "
                "harmonic(k) in place of k");
    return term_is_number(of, 0) ? of : term_derivative(c->terms, of, axis, count);
}

Value differentiate(Checker *c, Value of, int axis, int count, Span span) {
    if (count > HIGHEST_DERIVATIVE)
        return error_at(c, span, "derivatives go up to order %d", HIGHEST_DERIVATIVE);
    const Value result = new_value(c, of.shape);
    for (int i = 0; i < size_of(of); i++)
        result.terms[i] = derivative_along(c, of.terms[i], axis, count);
    return result;
}

Value builtin_diff(Checker *c, const Call *call) {
    if (call->values[1].is_assignable)
        return diff_by_state(c, call);
    int count = 1;
    if (call->arguments[2] &&
        !need_whole(c, call->values[2], call->arguments[2]->span, "the order", 0, HIGHEST_DERIVATIVE, &count))
        return FAILED;
    const Value by = call->values[1];
    if (by.kind == VALUE_NUMBERS && by.terms[0]->kind == TERM_QUANTITY)
        return error_at(c, call->arguments[1]->span,
                        "a derivative is by an axis, a var or a field; declare '%s' with var or field",
                        span_text(c->arena, call->arguments[1]->span));
    const int axis = need_axis(c, by, call->arguments[1]->span);
    if (axis < 0)
        return FAILED;
    return count ? differentiate(c, call->values[0], axis, count, call->expr->span) : call->values[0];
}
