// svd and polar, written out without branches.
//
// Jacobi's rotations give the values. Their derivatives would be of no use where singular values repeat, so
// each result changes as its Taylor series to second order does, about the factors that the rotations found.
#include <float.h>
#include <math.h>

#include "compiler/model/builtins.h"

enum { LARGEST = 3, SWEEPS_IN_SINGLE = 4, SWEEPS_IN_DOUBLE = 5 };

typedef struct Matrix {
    const Term *at[LARGEST][LARGEST];
} Matrix;

typedef struct Vector {
    const Term *at[LARGEST];
} Vector;

typedef struct Algebra {
    Terms *terms;
    int size;
    bool is_single;
} Algebra;

#define EACH_ENTRY(a, i, j)                                                                                  \
    for (int i = 0; (i) < (a)->size; (i)++)                                                                  \
        for (int j = 0; (j) < (a)->size; (j)++)

// ---- Small matrices ----

static const Term *number(const Algebra *a, double value) {
    return term_number(a->terms, value);
}

static const Term *scaled(const Algebra *a, double factor, const Term *term) {
    return term_times(a->terms, number(a, factor), term);
}

static const Term *squared(const Algebra *a, const Term *term) {
    return term_times(a->terms, term, term);
}

static Matrix diagonal(const Algebra *a, Vector v) {
    Matrix m = {0};
    EACH_ENTRY (a, i, j)
        m.at[i][j] = i == j ? v.at[i] : number(a, 0);
    return m;
}

static Matrix unit(const Algebra *a) {
    const Term *one = number(a, 1);
    return diagonal(a, (Vector){{one, one, one}});
}

static Matrix transposed(const Algebra *a, Matrix m) {
    Matrix result = {0};
    EACH_ENTRY (a, i, j)
        result.at[i][j] = m.at[j][i];
    return result;
}

static Matrix plus(const Algebra *a, Matrix m, double factor, Matrix n) {
    EACH_ENTRY (a, i, j)
        m.at[i][j] = term_plus(a->terms, m.at[i][j], scaled(a, factor, n.at[i][j]));
    return m;
}

static Matrix times(const Algebra *a, Matrix m, Matrix n) {
    Matrix result = {0};
    EACH_ENTRY (a, i, j) {
        result.at[i][j] = number(a, 0);
        for (int k = 0; k < a->size; k++)
            result.at[i][j] =
                term_plus(a->terms, result.at[i][j], term_times(a->terms, m.at[i][k], n.at[k][j]));
    }
    return result;
}

// ---- The values ----

typedef struct Rotation {
    const Term *cosine, *sine;
} Rotation;

typedef struct Factors {
    Matrix u, v;
    Vector s;
    const Term *scale; // the largest entry's size; 1 if all are 0
} Factors;

// Negligible beside 1, while what underflows is negligible beside its square.
static const Term *tiny(const Algebra *a) {
    return number(a, a->is_single ? 0x1p-48 : 0x1p-480);
}

static const Term *length_of(const Algebra *a, const Term *x, const Term *y) {
    return term_unary(a->terms, OP_SQRT, term_plus(a->terms, squared(a, x), squared(a, y)));
}

static Rotation towards(const Algebra *a, const Term *x, const Term *y) {
    Terms *t = a->terms;
    const Term *length = length_of(a, x, y);
    const Term *vanishes = term_binary(t, OP_LESS, length, tiny(a));
    return (Rotation){term_select(t, vanishes, number(a, 1), term_over(t, x, length)),
                      term_select(t, vanishes, number(a, 0), term_over(t, y, length))};
}

static void turn_rows(const Algebra *a, Matrix *m, int p, int q, Rotation by) {
    Terms *t = a->terms;
    for (int k = 0; k < a->size; k++) {
        const Term *x = m->at[p][k], *y = m->at[q][k];
        m->at[p][k] = term_plus(t, term_times(t, by.cosine, x), term_times(t, by.sine, y));
        m->at[q][k] = term_minus(t, term_times(t, by.cosine, y), term_times(t, by.sine, x));
    }
}

