// Built-ins that read a field somewhere else: what sampling and the schemes in stdlib/ are made of.
#include <math.h>

#include "compiler/model/builtins.h"

enum { LONGEST_SHIFT = 1024, HIGHEST_ORDER = 8 };

// Applies `pattern` to each component, as its first argument.
static Value each_component(Checker *c, Value value, Term pattern) {
    const Value result = new_value(c, value.shape);
    for (int i = 0; i < size_of(value); i++) {
        pattern.arguments[0] = value.terms[i];
        result.terms[i] = term_make(c->terms, pattern);
    }
    return result;
}

Value builtin_shift(Checker *c, const Call *call) {
    const int axis = need_axis(c, call->values[1], call->arguments[1]->span);
    const Term *cells = need_constant(c, call->values[2], call->arguments[2]->span, "a shift");
    if (axis < 0 || !cells)
        return FAILED;
    assume_value(c->model, cells, call->arguments[2]->span, "a shift");
    const double halves = 2 * cells->value;
    if (halves != floor(halves) || fabs(cells->value) > LONGEST_SHIFT)
        return error_at(c, call->arguments[2]->span,
                        "a shift is a whole or half number of cells, up to %d, but this is %g; sample the "
                        "field for anything else",
                        LONGEST_SHIFT, cells->value);
    return each_component(c, call->values[0],
                          (Term){.kind = TERM_SHIFT, .axis = axis, .count = (int)halves, .arity = 1});
}

Value builtin_from_cells(Checker *c, const Call *call) {
    int order = 0;
    if (call->arguments[1] &&
        !need_whole(c, call->values[1], call->arguments[1]->span, "the order", 2, HIGHEST_ORDER, &order))
        return FAILED;
    if (order % 2)
        return error_at(c, call->arguments[1]->span, "the order must be even");
    return each_component(c, call->values[0], (Term){.kind = TERM_STORED, .count = order, .arity = 1});
}

// `numerical_flux(e for a in axes)` has one value for each axis; anything else has the same for all.
static bool flux_by_axis(Checker *c, const Expr *expr, Value *by_axis) {
    const int axes = c->grid->axis_count;
    if (expr->kind != EXPR_COMPREHENSION) {
        by_axis[0] = by_axis[1] = by_axis[2] = need_numbers(c, check_expr(c, expr), expr->span, "a flux");
        return !failed(by_axis[0]);
    }
    const Elements elements = check_comprehension(c, expr, false);
    if (elements.has_failed)
        return false;
    for (int axis = 0; axis < axes; axis++) {
        if (elements.values.count != axes || elements.conditions.items[axis] ||
            !same_shape(elements.values.items[0], elements.values.items[axis])) {
            error_at(c, expr->span, "this must give one flux for each axis, all of one shape");
            return false;
        }
        by_axis[axis] = elements.values.items[axis];
    }
    return true;
}

Value builtin_numerical_flux(Checker *c, const Call *call) {
    Value by_axis[COURANT_MAX_AXES] = {0};
    if (!flux_by_axis(c, call->arguments[0], by_axis))
        return FAILED;
    const Expr *like_expr = call->arguments[1];
    const Value like =
        like_expr ? need_numbers(c, check_expr(c, like_expr), like_expr->span, "a flux") : by_axis[0];
    if (failed(like))
        return FAILED;
    if (!same_shape(like, by_axis[0]))
        return error_at(c, call->expr->span, "%s cannot stand for %s", describe(c, by_axis[0]),
                        describe(c, like));
    const Value result = new_value(c, like.shape);
    for (int i = 0; i < size_of(like); i++) {
        Term flux = {.kind = TERM_FLUX, .arity = 1 + c->grid->axis_count, .arguments = {like.terms[i]}};
        for (int axis = 0; axis < c->grid->axis_count && !failed(by_axis[axis]); axis++)
            flux.arguments[1 + axis] = by_axis[axis].terms[i];
        result.terms[i] = term_make(c->terms, flux);
    }
    return result;
}

