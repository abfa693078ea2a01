// The operators, on numbers, vectors and matrices.
#include "compiler/model/builtins.h"

Value map_unary(Checker *c, Operation op, Value value) {
    const Value result = new_value(c, value.shape);
    for (int i = 0; i < size_of(value); i++)
        result.terms[i] = term_unary(c->terms, op, value.terms[i]);
    return result;
}

// A number on either side goes with every component of the other.
static Value map_binary(Checker *c, Operation op, Value a, Value b) {
    const Value result = new_value(c, a.shape.rank ? a.shape : b.shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] =
            term_binary(c->terms, op, a.terms[a.shape.rank ? i : 0], b.terms[b.shape.rank ? i : 0]);
    return result;
}

Value apply_function(Checker *c, Operation op, Value a, Value b, Span span) {
    if (failed(a) || failed(b))
        return FAILED;
    if (a.shape.rank == 2 || b.shape.rank == 2 || (a.shape.rank && b.shape.rank && !same_shape(a, b)))
        return error_at(c, span, "'%s' cannot take %s and %s", operations[op].name, describe(c, a),
                        describe(c, b));
    return map_binary(c, op, a, b);
}

static Value add(Checker *c, Operation op, Value a, Value b, Span span) {
    if (same_shape(a, b))
        return map_binary(c, op, a, b);
    const char *mend = "";
    if (!a.shape.rank || !b.shape.rank)
        mend = a.shape.rank + b.shape.rank == 2 ? "; multiply the number by identity(n)"
                                                : "; write the number as a vector, or take one component";
    return error_at(c, span, "cannot %s %s and %s%s", op == OP_ADD ? "add" : "subtract", describe(c, a),
                    describe(c, b), mend);
}

static Value matrix_product(Checker *c, Value a, Value b, Span span) {
    const Shape left = a.shape.rank == 1 ? matrix_shape(1, a.shape.rows) : a.shape;
    if (left.columns != b.shape.rows)
        return error_at(c, span, "cannot multiply %s by %s", describe(c, a), describe(c, b));
    if (!need_room(c, (double)size_of(a) * b.shape.columns, span))
        return FAILED;
    const bool is_matrix = a.shape.rank == 2 && b.shape.rank == 2;
    const Value result = new_value(c, is_matrix ? matrix_shape(left.rows, b.shape.columns)
                                                : vector_shape(left.rows * b.shape.columns));
    for (int i = 0; i < size_of(result); i++) {
        const int row = i / b.shape.columns;
        for (int k = 0; k < left.columns; k++) {
            const Term *product =
                term_times(c->terms, a.terms[(row * left.columns) + k], *entry_of(b, k, i % b.shape.columns));
            result.terms[i] = term_plus(c->terms, result.terms[i], product);
        }
    }
    return result;
}

static Value multiply(Checker *c, Value a, Value b, Span span) {
    if (a.shape.rank == 1 && b.shape.rank == 1)
        return error_at(c, span,
                        "'*' does not say how to multiply two vectors; use dot, cross, outer or hadamard");
    if (a.shape.rank && b.shape.rank)
        return matrix_product(c, a, b, span);
    // A scaled gradient is still formed on faces, as in dot(k*grad(u), grad(u)).
    Value result = map_binary(c, OP_MULTIPLY, a, b);
    result.is_gradient = a.is_gradient || b.is_gradient;
    return result;
}

// Floored: the result has the sign of the divisor.
static const Term *modulo(Terms *terms, const Term *a, const Term *b) {
    const Term *remainder = term_binary(terms, OP_REMAINDER, a, b);
    const Term *zero = term_number(terms, 0);
    const Term *has_wrong_sign =
        term_select(terms, term_binary(terms, OP_LESS, b, zero), term_binary(terms, OP_LESS, zero, remainder),
                    term_binary(terms, OP_LESS, remainder, zero));
    return term_select(terms, has_wrong_sign, term_binary(terms, OP_ADD, remainder, b), remainder);
}

const Term *comparison(Checker *c, Operator op, const Term *left, const Term *right) {
    switch (op) {
    case OPERATOR_LESS: return term_binary(c->terms, OP_LESS, left, right);
    case OPERATOR_AT_MOST: return term_binary(c->terms, OP_AT_MOST, left, right);
    case OPERATOR_GREATER: return comparison(c, OPERATOR_LESS, right, left);
    case OPERATOR_AT_LEAST: return comparison(c, OPERATOR_AT_MOST, right, left);
    default: return term_binary(c->terms, OP_EQUAL, left, right);
    }
}