// The rotation that makes two rows orthogonal, with the longer one first: so the sweeps also sort.
static Rotation jacobi_rotation(const Algebra *a, Matrix m, int p, int q) {
    Terms *t = a->terms;
    const Term *excess = number(a, 0), *overlap = number(a, 0);
    for (int k = 0; k < a->size; k++) {
        excess = term_plus(t, excess, term_minus(t, squared(a, m.at[p][k]), squared(a, m.at[q][k])));
        overlap = term_plus(t, overlap, term_times(t, m.at[p][k], m.at[q][k]));
    }
    const Term *across = scaled(a, 2, overlap);
    const Term *along =
        term_plus(t, length_of(a, excess, across), term_plus(t, term_unary(t, OP_ABS, excess), tiny(a)));
    const Term *length = length_of(a, along, across);
    const Term *swaps = term_binary(t, OP_LESS, excess, number(a, 0));
    return (Rotation){term_over(t, term_select(t, swaps, across, along), length),
                      term_over(t, term_select(t, swaps, along, across), length)};
}

static const Term *scale_of(const Algebra *a, Matrix m) {
    Terms *t = a->terms;
    const Term *largest = number(a, 0);
    EACH_ENTRY (a, i, j)
        largest = term_binary(t, OP_MAX, largest, term_unary(t, OP_ABS, m.at[i][j]));
    return term_select(t, term_binary(t, OP_EQUAL, largest, number(a, 0)), number(a, 1), largest);
}

// Gives the rotation V that makes the columns of m V orthogonal, and leaves that product in m.
static Matrix orthogonalise(const Algebra *a, Matrix *m) {
    const int sweeps = a->is_single ? SWEEPS_IN_SINGLE : SWEEPS_IN_DOUBLE;
    Matrix columns = transposed(a, *m), turned = unit(a);
    for (int sweep = 0; sweep < (a->size == 2 ? 1 : sweeps); sweep++) {
        EACH_ENTRY (a, p, q) {
            if (p >= q)
                continue;
            const Rotation rotation = jacobi_rotation(a, columns, p, q);
            turn_rows(a, &columns, p, q, rotation);
            turn_rows(a, &turned, p, q, rotation);
        }
    }
    *m = transposed(a, columns);
    return transposed(a, turned);
}

// Givens's QR. Unlike normalised columns, it gives a rotation whatever the rank.
static Matrix triangulate(const Algebra *a, Matrix *m) {
    Matrix turned = unit(a);
    EACH_ENTRY (a, p, q) {
        if (p >= q)
            continue;
        const Rotation rotation = towards(a, m->at[p][p], m->at[q][p]);
        turn_rows(a, m, p, q, rotation);
        turn_rows(a, &turned, p, q, rotation);
    }
    return transposed(a, turned);
}

static const Term *held(const Algebra *a, const Term *term) {
    return term_binary(a->terms, OP_STAND_IN, term, number(a, 0));
}

// None of these has a derivative.
static Factors factors_of(const Algebra *a, Matrix m) {
    Terms *t = a->terms;
    Factors f = {.scale = held(a, scale_of(a, m))};
    EACH_ENTRY (a, i, j)
        m.at[i][j] = term_over(t, m.at[i][j], f.scale);
    const Matrix v = orthogonalise(a, &m), u = triangulate(a, &m);
    EACH_ENTRY (a, i, j) {
        f.u.at[i][j] = held(a, u.at[i][j]);
        f.v.at[i][j] = held(a, v.at[i][j]);
    }
    // Rounding may have left equal values out of order.
    const Term *s = NULL;
    for (int i = a->size - 1; i >= 0; i--) {
        s = s ? term_binary(t, OP_MAX, m.at[i][i], term_unary(t, OP_ABS, s)) : m.at[i][i];
        f.s.at[i] = held(a, term_times(t, s, f.scale));
    }
    return f;
}

// ---- The derivatives ----

static Matrix standing_in(const Algebra *a, Matrix value, Matrix series) {
    EACH_ENTRY (a, i, j)
        value.at[i][j] = term_binary(a->terms, OP_STAND_IN, value.at[i][j], series.at[i][j]);
    return value;
}

