// A variation is exact for the discrete energy. These are the energies for which that is not the textbook's.
#include "compiler/model/checker.h"

typedef struct Energy {
    Checker *c;
    const Quantity *field;
    Table seen;
    bool has_wide_square, has_wall_term;
} Energy;

static bool is_slope(const Energy *energy, const Term *whole) {
    const Term *term = term_unwrap(whole);
    return term->kind == TERM_DERIVATIVE && term->count == 1 &&
           term_unwrap(term->arguments[0])->quantity == energy->field;
}

static bool squares_slope(const Energy *energy, const Term *term) {
    if (term->kind != TERM_OPERATION || !term->arity || !is_slope(energy, term->arguments[0]))
        return false;
    if (term->op != OP_MULTIPLY)
        return term->op == OP_POWER || term->op == OP_ABS;
    return is_slope(energy, term->arguments[1]) &&
           term_unwrap(term->arguments[0])->axis == term_unwrap(term->arguments[1])->axis;
}

// What is formed on points of its own, as a product of gradients is, has compact differences.
static void survey(Energy *energy, const Term *term) {
    if (term->kind == TERM_STORED || !table_add(energy->c->arena, &energy->seen, &term->id, sizeof term->id))
        return;
    energy->has_wide_square |= squares_slope(energy, term);
    energy->has_wall_term |=
        term->kind == TERM_SAMPLE || (term->kind == TERM_REDUCE && term->wall != NO_WALL);
    if (term->kind == TERM_QUANTITY && !quantity_is_stored(term->quantity))
        survey(energy, term->quantity->definition);
    for (int i = 0; i < term->arity; i++)
        survey(energy, term->arguments[i]);
}

static bool lets_flux_in(const Condition *condition) {
    const Constraint *constraint = condition->constraints.items;
    const Term *right = constraint->residual->arguments[1];
    return condition->constraints.count == 1 && constraint->order == 1 &&
           (constraint->reads_value || !term_is_constant(right) || right->value != 0);
}

// Gives whether it warned.
static bool warn_at_wall(const Energy *energy, const Update *variation, const Condition *condition) {
    Checker *c = energy->c;
    const char *name = energy->field->name;
    const int axis = condition->wall >= FIRST_HOLE ? COURANT_NONE : condition->wall / 2;
    const int order = term_order_in(c->arena, variation->value, energy->field, axis);
    const bool loses_flux = order == 1 && !energy->has_wall_term && lets_flux_in(condition);
    const bool loses_slope =
        order > 1 && (axis == COURANT_NONE || !(energy->field->place.stagger & axis_bit(axis)));
    if (loses_flux)
        warn_at(c, variation->span,
                "this energy has no term for the flux that a condition of '%s' lets through a wall, so its "
                "variation "
                "leaves that out; add the wall's energy, as in integral(... , over = x.max), or write the "
                "derivative out",
                name);
    else if (loses_slope)
        warn_at(c, variation->span,
                "the variation of an energy with second derivatives across a wall does not keep both "
                "conditions of '%s' "
                "there; declare it 'on nodes', or write the derivative out, as in laplacian(laplacian(%s))",
                name, name);
    return loses_flux || loses_slope;
}

void warn_of_weak_energy(Checker *c, const Update *variation) {
    Energy energy = {.c = c, .field = variation->target};
    survey(&energy, variation->value);
    const Place place = energy.field->place;
    if (energy.has_wide_square && (!place.stagger || place.is_nodal))
        warn_at(c, variation->span,
                "this energy takes a slope of '%s' across two cells, so a checkerboard costs nothing; write "
                "it with dot(grad(%s), grad(%s))",
                energy.field->name, c->families.items[energy.field->family].name,
                c->families.items[energy.field->family].name);
    bool lets_in = false;
    EACH (pin, energy.field->pins)
        lets_in |= pin->is_slope && !term_is_number(pin->value, 0);
    if (lets_in)
        warn_at(
            c, variation->span,
            "the variation of an energy takes no slope of '%s' from a condition on the mesh's boundary; put "
            "the flux in the energy, as in integral(... , over = boundary), or write the derivative out",
            energy.field->name);
    EACH (condition, energy.field->conditions)
        if (warn_at_wall(&energy, variation, *condition))
            return;
}
