// Which fields are odd about an axis of symmetry, as a swirl is, and which even.
//
// Wide stencils read a mirror image there, which needs a sign, and a model does not state it. But its
// equations stay finite on the axis, and its sums have one parity, only if each field starts with the right
// power of the distance. So those powers are sought.
#include <math.h>

#include "compiler/model/checker.h"
#include "compiler/model/leading.h"

enum {
    HIGHEST_POWER = 7, // that is tried
    MOST_ROUNDS = 8,
    // A first value that does not fit is soon smoothed out, and an equation that is infinite never.
    FLAW_IN_VALUE = 1,
    FLAW_IN_EQUATION = 4,
    FLAW_OF_INFINITY = 16,
};

// Something that gives a field its values.
typedef struct Origin {
    const Quantity *field;
    const Term *value;
    const Update *update; // null for the first value
} Origin;

typedef struct Inference {
    Checker *c;
    int pole;
    int *powers;       // by quantity id
    QuantityList open; // the fields whose place does not settle it
    LIST(Origin) origins;
} Inference;

static Expansion expansion_of(const Inference *inference) {
    return (Expansion){.model = inference->c->model, .pole = inference->pole, .powers = inference->powers};
}

static void set_power(Inference *inference, const Quantity *field, int power) {
    inference->powers[field->id] = power;
    if (field->velocity)
        inference->powers[field->velocity->id] = power;
}

static bool is_equation(const Origin *origin) {
    return origin->update && !origin->update->is_occasional;
}

static int flaw_in(Expansion *expansion, const Origin *origin) {
    const int own = expansion->powers[origin->field->id];
    const Leading value = leading_term(expansion, origin->value);
    const int given = value.power;
    if (given == POWER_OF_ZERO || (given >= own && (given - own) % 2 == 0 && !value.is_mixed))
        return 0;
    if (!is_equation(origin))
        return FLAW_IN_VALUE;
    return given < 0 ? FLAW_OF_INFINITY : FLAW_IN_EQUATION;
}

static int count_flaws(const Inference *inference) {
    Expansion expansion = expansion_of(inference);
    int flaws = 0;
    EACH (origin, inference->origins)
        flaws += flaw_in(&expansion, origin);
    return flaws;
}

// From rest, each field takes the lowest power that reaches it. Gives whether any changed.
static bool spread_powers(Inference *inference) {
    Expansion expansion = expansion_of(inference);
    bool has_changed = false;
    EACH (field, inference->open) {
        EACH (origin, inference->origins) {
            if (origin->field != *field && origin->field != (*field)->velocity)
                continue;
            const int power = leading_term(&expansion, origin->value).power;
            if (power >= 0 && power < inference->powers[(*field)->id]) {
                set_power(inference, *field, power);
                has_changed = true;
            }
        }
    }
    return has_changed;
}

// Gives the flaws that are left with the field's best power.
static int try_powers(Inference *inference, const Quantity *field, int flaws) {
    int best = inference->powers[field->id];
    for (int power = 0; power <= HIGHEST_POWER && flaws; power++) {
        set_power(inference, field, power);
        const int left = count_flaws(inference);
        best = left < flaws ? power : best;
        flaws = left < flaws ? left : flaws;
    }
    set_power(inference, field, best);
    return flaws;
}

static void seek_powers(Inference *inference) {
    for (int round = 0; round < MOST_ROUNDS && spread_powers(inference); round++)
        continue;
    EACH (field, inference->open)
        if (inference->powers[(*field)->id] == POWER_OF_ZERO)
            set_power(inference, *field, 0);
    int flaws = count_flaws(inference);
    for (int before = flaws + 1; flaws && flaws < before;) {
        before = flaws;
        EACH (field, inference->open)
            flaws = try_powers(inference, *field, flaws);
    }
}

// Of a true vector, the part toward the pole is odd and any other along an axis even.
static bool is_along_an_axis(const Quantity *quantity) {
    return quantity->place.reads_staggered && !quantity->place.is_nodal && quantity->place.stagger;
}

