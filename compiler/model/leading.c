#include "compiler/model/leading.h"

#include <math.h>

static const double CANCELLED = 1e-7; // a sum that is this small beside its parts is 0
static const double NEAR = 1e-9;      // to the pole, as a share of the axis

static const Leading ZERO = {.power = POWER_OF_ZERO};

static Leading monomial(double factor, int power, bool is_typical) {
    if (factor == 0 || power >= POWER_OF_ZERO / 2)
        return ZERO;
    return isfinite(factor) ? (Leading){.factor = factor, .power = power, .is_typical = is_typical}
                            : (Leading){.factor = 1, .is_typical = true};
}

// Between 0 and 1, and different for each seed, so that nothing cancels by chance.
static double typical(int seed) {
    return 0.25 + (fmod((seed + 1) * M_SQRT2, 1) / 2);
}

static const Axis *pole_axis(const Expansion *e) {
    return &e->model->grid.axes[e->pole / 2];
}

// How the coordinate changes with the distance from the pole.
static double direction(const Expansion *e) {
    return e->pole % 2 ? -1 : 1;
}

static bool is_pole_coordinate(const Expansion *e, const Term *term) {
    return term->kind == TERM_COORDINATE && term->axis == e->pole / 2;
}

// ---- Operations ----

static Leading of_sum(const Expansion *e, const Term *term, Leading a, Leading b) {
    if (a.power != b.power)
        return a.power < b.power ? a : b;
    const double sum = a.factor + b.factor;
    if (fabs(sum) >= CANCELLED * fabs(a.factor))
        return monomial(sum, a.power, a.is_typical || b.is_typical);
    const bool is_distance =
        is_pole_coordinate(e, term->arguments[0]) || is_pole_coordinate(e, term->arguments[1]);
    return monomial(a.factor * typical(term->id), a.power + (is_distance ? 1 : 2), true);
}

static double value_at(const Term *term, const Leading *parts, double distance) {
    double values[MAX_ARITY] = {0};
    for (int i = 0; i < term->arity; i++)
        values[i] = parts[i].factor == 0 ? 0 : parts[i].factor * pow(distance, parts[i].power);
    return operation_fold(term->op, values);
}

// The power shows in how the value grows as the distance doubles.
static Leading of_function(const Expansion *e, const Term *term, const Leading *parts, bool is_typical) {
    const double distance = NEAR * (pole_axis(e)->max->value - pole_axis(e)->min->value);
    const double value = value_at(term, parts, distance);
    const double power = round(log2(value_at(term, parts, 2 * distance) / value));
    if (!(fabs(power) < POWER_OF_ZERO))
        return monomial(value, 0, true);
    return monomial(value / pow(distance, power), (int)power, is_typical);
}

// At the angle π, where a leading term has lost sight of the distance.
static bool is_root_at_far_pole(const Expansion *e, const Term *term, Leading angle) {
    return e->pole % 2 && (term->op == OP_SIN || term->op == OP_COS || term->op == OP_TAN) &&
           angle.power == 0 && fabs(operation_fold(term->op, &angle.factor)) < NEAR;
}

static Leading of_root_at_far_pole(const Term *term, Leading angle) {
    const double step = 1e-5;
    const double nearby = angle.factor * (1 - (step / M_PI));
    return monomial(operation_fold(term->op, &nearby) / step, 1, angle.is_typical);
}

// A size, a truth value or a choice among values that vary is the same on both sides of the pole.
static bool forgets_sign(const Term *term) {
    const Operation op = term->op;
    return operation_gives_truth(op) || op == OP_ABS || op == OP_SQRT ||
           (op == OP_POWER && term->arguments[1]->value != floor(term->arguments[1]->value));
}

static Leading of_operation(Expansion *e, const Term *term) {
    // Only a run has the table, so it stands for any value that is even about the pole.
    if (operations[term->op].reads_table)
        return monomial(typical(term->id), 0, true);
    Leading parts[MAX_ARITY] = {0};
    bool is_typical = false;
    for (int i = 0; i < term->arity; i++) {
        parts[i] = leading_term(e, term->arguments[i]);
        is_typical |= parts[i].is_typical;
    }
    const Leading a = parts[0];
    const Leading b = parts[1];
    switch (term->op) {
    case OP_ADD: return of_sum(e, term, a, b);
    case OP_SUBTRACT: return of_sum(e, term, a, monomial(-b.factor, b.power, b.is_typical));
    case OP_MULTIPLY: return monomial(a.factor * b.factor, a.power + b.power, is_typical);
    case OP_DIVIDE: return b.factor == 0 ? a : monomial(a.factor / b.factor, a.power - b.power, is_typical);
    case OP_SELECT: return a.factor != 0 && (!a.is_typical || b.power < parts[2].power) ? b : parts[2];
    default: break;
    }
    if (is_typical && (term->op == OP_MIN || term->op == OP_MAX))
        return a.power < b.power ? a : b;
    if (is_typical && forgets_sign(term))
        return monomial(term->is_truth ? 1 : fabs(value_at(term, parts, 1)), 0, true);
    return is_root_at_far_pole(e, term, a) ? of_root_at_far_pole(term, a)
                                           : of_function(e, term, parts, is_typical);
}

