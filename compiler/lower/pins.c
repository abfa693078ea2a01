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
    EACH (pin, quantity->pins) {
        const IrExpr *where = lower_term(l, pin->where, at_quantity(l, quantity));
        pinned = !pin->is_slope ? ir_or(l->ir, pinned, where) : ir_and(l->ir, pinned, ir_not(l->ir, where));
    }
    return pinned;
}

void restore_pins(Lowering *l, const Supply *supply) {
    const Quantity *quantity = supply->quantity;
    if (!has_pins(quantity))
        return;
    const At at = at_quantity(l, quantity);
    const IrExpr *own = ir_load(l->ir, supply->array, (Offset){0});
    const IrExpr *value = own;
    EACH (pin, quantity->pins) {
        const IrExpr *given =
            !pin->is_slope ? ir_convert(l->ir, lower_term(l, pin->value, at), own->type) : own;
        value = ir_select(l->ir, lower_term(l, pin->where, at), given, value);
    }
    IrSweep sweep = {.extent = own_extent(l, supply->stagger)};
    add_store(l, &sweep, supply->array, (Offset){0}, value);
    emit_sweep(l, sweep);
}

bool pins_read_states(const Quantity *quantity) {
    unsigned traits = 0;
    EACH (pin, quantity->pins)
        traits |= pin->is_slope ? 0 : pin->where->traits | pin->value->traits;
    return traits & READS_STATE;
}

static void note_slope(void *found, const Term *term) {
    if (term->kind != TERM_QUANTITY)
        return;
    EACH (pin, term->quantity->pins)
        if (pin->is_slope && !term_is_number(pin->value, 0))
            *(const Quantity **)found = term->quantity;
}

static void note_inflow(void *found, const Term *term) {
    *(bool *)found |= term->kind == TERM_INFLOW;
}

const IrExpr *lower_inflow(Lowering *l, const Term *term, At at) {
    const Quantity *sloped = NULL;
    term_walk(l->arena, &(Table){0}, term->arguments[0], note_slope, (void *)&sloped);
    bool has_inflow = false;
    term_walk(l->arena, &(Table){0}, term->arguments[0], note_inflow, &has_inflow);
    const IrExpr *zero = ir_number(l->ir, 0), *slope = zero;
    // What is already a divergence has had the slope, and itself has none.
    if (!sloped || has_inflow)
        return zero;
    if (named_quantity(term->arguments[0]) != sloped) {
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "'%s' has a slope on the boundary, which a formula of it does not inherit; write this with "
                 "grad(%s), as in div(k*grad(%s))",
                 sloped->name, sloped->name, sloped->name);
        return zero;
    }
    EACH (pin, sloped->pins)
        slope = ir_select(l->ir, lower_term(l, pin->where, at),
                          pin->is_slope ? lower_term(l, pin->value, at) : zero, slope);
    return ir_multiply(l->ir, lower_term(l, boundary_share(l->model), at), slope);
}