static Inference start_inference(Checker *c, int pole) {
    Inference inference = {
        .c = c, .pole = pole, .powers = NEW_ARRAY(c->arena, int, c->model->quantities.count)};
    EACH (entry, c->model->quantities) {
        Quantity *field = *entry;
        if (field->kind != QUANTITY_STATE || !field->place.is_placed)
            continue;
        PUSH(c->arena, inference.origins, (Origin){field, field->definition, NULL});
        const bool crosses_pole = field->place.stagger & axis_bit(pole / 2);
        inference.powers[field->id] = is_along_an_axis(field) ? crosses_pole : POWER_OF_ZERO;
        if (!is_along_an_axis(field) && !field->is_velocity)
            PUSH(c->arena, inference.open, field);
    }
    EACH (update, c->updates)
        if (update->target->place.is_placed)
            PUSH(c->arena, inference.origins, (Origin){update->target, update->value, update});
    return inference;
}

// A term that vanishes, or another power, could give a field the other parity.
static void assume_of_term(void *context, const Term *term) {
    Model *model = context;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_PARAM)
        assume_truth(model, term, term->span, "whether fields are even or odd about the axis");
    else if (term->kind == TERM_OPERATION && term->op == OP_POWER && !term_is_constant(term) &&
             term_is_constant(term->arguments[1]))
        assume_value(model, term->arguments[1], term->span, "an exponent");
}

static void infer_at(Checker *c, int pole) {
    Inference inference = start_inference(c, pole);
    Table seen = {0};
    EACH (origin, inference.origins)
        term_walk(c->arena, &seen, origin->value, assume_of_term, c->model);
    seek_powers(&inference);
    Expansion expansion = expansion_of(&inference);
    EACH (quantity, c->model->quantities)
        if ((*quantity)->place.is_placed)
            (*quantity)->is_odd_at[pole] =
                leading_term(&expansion, term_quantity(c->terms, *quantity)).power % 2;
    EACH (origin, inference.origins)
        if (is_equation(origin) && !is_along_an_axis(origin->field) && flaw_in(&expansion, origin))
            warn_at(
                c, origin->update->span,
                "a field must be even or odd about the axis, but this makes '%s' neither, so it loses its "
                "order there; make the equation smooth through the axis%s",
                origin->field->name, c->model->order > 2 ? ", or use order 2" : "");
}

// Compact stencils do without, but the derivative of a quotient such as w/r is wide at any order.
static bool needs_mirror(const Checker *c, int axis) {
    bool has_wide_stencil = c->model->order > 2;
    EACH (term, c->terms->reaching)
        has_wide_stencil = has_wide_stencil || ((*term)->kind == TERM_DERIVATIVE && (*term)->axis == axis &&
                                                term_divides_by_pole(c->model, (*term)->arguments[0], axis));
    return has_wide_stencil;
}

// Stencils reach across a pole only if each point has another just opposite.
static void assume_of_angle(Checker *c) {
    Terms *terms = c->terms;
    const Axis *angle = &c->grid->axes[c->grid->angle_axis];
    const Term *excess =
        term_minus(terms, term_minus(terms, angle->max, angle->min), term_number(terms, 2 * M_PI));
    const Term *half = term_over(terms, angle->cells, term_number(terms, 2));
    const Term *is_opposed =
        term_binary(terms, OP_AND,
                    term_binary(terms, OP_LESS, term_unary(terms, OP_ABS, excess), term_number(terms, 1e-9)),
                    term_binary(terms, OP_EQUAL, half, term_unary(terms, OP_FLOOR, half)));
    assume_truth(c->model, is_opposed, angle->span,
                 "whether this is a whole turn with an even number of cells");
}

void infer_parities(Checker *c) {
    if (c->grid->angle_axis != COURANT_NONE && c->grid->axes[c->grid->angle_axis].periodic &&
        (c->grid->axes[0].is_pole[0] || c->grid->axes[1].is_pole[0] || c->grid->axes[1].is_pole[1]))
        assume_of_angle(c);
    for (int pole = 0; pole < FIRST_HOLE; pole++) {
        if (!grid_is_symmetric_about(c->grid, pole) || !needs_mirror(c, pole / 2))
            continue;
        c->grid->axes[pole / 2].is_mirror[pole % 2] = true;
        infer_at(c, pole);
    }
}