// ---- The other kinds ----

static Leading of_coordinate(const Expansion *e, int index) {
    const Axis *axis = &e->model->grid.axes[index];
    if (index == e->pole / 2)
        return e->pole % 2 ? monomial(axis->max->value, 0, false) : monomial(1, 1, false);
    return monomial(axis->min->value + (typical(index) * (axis->max->value - axis->min->value)), 0, true);
}

static Leading of_derivative(Expansion *e, const Term *term) {
    const Axis *axis = &e->model->grid.axes[term->axis];
    if (term->arguments[0] == axis->cumulative)
        return leading_term(e, axis->density);
    if (!term->arguments[0]->place.is_placed)
        return ZERO;
    Leading value = leading_term(e, term->arguments[0]);
    for (int i = 0; i < term->count; i++) {
        if (axis != pole_axis(e))
            value = monomial(value.factor * typical(term->axis), value.power, true);
        else if (value.power == 0)
            value = monomial(value.factor * typical(term->axis), 1, true);
        else
            value = monomial(value.factor * value.power * direction(e), value.power - 1, value.is_typical);
    }
    return value;
}

static Leading of_quantity(Expansion *e, const Quantity *quantity) {
    if (quantity_is_stored(quantity) && !quantity->place.is_placed)
        return monomial(typical(quantity->id), 0, true);
    if (quantity->kind == QUANTITY_STATE)
        return monomial(typical(quantity->id), e->powers ? e->powers[quantity->id] : 0, true);
    return leading_term(e, quantity->definition);
}

static Leading of_kind(Expansion *e, const Term *term) {
    if (term_is_constant(term))
        return monomial(term->value, 0, false);
    switch (term->kind) {
    case TERM_QUANTITY: return of_quantity(e, term->quantity);
    case TERM_COORDINATE: return of_coordinate(e, term->axis);
    case TERM_OPERATION: return of_operation(e, term);
    case TERM_DERIVATIVE: return of_derivative(e, term);
    // A stencil that is written out tells nothing, since its parts have no parity of their own.
    case TERM_SHIFT: return term->axis == e->pole / 2 ? ZERO : leading_term(e, term->arguments[0]);
    case TERM_STORED:
    case TERM_FLUX: return leading_term(e, term->arguments[0]);
    default: return monomial(typical((int)term->kind), 0, true);
    }
}

static bool adds_even_to_odd(Expansion *e, const Term *term) {
    if (term->kind != TERM_OPERATION || (term->op != OP_ADD && term->op != OP_SUBTRACT) ||
        !term->arguments[0]->place.is_anchored || !term->arguments[1]->place.is_anchored)
        return false;
    const Leading a = leading_term(e, term->arguments[0]);
    const Leading b = leading_term(e, term->arguments[1]);
    return a.factor != 0 && b.factor != 0 && (a.power - b.power) % 2;
}

// Only sums and products pass it on: what is inside a function may be far from the pole, or have no sign.
static bool is_mixed(Expansion *e, const Term *term) {
    bool found = adds_even_to_odd(e, term);
    for (int i = 0; term->kind == TERM_OPERATION && term->op <= OP_NEGATE && i < term->arity; i++)
        found |= leading_term(e, term->arguments[i]).is_mixed;
    return found;
}

Leading leading_term(Expansion *expansion, const Term *term) {
    const Leading *known = table_get(&expansion->known, &term->id, sizeof term->id);
    if (known)
        return *known;
    Arena *arena = expansion->model->terms.arena;
    Leading found = of_kind(expansion, term);
    found.is_mixed |= is_mixed(expansion, term);
    table_put(arena, &expansion->known, &term->id, sizeof term->id, arena_copy(arena, &found, sizeof found));
    return found;
}

// ---- Quotients that have no value on a pole ----

static bool has_vanishing_divisor(Expansion *expansion, Table *seen, const Term *term) {
    term = term_unwrap(term);
    if (term->kind != TERM_OPERATION || term->op > OP_NEGATE ||
        !table_add(expansion->model->terms.arena, seen, &term->id, sizeof term->id))
        return false;
    const Term *last = term->arguments[term->arity - 1];
    if (term->op == OP_DIVIDE && !(last->traits & CHANGES)) {
        const int power = leading_term(expansion, last).power;
        if (power > 0 && power < POWER_OF_ZERO)
            return true;
    }
    return has_vanishing_divisor(expansion, seen, term->arguments[0]) ||
           has_vanishing_divisor(expansion, seen, last);
}

bool term_divides_by_pole(const Model *model, const Term *term, int axis) {
    for (int side = 0; side < 2; side++) {
        Expansion expansion = {.model = model, .pole = (2 * axis) + side};
        if (model->grid.axes[axis].is_pole[side] && has_vanishing_divisor(&expansion, &(Table){0}, term))
            return true;
    }
    return false;
}
