#include <math.h>

#include "compiler/model/checker.h"

Value new_value(Checker *c, Shape shape) {
    const Value value = {.kind = VALUE_NUMBERS,
                         .shape = shape,
                         .terms = NEW_ARRAY(c->arena, const Term *, shape.rows *shape.columns)};
    const Term *zero = term_number(c->terms, 0);
    for (int i = 0; i < size_of(value); i++)
        value.terms[i] = zero;
    return value;
}

Value scalar(Checker *c, const Term *term) {
    if (!term)
        return FAILED;
    const Term **terms = NEW(c->arena, const Term *);
    *terms = term;
    return (Value){.kind = VALUE_NUMBERS, .shape = {0, 1, 1}, .terms = terms};
}

// Of a vector, its component.
Value row_of(Value matrix, int row) {
    return (Value){.kind = VALUE_NUMBERS,
                   .shape = {matrix.shape.rank - 1, matrix.shape.columns, 1},
                   .terms = entry_of(matrix, row, 0),
                   .is_assignable = matrix.is_assignable};
}

bool same_shape(Value a, Value b) {
    return a.shape.rank == b.shape.rank && a.shape.rows == b.shape.rows && a.shape.columns == b.shape.columns;
}

unsigned traits_of(Value value) {
    unsigned traits = 0;
    for (int i = 0; i < size_of(value); i++)
        traits |= value.terms[i]->traits;
    return traits;
}

Place place_of(Value value) {
    Place place = {0};
    for (int i = 0; i < size_of(value); i++)
        place = place_join(place, value.terms[i]->place);
    return place;
}

Value stack(Checker *c, ValueList parts, Span span) {
    if (!parts.count)
        return error_at(c, span, "a vector needs at least one component");
    const Value first = parts.items[0];
    EACH (part, parts) {
        if (failed(need_numbers(c, *part, span, "a component")))
            return FAILED;
        if (!same_shape(first, *part))
            return error_at(c, span, "the parts of a list must have one shape, but here are %s and %s",
                            describe(c, first), describe(c, *part));
    }
    if (first.shape.rank == 2)
        return error_at(c, span,
                        "a list of matrices is not a value: there are only numbers, vectors and matrices");
    if (!need_room(c, (double)parts.count * first.shape.rows, span))
        return FAILED;
    const Value whole = new_value(c, (Shape){first.shape.rank + 1, parts.count, first.shape.rows});
    for (int row = 0; row < parts.count; row++)
        for (int column = 0; column < first.shape.rows; column++)
            *entry_of(whole, row, column) = parts.items[row].terms[column];
    return whole;
}

Value need_numbers(Checker *c, Value value, Span span, const char *what) {
    if (value.kind == VALUE_FUNCTION)
        return error_at(c, span, "'%s' is a function; call it, as in %s(...)", value.function->name.text,
                        value.function->name.text);
    if (value.kind == VALUE_SET)
        return error_at(c, span, "%s cannot be a set; that belongs after 'in' or 'on', or in count(...)",
                        what);
    if (value.kind == VALUE_ELEMENT)
        return error_at(c, span, "%s cannot be an element; name what to read from it, as in e.index", what);
    return value.kind == VALUE_TEXT ? error_at(c, span, "%s cannot be a string", what) : value;
}

const Term *need_scalar(Checker *c, Value value, Span span, const char *what) {
    if (failed(need_numbers(c, value, span, what)))
        return NULL;
    if (!value.shape.rank)
        return value.terms[0];
    error_at(c, span, "%s must be a number, but this is %s", what, describe(c, value));
    return NULL;
}

const Term *need_placeless(Checker *c, Value value, Span span, const char *what) {
    const Term *term = need_scalar(c, value, span, what);
    if (!term || !term->place.is_placed)
        return term;
    error_at(c, span,
             "%s must be one number, but this has a value at every point; reduce it with max, min, mean or "
             "integral, or sample it at a point",
             what);
    return NULL;
}

const Term *need_constant(Checker *c, Value value, Span span, const char *what) {
    const Term *term = need_scalar(c, value, span, what);
    if (!term)
        return NULL;
    if (!term_is_constant(term)) {
        error_at(c, span, "%s must be a constant: it may use only numbers and params", what);
        return NULL;
    }
    if (isnan(term->value)) {
        error_at(c, span, "%s is not a number (NaN)", what);
        return NULL;
    }
    if (term->kind == TERM_OPERATION)
        assume_that(c->model, term_binary(c->terms, OP_EQUAL, term, term), span,
                    "this is not a number (NaN)");
    return term;
}

// 0.3/0.1 is meant to be 3.
static const double WHOLE_TOLERANCE = 1e-12;

bool need_count(Checker *c, Value value, Span span, const char *what, int least, int most) {
    const Term *term = need_constant(c, value, span, what);
    if (!term)
        return false;
    const double whole = round(term->value);
    if (!(fabs(term->value - whole) <= WHOLE_TOLERANCE * fabs(whole) && whole >= least && whole <= most)) {
        error_at(c, span, "%s must be a whole number from %d to %d, but is %.15g", what, least, most,
                 term->value);
        return false;
    }
    return true;
}

bool need_whole(Checker *c, Value value, Span span, const char *what, int least, int most, int *number) {
    if (!need_count(c, value, span, what, least, most))
        return false;
    assume_value(c->model, value.terms[0], span, what);
    *number = (int)round(value.terms[0]->value);
    return true;
}

const Term *rounded_count(Checker *c, const Term *count, Span span) {
    Terms *terms = c->terms;
    const Term *whole = term_unary(terms, OP_ROUND, count);
    if (!(count->traits & READS_PARAM))
        return whole;
    const Term *miss = term_unary(terms, OP_ABS, term_minus(terms, count, whole));
    const Term *slack = term_number(terms, fmax(1e-9, 2 * fabs(miss->value)));
    assume_that(c->model, term_binary(terms, OP_AT_MOST, miss, slack), span, "this is not a whole number");
    return whole;
}

bool need_no_chance(Checker *c, Value value, Span span, const char *what) {
    if (traits_of(value) & HAS_DRAW)
        error_at(
            c, span,
            "%s cannot draw random numbers; keep them in a field or a var, or in an equation use noise()",
            what);
    else if (traits_of(value) & HAS_NOISE)
        error_at(c, span, "noise() has a meaning only in an equation, not in %s", what);
    return !(traits_of(value) & (HAS_DRAW | HAS_NOISE));
}

const char *component_name(Checker *c, const char *name, Shape shape, int index, bool for_file) {
    if (shape.rank == 2)
        return arena_format(c->arena, for_file ? "%s_%d_%d" : "%s[%d, %d]", name, index / shape.columns,
                            index % shape.columns);
    if (shape.rank == 1 && shape.rows == c->grid->axis_count)
        return arena_format(c->arena, "%s%c%s", name, for_file ? '_' : '.', c->grid->axes[index].name);
    return shape.rank ? arena_format(c->arena, for_file ? "%s_%d" : "%s[%d]", name, index) : name;
}