// It is 0, but changes as m does, seen in the frames of U and V. The series are in this.
static Matrix departure_of(const Algebra *a, Matrix m, const Factors *f) {
    const Term *zero = number(a, 0);
    return standing_in(a, diagonal(a, (Vector){{zero, zero, zero}}),
                       times(a, times(a, transposed(a, f->u), m), f->v));
}

// The gap between singular values at which a derivative of this order loses as much by the gap as by
// rounding.
static const Term *least_gap(const Algebra *a, const Factors *f, int order) {
    return scaled(a, pow(a->is_single ? FLT_EPSILON : DBL_EPSILON, 1.0 / (order + 1)), f->scale);
}

// The skew matrix whose entries above the diagonal are those of m times those of `weights`.
static Matrix skew(const Algebra *a, Matrix m, Matrix weights) {
    Matrix result = {0};
    EACH_ENTRY (a, i, j) {
        if (i < j)
            result.at[i][j] = term_times(a->terms, m.at[i][j], weights.at[i][j]);
        else
            result.at[i][j] = i == j ? number(a, 0) : scaled(a, -1, result.at[j][i]);
    }
    return result;
}

// 1/(s[j] + sign*s[i])
static Matrix reciprocals(const Algebra *a, Vector s, double sign) {
    Matrix result = {0};
    EACH_ENTRY (a, i, j)
        result.at[i][j] =
            term_over(a->terms, number(a, 1), term_plus(a->terms, s.at[j], scaled(a, sign, s.at[i])));
    return result;
}

// The exponential of a skew matrix, from its parts of first and second order.
static Matrix rotation_series(const Algebra *a, Matrix first, Matrix second) {
    return plus(a, plus(a, plus(a, unit(a), 1, first), 1, second), 0.5, times(a, first, first));
}

// diag(s) + departure = rotation*(diag(s) + first + second), where the last two are symmetric.
typedef struct PolarSeries {
    Matrix rotation, first, second;
} PolarSeries;

static PolarSeries polar_series(const Algebra *a, Matrix departure, Vector s, Matrix over_sums) {
    const Matrix stretch = diagonal(a, s);
    const Matrix spin = skew(a, plus(a, departure, -1, transposed(a, departure)), over_sums);
    const Matrix turned = times(a, spin, stretch);
    const Matrix rest = times(a, transposed(a, spin), plus(a, departure, -0.5, turned));
    const Matrix more_spin = skew(a, plus(a, rest, -1, transposed(a, rest)), over_sums);
    return (PolarSeries){rotation_series(a, spin, more_spin), plus(a, departure, -1, turned),
                         plus(a, rest, -1, times(a, more_spin, stretch))};
}

// The rotation that makes the symmetric factor diagonal.
static Matrix frame_series(const Algebra *a, const PolarSeries *polar, Matrix over_gaps) {
    const Matrix spin = skew(a, polar->first, over_gaps);
    Matrix midway = polar->first;
    EACH_ENTRY (a, i, j)
        midway.at[i][j] = scaled(a, i == j ? 1 : 0.5, midway.at[i][j]);
    const Matrix rest =
        plus(a, plus(a, polar->second, 1, times(a, midway, spin)), -1, times(a, spin, midway));
    return rotation_series(a, spin, skew(a, rest, over_gaps));
}

// U, s and V have no derivatives where singular values meet, though what a model makes of them has. Its poles
// cancel if the whole derivative is taken with the values a little apart: see OP_NUDGED.
static Vector apart(const Algebra *a, const Factors *f, int order) {
    Terms *t = a->terms;
    Vector s = f->s;
    for (int i = a->size - 2; i >= 0; i--)
        s.at[i] = term_binary(t, OP_MAX, s.at[i],
                              term_plus(t, term_unary(t, OP_ABS, s.at[i + 1]), least_gap(a, f, order)));
    return s;
}

static const Term *nudged(const Algebra *a, const Term *usual, const Term *once, const Term *twice) {
    return term_binary(a->terms, OP_NUDGED, usual, term_binary(a->terms, OP_NUDGED, once, twice));
}