static const char *plain_text(Checker *c, const Text *text) {
    const char *whole = "";
    assume_text(c->model, text);
    EACH (piece, *text) {
        if (piece->number)
            return NULL;
        whole = arena_format(c->arena, "%s%s", whole, piece->literal);
    }
    return whole;
}

static const Term *equality(Checker *c, Value a, Value b, Span span) {
    if (a.kind == VALUE_FUNCTION && b.kind == VALUE_FUNCTION)
        return comparison(c, OPERATOR_EQUAL, term_number(c->terms, a.function == b.function),
                          term_number(c->terms, 1));
    if (a.kind == VALUE_TEXT && b.kind == VALUE_TEXT && plain_text(c, a.text) && plain_text(c, b.text)) {
        const int found = find_word(plain_text(c, a.text), (const char *[]){plain_text(c, b.text), NULL});
        return comparison(c, OPERATOR_EQUAL, term_number(c->terms, found), term_number(c->terms, 0));
    }
    if (a.kind != VALUE_NUMBERS || b.kind != VALUE_NUMBERS || !same_shape(a, b)) {
        error_at(c, span, "cannot compare %s with %s", describe(c, a), describe(c, b));
        return NULL;
    }
    const Term *all = comparison(c, OPERATOR_EQUAL, a.terms[0], b.terms[0]);
    for (int i = 1; i < size_of(a); i++)
        all = term_binary(c->terms, OP_AND, all, comparison(c, OPERATOR_EQUAL, a.terms[i], b.terms[i]));
    return all;
}

static Value wrap_components(Checker *c, Value vector, const Term *period) {
    const Value result = new_value(c, vector.shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] = modulo(c->terms, vector.terms[i], period);
    return result;
}

static Value on_numbers(Checker *c, Operator op, Value left, Value right, Span span) {
    if (op == OPERATOR_MODULO && left.shape.rank < 2 && !right.shape.rank)
        return wrap_components(c, left, right.terms[0]);
    if (left.shape.rank || right.shape.rank)
        return error_at(c, span, "this operator takes numbers, not %s; %s",
                        describe(c, left.shape.rank ? left : right),
                        op == OPERATOR_POWER ? "use dot, hadamard or norm" : "take a component or the norm");
    const Term *a = left.terms[0];
    const Term *b = right.terms[0];
    switch (op) {
    case OPERATOR_POWER: return scalar(c, term_binary(c->terms, OP_POWER, a, b));
    case OPERATOR_AND: return scalar(c, term_binary(c->terms, OP_AND, a, b));
    case OPERATOR_OR: return scalar(c, term_binary(c->terms, OP_OR, a, b));
    default: return scalar(c, comparison(c, op, a, b));
    }
}

Value arithmetic(Checker *c, Operator op, Value left, Value right, Span span) {
    if (failed(left) || failed(right))
        return FAILED;
    if (op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL) {
        const Term *equal = equality(c, left, right, span);
        return scalar(c, equal && op == OPERATOR_UNEQUAL ? term_unary(c->terms, OP_NOT, equal) : equal);
    }
    if (failed(need_numbers(c, left, span, "an operand")) ||
        failed(need_numbers(c, right, span, "an operand")))
        return FAILED;
    switch (op) {
    case OPERATOR_ADD: return add(c, OP_ADD, left, right, span);
    case OPERATOR_SUBTRACT: return add(c, OP_SUBTRACT, left, right, span);
    case OPERATOR_MULTIPLY: return multiply(c, left, right, span);
    case OPERATOR_DIVIDE:
        if (right.shape.rank)
            return error_at(c, span, "cannot divide by %s%s", describe(c, right),
                            right.shape.rank == 2 ? "; multiply by its inverse" : "");
        return map_binary(c, OP_DIVIDE, left, right);
    default: return on_numbers(c, op, left, right, span);
    }
}

Value choose(Checker *c, const Term *condition, Value then, Value otherwise, Span span) {
    if (failed(then) || failed(otherwise))
        return FAILED;
    if (then.kind != otherwise.kind || !same_shape(then, otherwise))
        return error_at(c, span, "the two branches must have one shape, but here are %s and %s",
                        describe(c, then), describe(c, otherwise));
    if (then.kind != VALUE_NUMBERS) {
        if (!term_is_constant(condition))
            return error_at(c, span, "a choice of %s may depend only on params; use an 'if' statement",
                            describe(c, then));
        assume_truth(c->model, condition, span, "this choice");
        return condition->value != 0 ? then : otherwise;
    }
    const Value result = new_value(c, then.shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] = term_select(c->terms, condition, then.terms[i], otherwise.terms[i]);
    return result;
}
