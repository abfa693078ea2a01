// A field on faces that carries a wave ends on the staircase between the domain's cells and a region's,
// wherever the middle of a face may lie. There it has the value that a condition gives, or else follows its
// equation.
#include "compiler/lower/cuts.h"

// The line through the face, from the cell on one side of it to that on the other.
static Cut line_through(const Lowering *l, const Quantity *quantity, int direction) {
    const int axis = __builtin_ctz(quantity->place.stagger);
    return (Cut){moved(at_quantity(l, quantity), axis, -direction), axis, direction};
}

const IrExpr *unless_absent(Lowering *l, const Quantity *quantity, const IrExpr *value,
                            const IrExpr *otherwise) {
    if (!quantity->ends_on_staircase)
        return unless_excluded(l, at_quantity(l, quantity), value, otherwise);
    const Cut line = line_through(l, quantity, 1);
    return ir_select(l->ir, ir_or(l->ir, is_in_domain(l, line.from), is_in_domain(l, beyond(&line))), value,
                     otherwise);
}

typedef struct Given {
    const IrExpr *holds, *value;
} Given;

static Given given_on_staircase(Lowering *l, const Quantity *quantity) {
    Ir *ir = l->ir;
    const IrExpr *own = read_home(l, l->homes[quantity->id]);
    Given given = {ir_truth(ir, false), own};
    EACH (condition, quantity->conditions) {
        for (int direction = -1; (*condition)->wall >= FIRST_HOLE && direction <= 1; direction += 2) {
            const Cut line = line_through(l, quantity, direction);
            const IrExpr *holds =
                ir_and(ir, is_in_domain(l, line.from), condition_holds(l, quantity, *condition, &line, own));
            given = (Given){
                ir_or(ir, given.holds, holds),
                ir_select(ir, holds, value_by_condition(l, quantity, *condition, &line, own), given.value)};
        }
    }
    return given;
}

bool is_given_on_staircase(const Quantity *quantity) {
    EACH (condition, quantity->conditions)
        if ((*condition)->wall >= FIRST_HOLE)
            return quantity->ends_on_staircase && quantity->kind == QUANTITY_STATE;
    return false;
}

const IrExpr *is_fixed_on_staircase(Lowering *l, const Quantity *quantity) {
    return is_given_on_staircase(quantity) ? given_on_staircase(l, quantity).holds : ir_truth(l->ir, false);
}

void restore_staircase(Lowering *l, const Supply *supply) {
    if (!is_given_on_staircase(supply->quantity))
        return;
    IrSweep sweep = {.extent = own_extent(l, supply->stagger)};
    add_store(l, &sweep, supply->array, (Offset){0}, given_on_staircase(l, supply->quantity).value);
    emit_sweep(l, sweep);
}