static const Term *near_pole(const Algebra *a, const Term *term) {
    return nudged(a, term, term, term);
}

// Half the square of what is 0. Only its second derivative is near a pole, so forces are not nudged.
static const Term *half_square(const Algebra *a, const Term *departure) {
    return term_binary(a->terms, OP_SLOPED, departure, near_pole(a, departure));
}

static const Term *singular_value_series(const Algebra *a, Matrix departure, Vector s, int i) {
    Terms *t = a->terms;
    const Term *sum = departure.at[i][i];
    for (int j = 0; j < a->size; j++) {
        if (j == i)
            continue;
        const Term *above = departure.at[i < j ? i : j][i < j ? j : i];
        const Term *below = departure.at[i < j ? j : i][i < j ? i : j];
        const Term *shear =
            term_over(t, half_square(a, term_plus(t, above, below)), term_minus(t, s.at[i], s.at[j]));
        const Term *twist =
            term_over(t, half_square(a, term_minus(t, above, below)), term_plus(t, s.at[i], s.at[j]));
        sum = term_plus(t, sum, scaled(a, 0.5, term_plus(t, shear, twist)));
    }
    return sum;
}

// ---- Beyond the series ----

enum { NO_SERIES = -1, ORDER_OF_SERIES = 2 };

static bool is_series(const Term *term) {
    return term->kind == TERM_OPERATION && term->op == OP_STAND_IN && term->arguments[1]->kind != TERM_NUMBER;
}

static void note_series(void *reads, const Term *term) {
    if (is_series(term))
        reads_add(reads, term);
}

// Other derivatives than those at one point also pass through walls and pins, and may reach anything.
static bool differentiates_series(Checker *c, const Term *term) {
    if (term->kind != TERM_PARTIAL)
        return term->kind == TERM_TANGENT || term->kind == TERM_GRADIENT;
    Reads reads = {.model = c->model, .depth = READS_DIRECTLY};
    term_walk(c->arena, &(Table){0}, term->arguments[0], note_series, &reads);
    const Term *by = term->arguments[1];
    return by->kind == TERM_QUANTITY ? reads_quantity(reads, by->quantity) : reads.has_time;
}

// The most times that a series in the term is differentiated.
static int series_order(Checker *c, const Term *term) {
    if (term->kind == TERM_QUANTITY)
        return term->quantity->kind == QUANTITY_LET ? series_order(c, term->quantity->definition) : NO_SERIES;
    const int *known = table_get(&c->series_orders, &term->id, sizeof term->id);
    if (known)
        return *known;
    int most = is_series(term) && (term->traits & CHANGES) ? 0 : NO_SERIES;
    for (int i = 0; i < term->arity; i++) {
        int order = series_order(c, term->arguments[i]);
        order += i == 0 && order != NO_SERIES && differentiates_series(c, term);
        most = order > most ? order : most;
    }
    table_put(c->arena, &c->series_orders, &term->id, sizeof term->id,
              arena_copy(c->arena, &most, sizeof most));
    return most;
}

const Term *within_series(Checker *c, const Term *derivative) {
    if (c->has_series && series_order(c, derivative) == ORDER_OF_SERIES + 1)
        error_at(c, derivative->span,
                 "this takes a third derivative through svd or polar, which have only two; write what is "
                 "differentiated without them, as in trace(transpose(F)*F) and det(F)");
    return derivative;
}

// ---- The built-ins ----

static Value matrix_value(Checker *c, const Algebra *a, Matrix m) {
    const Value value = new_value(c, matrix_shape(a->size, a->size));
    EACH_ENTRY (a, i, j)
        *entry_of(value, i, j) = m.at[i][j];
    return value;
}

