// Built-in functions of vectors and matrices.
#include "compiler/model/builtins.h"

// Determinants are written out by cofactors, in factorial time.
enum { LARGEST_INVERTED = 6, LARGEST_IDENTITY = 256 };

static Value refuse(Checker *c, const Call *call, const char *wanted) {
    const char *second =
        call->arguments[1] ? arena_format(c->arena, " and %s", describe(c, call->values[1])) : "";
    return error_at(c, call->expr->span, "'%s' takes %s, not %s%s", call->builtin->name, wanted,
                    describe(c, call->values[0]), second);
}

static bool is_square(Value value) {
    return value.shape.rank == 2 && value.shape.rows == value.shape.columns;
}

// Each term of a product of gradients is formed where its differences are compact, half a cell along its
// axis, and then averaged: centred differences would leave a checkerboard without energy.
static const Term *formed_between(Checker *c, const Term *product, int axis) {
    if (!product->place.is_anchored || (product->place.reads_staggered && !product->place.is_nodal))
        return product;
    const CourantStagger stagger = product->place.stagger ^ axis_bit(axis);
    return term_make(c->terms,
                     (Term){.kind = TERM_STORED, .stagger = stagger, .arity = 1, .arguments = {product}});
}

const Term *inner_product(Checker *c, Value a, Value b) {
    const Term *sum = term_number(c->terms, 0);
    for (int i = 0; i < size_of(a); i++) {
        const Term *product = term_times(c->terms, a.terms[i], b.terms[i]);
        if (a.is_gradient && b.is_gradient)
            product = formed_between(c, product, i % c->grid->axis_count);
        sum = term_plus(c->terms, sum, product);
    }
    return sum;
}

Value builtin_dot(Checker *c, const Call *call) {
    if (!call->values[0].shape.rank || !same_shape(call->values[0], call->values[1]))
        return refuse(c, call, "two vectors, or two matrices, of one size");
    return scalar(c, inner_product(c, call->values[0], call->values[1]));
}

// The average of squares on faces may be negative at orders above 2, so a gradient's norm is not formed so.
Value builtin_norm(Checker *c, const Call *call) {
    Value v = call->values[0];
    v.is_gradient = false;
    return scalar(c, size_of(v) == 1 ? term_unary(c->terms, OP_ABS, v.terms[0])
                                     : term_unary(c->terms, OP_SQRT, inner_product(c, v, v)));
}

static const Term *wedge(Checker *c, Value a, Value b, int i, int j) {
    return term_minus(c->terms, term_times(c->terms, a.terms[i], b.terms[j]),
                      term_times(c->terms, a.terms[j], b.terms[i]));
}

Value builtin_cross(Checker *c, const Call *call) {
    const Value a = call->values[0];
    const Value b = call->values[1];
    if (a.shape.rank != 1 || !same_shape(a, b) || size_of(a) < 2 || size_of(a) > 3)
        return refuse(c, call, "two vectors of 2 or two of 3");
    if (size_of(a) == 2)
        return scalar(c, wedge(c, a, b, 0, 1));
    const Value result = new_value(c, a.shape);
    for (int i = 0; i < 3; i++)
        result.terms[i] = wedge(c, a, b, (i + 1) % 3, (i + 2) % 3);
    return result;
}

Value builtin_outer(Checker *c, const Call *call) {
    const Value a = call->values[0];
    const Value b = call->values[1];
    if (a.shape.rank != 1 || b.shape.rank != 1)
        return refuse(c, call, "two vectors");
    if (!need_room(c, (double)size_of(a) * size_of(b), call->expr->span))
        return FAILED;
    const Value result = new_value(c, matrix_shape(size_of(a), size_of(b)));
    for (int i = 0; i < size_of(a); i++)
        for (int j = 0; j < size_of(b); j++)
            *entry_of(result, i, j) = term_times(c->terms, a.terms[i], b.terms[j]);
    return result;
}

Value builtin_hadamard(Checker *c, const Call *call) {
    if (!same_shape(call->values[0], call->values[1]))
        return refuse(c, call, "two values of one shape");
    const Value result = new_value(c, call->values[0].shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] =
            term_binary(c->terms, OP_MULTIPLY, call->values[0].terms[i], call->values[1].terms[i]);
    return result;
}