Value builtin_scale_factor(Checker *c, const Call *call) {
    const int axis = need_axis(c, call->values[0], call->arguments[0]->span);
    return axis < 0 ? FAILED : scalar(c, c->grid->axes[axis].scale);
}

// ---- Points ----

// A constant within rounding of an end is meant to be on it.
static const double END_TOLERANCE = 1e-12;

bool need_inside(Checker *c, const Term *coordinate, int index, Span span) {
    const Axis *axis = &c->grid->axes[index];
    if (!term_is_constant(coordinate))
        return true;
    Terms *terms = c->terms;
    const Term *slack =
        term_times(terms, term_number(terms, END_TOLERANCE), term_minus(terms, axis->max, axis->min));
    const Term *is_inside = term_binary(
        terms, OP_AND, term_binary(terms, OP_AT_MOST, term_minus(terms, axis->min, slack), coordinate),
        term_binary(terms, OP_AT_MOST, coordinate, term_plus(terms, axis->max, slack)));
    assume_that(c->model, is_inside, span, "this point is outside the grid");
    if (is_inside->value != 0)
        return true;
    error_at(c, span, "the point %s = %g is outside the grid, which runs from %g to %g", axis->name,
             coordinate->value, axis->min->value, axis->max->value);
    return false;
}

Value builtin_cells_from(Checker *c, const Call *call) {
    const int axis = need_axis(c, call->values[1], call->arguments[1]->span);
    const Term *from = need_scalar(c, call->values[0], call->arguments[0]->span, "a coordinate");
    if (axis < 0 || !from || !need_inside(c, from, axis, call->arguments[0]->span))
        return FAILED;
    return each_component(c, call->values[0], (Term){.kind = TERM_CELLS_FROM, .axis = axis, .arity = 1});
}

static Value sample_at(Checker *c, Value field, Value point, Interpolation interpolation, Span span) {
    const int axes = c->grid->axis_count;
    if (failed(field) || failed(need_numbers(c, point, span, "a point")))
        return FAILED;
    if (size_of(point) != axes || point.shape.rank == 2)
        return error_at(c, span,
                        "a point of this grid has %d coordinate%s, but this is %s; to multiply, write '*'",
                        axes, axes == 1 ? "" : "s", describe(c, point));
    Term pattern = {.kind = TERM_SAMPLE, .interpolation = interpolation, .arity = 1 + axes};
    for (int axis = 0; axis < axes; axis++) {
        if (!need_inside(c, point.terms[axis], axis, span))
            return FAILED;
        pattern.arguments[1 + axis] = point.terms[axis];
    }
    return each_component(c, field, pattern);
}

Value sample_call(Checker *c, Value field, const Expr *call) {
    ValueList coordinates = {0};
    EACH (argument, call->arguments) {
        if (argument->name.text)
            return error_at(c, argument->name.span,
                            "'%s' is sampled at a point, whose coordinates have no names: write them in the "
                            "order of the axes",
                            call->name.text);
        PUSH(c->arena, coordinates, check_expr(c, argument->value));
    }
    if (!coordinates.count)
        return error_at(c, call->span,
                        "'%s' is not a function; leave out the brackets, or put a point in them",
                        call->name.text);
    const Value point = coordinates.count == 1 ? coordinates.items[0] : stack(c, coordinates, call->span);
    return sample_at(c, field, point, INTERPOLATE_TO_ORDER, call->span);
}

Value builtin_sample(Checker *c, const Call *call) {
    static const char *const words[] = {"linear", "cubic", NULL};
    const Value field =
        need_numbers(c, check_expr(c, call->arguments[0]), call->arguments[0]->span, "what is sampled");
    const Value point = check_expr(c, call->arguments[1]);
    const Expr *word = call->arguments[2];
    const char *text = word && word->kind == EXPR_NAME ? word->name.text : NULL;
    const int choice = find_word(text, words);
    if (word && choice < 0)
        return error_at(c, word->span, "unknown kind of interpolation%s", suggest_word(c, text, words));
    return sample_at(c, field, point, (Interpolation)(INTERPOLATE_LINEAR + choice), call->arguments[1]->span);
}