static void write_svd(Checker *c, const Algebra *a, Matrix m, Value *results) {
    const Factors f = factors_of(a, m);
    const Vector once = apart(a, &f, 1), twice = apart(a, &f, 2);
    Matrix departure = departure_of(a, m, &f);
    Vector distinct = {0};
    for (int i = 0; i < a->size; i++)
        distinct.at[i] = nudged(a, once.at[i], once.at[i], twice.at[i]);
    results[1] = new_value(c, vector_shape(a->size));
    for (int i = 0; i < a->size; i++)
        results[1].terms[i] =
            term_binary(a->terms, OP_STAND_IN, nudged(a, f.s.at[i], once.at[i], twice.at[i]),
                        singular_value_series(a, departure, distinct, i));
    EACH_ENTRY (a, i, j)
        departure.at[i][j] = near_pole(a, departure.at[i][j]);
    const PolarSeries polar = polar_series(a, departure, distinct, reciprocals(a, distinct, 1));
    const Matrix frame = frame_series(a, &polar, reciprocals(a, distinct, -1));
    results[0] = matrix_value(c, a, standing_in(a, f.u, times(a, f.u, times(a, polar.rotation, frame))));
    results[2] = matrix_value(c, a, standing_in(a, f.v, times(a, f.v, frame)));
}

static void write_polar(Checker *c, const Algebra *a, Matrix m, Value *results) {
    Terms *t = a->terms;
    const Factors f = factors_of(a, m);
    // Where two values cancel, a whole circle of rotations is nearest, and R is taken not to turn along it.
    Matrix over_sums = reciprocals(a, f.s, 1);
    EACH_ENTRY (a, i, j) {
        const Term *cancel = term_binary(t, OP_LESS, term_plus(t, f.s.at[i], f.s.at[j]), least_gap(a, &f, 1));
        over_sums.at[i][j] = term_select(t, cancel, number(a, 0), over_sums.at[i][j]);
    }
    const Matrix series = polar_series(a, departure_of(a, m, &f), f.s, over_sums).rotation;
    const Matrix back = transposed(a, f.v);
    const Matrix rotation = standing_in(a, times(a, f.u, back), times(a, times(a, f.u, series), back));
    const Matrix rest = times(a, transposed(a, rotation), m);
    Matrix stretch = {0};
    EACH_ENTRY (a, i, j)
        stretch.at[i][j] = scaled(a, 0.5, term_plus(t, rest.at[i][j], rest.at[j][i]));
    results[0] = matrix_value(c, a, rotation);
    results[1] = matrix_value(c, a, stretch);
}

Value builtin_decompose(Checker *c, const Call *call) {
    const int count = call->builtin->variant;
    const Stmt *let = c->at.unpacking;
    const Value given = call->values[0];
    if (!let || let->value != call->expr || let->names.count != count)
        return error_at(c, call->expr->span, "'%s' gives %d values; name them all, as in let %s = %s(F)",
                        call->builtin->name, count, count == 2 ? "R, S" : "U, s, V", call->builtin->name);
    const int size = given.shape.rows;
    if (given.shape.rank != 2 || given.shape.columns != size || size < 2 || size > LARGEST)
        return error_at(c, call->expr->span, "'%s' takes a 2 by 2 or a 3 by 3 matrix, not %s",
                        call->builtin->name, describe(c, given));
    const Algebra a = {c->terms, size, c->model->single_precision && place_of(given).is_anchored};
    Matrix m = {0};
    EACH_ENTRY (&a, i, j)
        m.at[i][j] = *entry_of(given, i, j);
    c->has_series = true;
    c->terms->in_library = true; // the comparisons in here are no jumps of the model's
    (count == 2 ? write_polar : write_svd)(c, &a, m, c->at.unpacked);
    c->at.unpacking = NULL;
    return c->at.unpacked[0];
}

Value *check_let_values(Checker *c, const Stmt *let) {
    Value *values = NEW_ARRAY(c->arena, Value, let->names.count);
    const Context outer = c->at;
    c->at.unpacking = let;
    c->at.unpacked = values;
    values[0] = check_expr(c, let->value);
    if (let->names.count > 1 && c->at.unpacking && !failed(values[0]))
        values[0] =
            error_at(c, let->span, "only svd and polar give several values; write one 'let' for each name");
    for (int i = 1; i < let->names.count && failed(values[0]); i++)
        values[i] = FAILED;
    c->at.unpacking = outer.unpacking;
    c->at.unpacked = outer.unpacked;
    return values;
}
