// The points of a set whose values are given, and the slopes on a mesh's boundary.
#include "compiler/lower/lowering.h"

bool has_pins(const Quantity *quantity) {
    bool found = false;
    EACH (pin, quantity->pins)
        found |= !pin->is_slope;
    return found;
}

const IrExpr *is_pinned(Lowering *l, const Quantity *quantity) {
    const IrExpr *pinned = ir_truth(l->ir, false);
    EACH (pin, quantity->pins)
        if (!pin->is_slope)
            pinned = ir_or(l->ir, pinned, lower_term(l, pin->where, at_quantity(l, quantity)));
    return pinned;
}

// Whatever is lowered on the way to a pin's speed does not read that speed: the checker has seen to it.
static bool is_finding_speed(const Lowering *l, const Quantity *quantity) {
    EACH (pin, quantity->pins)
        EACH (open, l->open_sensitivities)
            if (pin->motion &&
                *open == (pin->value->kind == TERM_STORED ? pin->value->arguments[0] : pin->value))
                return true;
    return false;
}

void restore_pins(Lowering *l, const Supply *supply) {
    const Quantity *quantity = supply->quantity;
    if (!has_pins(quantity) || is_finding_speed(l, quantity))
        return;
    const At at = at_quantity(l, quantity);
    const IrExpr *own = ir_load(l->ir, supply->array, (Offset){0});
    const IrExpr *value = own;
    EACH (pin, quantity->pins)
        if (!pin->is_slope)
            value = ir_select(l->ir, lower_term(l, pin->where, at),
                              ir_convert(l->ir, lower_term(l, pin->value, at), own->type), value);
    IrSweep sweep = {.extent = own_extent(l, supply->stagger)};
    add_store(l, &sweep, supply->array, (Offset){0}, value);
    emit_sweep(l, sweep);
}

typedef struct Ordering {
    Lowering *l;
    Table seen_states;
} Ordering;

static void order_state(Ordering *ordering, Quantity *state);

static void order_source(void *ordering, const Term *term) {
    if (term->kind == TERM_QUANTITY)
        order_state(ordering, term->quantity);
}

static void order_state(Ordering *ordering, Quantity *state) {
    Lowering *l = ordering->l;
    if (state->kind != QUANTITY_STATE ||
        !table_add(l->arena, &ordering->seen_states, &state->id, sizeof state->id))
        return;
    EACH (pin, state->pins)
        if (!pin->is_slope)
            term_walk(l->arena, &(Table){0}, pin->value, order_source, ordering);
    if (has_fixed_points(l, state))
        PUSH(l->arena, l->fixing_order, state);
}

QuantityList states_in_order_of_fixing(Lowering *l) {
    Ordering ordering = {.l = l};
    if (!l->knows_fixing_order)
        EACH (quantity, l->model->quantities)
            order_state(&ordering, *quantity);
    l->knows_fixing_order = true;
    return l->fixing_order;
}

bool pins_read_states(const Quantity *quantity) {
    unsigned traits = 0;
    EACH (pin, quantity->pins)
        traits |= pin->is_slope ? 0 : pin->where->traits | pin->value->traits;
    return traits & READS_STATE;
}

// An empty set gives the identity, and no warning.
static void warn_if_unmet(Lowering *l, const Quantity *quantity, const Pin *pin) {
    const int set = courant_set_of(quantity->place.stagger);
    IrSweep sweep = {.extent = extent_of_set(set)};
    const IrExpr *is_met = ir_convert(l->ir, lower_term(l, pin->where, at_quantity(l, quantity)), IR_BOOL);
    const int slot = add_reduction(l, &sweep, COURANT_REDUCE_MAX, is_met);
    emit_sweep(l, sweep);
    Message message = {0};
    say(l, &message,
        arena_format(l->arena, "this pins nothing: none of the %s %s at the start",
                     l->model->sets.items[set].name,
                     pin->on_boundary ? "is on such a boundary" : "meets its 'where'"),
        NULL);
    emit_report_if(l, ir_equal(l->ir, ir_slot(l->ir, slot), ir_number(l->ir, 0)), COURANT_REPORT_WARNING,
                   pin->span, &message);
}

// A `where` of params alone is a switch, and no mistake when it is off.
const IrProcedure *lower_pin_checks(Lowering *l) {
    const IrProcedure *checks = NULL;
    Table checked = {0};
    EACH (quantity, l->model->quantities)
        EACH (pin, (*quantity)->pins) {
            if (pin->is_slope || !pin->where->place.is_placed ||
                !table_add(l->arena, &checked, &pin->where->id, sizeof pin->where->id))
                continue;
            checks = checks ? checks : begin_procedure(l, "check_pins");
            warn_if_unmet(l, *quantity, pin);
        }
    return checks;
}

// ---- Slopes ----

typedef struct Sloped {
    const Quantity *field; // that has a slope other than 0
    bool has_inflow, has_slopes;
} Sloped;

static void note_slopes(void *context, const Term *term) {
    Sloped *sloped = context;
    sloped->has_inflow |= term->kind == TERM_INFLOW;
    if (term->kind != TERM_QUANTITY)
        return;
    EACH (pin, term->quantity->pins) {
        sloped->has_slopes |= pin->is_slope;
        if (pin->is_slope && !term_is_number(pin->value, 0))
            sloped->field = term->quantity;
    }
}

static Sloped slopes_in(Lowering *l, const Term *term) {
    Sloped sloped = {0};
    term_walk(l->arena, &(Table){0}, term, note_slopes, &sloped);
    return sloped;
}

// What is already a divergence has had the slope, and itself has none.
static void refuse_formula(Lowering *l, const Term *term) {
    const Sloped sloped = slopes_in(l, term->arguments[0]);
    const int key[] = {term->span.begin, term->span.end, 0};
    if (sloped.field && !sloped.has_inflow && table_add(l->arena, &l->fixed_arrays, key, sizeof key))
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "'%s' has a slope on the boundary, which a formula of it does not inherit; write this with "
                 "grad(%s), as in div(k*grad(%s))",
                 sloped.field->name, sloped.field->name, sloped.field->name);
}

const IrExpr *lower_inflow(Lowering *l, const Term *term, At at) {
    const IrExpr *zero = ir_number(l->ir, 0), *value = zero;
    if (term->axis == INFLOW_NONE) {
        refuse_formula(l, term);
        return zero;
    }
    if (term->axis == INFLOW_TOTAL)
        return slopes_in(l, term->arguments[0]).has_slopes ? lower_term(l, term->arguments[0], at) : zero;
    const Quantity *field = term->axis == INFLOW_GIVEN ? term->quantity : named_quantity(term->arguments[0]);
    EACH (pin, field->pins) {
        if (!pin->is_slope)
            continue;
        const Term *slope = pin->slopes[term->count];
        const IrExpr *given = ir_number(l->ir, term->axis == INFLOW_GIVEN);
        if (term->axis == INFLOW_SLOPE && slope)
            given = lower_term(l, slope, at);
        value = ir_select(l->ir, lower_term(l, pin->where, at), given, value);
    }
    return value;
}