Value builtin_transpose(Checker *c, const Call *call) {
    const Value m = call->values[0];
    if (m.shape.rank != 2)
        return refuse(c, call, "a matrix");
    const Value result = new_value(c, matrix_shape(m.shape.columns, m.shape.rows));
    for (int i = 0; i < m.shape.rows; i++)
        for (int j = 0; j < m.shape.columns; j++)
            *entry_of(result, j, i) = *entry_of(m, i, j);
    return result;
}

Value builtin_trace(Checker *c, const Call *call) {
    const Value m = call->values[0];
    if (!is_square(m))
        return refuse(c, call, "a square matrix");
    const Term *sum = term_number(c->terms, 0);
    for (int i = 0; i < m.shape.rows; i++)
        sum = term_plus(c->terms, sum, *entry_of(m, i, i));
    return scalar(c, sum);
}

// The determinant of the rows and columns in two sets of equal size.
static const Term *minor_of(Checker *c, Value m, unsigned rows, unsigned columns) {
    if (!rows)
        return term_number(c->terms, 1);
    const int row = __builtin_ctz(rows);
    const Term *sum = term_number(c->terms, 0);
    bool adds = true;
    for (int column = 0; column < m.shape.columns; column++) {
        if (!(columns & axis_bit(column)))
            continue;
        const Term *rest = minor_of(c, m, rows & ~axis_bit(row), columns & ~axis_bit(column));
        sum = (adds ? term_plus : term_minus)(c->terms, sum,
                                              term_times(c->terms, *entry_of(m, row, column), rest));
        adds = !adds;
    }
    return sum;
}

Value builtin_det(Checker *c, const Call *call) {
    const Value m = call->values[0];
    if (!is_square(m) || m.shape.rows > LARGEST_INVERTED)
        return refuse(c, call, "a square matrix of up to 6 rows");
    const unsigned all = axis_bit(m.shape.rows) - 1;
    return scalar(c, minor_of(c, m, all, all));
}

Value builtin_inverse(Checker *c, const Call *call) {
    const Value determinant = builtin_det(c, call);
    if (failed(determinant))
        return FAILED;
    const Value m = call->values[0];
    const unsigned all = axis_bit(m.shape.rows) - 1;
    const Value result = new_value(c, m.shape);
    for (int i = 0; i < m.shape.rows; i++) {
        for (int j = 0; j < m.shape.rows; j++) {
            const Term *minor = minor_of(c, m, all & ~axis_bit(j), all & ~axis_bit(i));
            const Term *cofactor = (i + j) % 2 ? term_unary(c->terms, OP_NEGATE, minor) : minor;
            *entry_of(result, i, j) = term_binary(c->terms, OP_DIVIDE, cofactor, determinant.terms[0]);
        }
    }
    return result;
}

Value identity_matrix(Checker *c, int size) {
    const Value result = new_value(c, matrix_shape(size, size));
    for (int i = 0; i < size; i++)
        *entry_of(result, i, i) = term_number(c->terms, 1);
    return result;
}

Value builtin_identity(Checker *c, const Call *call) {
    int size = 0;
    return need_whole(c, call->values[0], call->arguments[0]->span, "the size", 1, LARGEST_IDENTITY, &size)
               ? identity_matrix(c, size)
               : FAILED;
}

Value builtin_diag(Checker *c, const Call *call) {
    const Value v = call->values[0];
    if (v.shape.rank != 1 && !is_square(v))
        return refuse(c, call, "a vector or a square matrix");
    const int size = v.shape.rows;
    if (!need_room(c, (double)size * size, call->expr->span))
        return FAILED;
    const Value result = new_value(c, v.shape.rank == 1 ? matrix_shape(size, size) : vector_shape(size));
    for (int i = 0; i < size; i++) {
        if (v.shape.rank == 1)
            *entry_of(result, i, i) = v.terms[i];
        else
            result.terms[i] = *entry_of(v, i, i);
    }
    return result;
}

// With `reshape`, this lets a def treat a number, a vector and a matrix alike.
Value builtin_components(Checker *c, const Call *call) {
    (void)c;
    const Value f = call->values[0];
    return (Value){.kind = VALUE_NUMBERS, .shape = vector_shape(size_of(f)), .terms = f.terms};
}

Value builtin_reshape(Checker *c, const Call *call) {
    if (size_of(call->values[0]) != size_of(call->values[1]))
        return refuse(c, call, "two values with equally many components");
    return (Value){.kind = VALUE_NUMBERS, .shape = call->values[1].shape, .terms = call->values[0].terms};
}
