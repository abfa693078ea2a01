// The points of a set whose values are given.
#include "compiler/lower/lowering.h"

const IrExpr *is_pinned(Lowering *l, const Quantity *quantity) {
    const IrExpr *pinned = ir_truth(l->ir, false);
    EACH (pin, quantity->pins) {
        const IrExpr *where = lower_term(l, pin->where, at_quantity(l, quantity));
        pinned = pin->value ? ir_or(l->ir, pinned, where) : ir_and(l->ir, pinned, ir_not(l->ir, where));
    }
    return pinned;
}

void restore_pins(Lowering *l, const Supply *supply) {
    const Quantity *quantity = supply->quantity;
    if (!quantity->pins.count)
        return;
    const At at = at_quantity(l, quantity);
    const IrExpr *own = ir_load(l->ir, supply->array, (Offset){0});
    const IrExpr *value = own;
    EACH (pin, quantity->pins) {
        const IrExpr *given = pin->value ? ir_convert(l->ir, lower_term(l, pin->value, at), own->type) : own;
        value = ir_select(l->ir, lower_term(l, pin->where, at), given, value);
    }
    IrSweep sweep = {.extent = own_extent(l, supply->stagger)};
    add_store(l, &sweep, supply->array, (Offset){0}, value);
    emit_sweep(l, sweep);
}

bool pins_read_states(const Quantity *quantity) {
    unsigned traits = 0;
    EACH (pin, quantity->pins)
        traits |= pin->where->traits | (pin->value ? pin->value->traits : 0);
    return traits & READS_STATE;
}
