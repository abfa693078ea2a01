// Params that are given when a built program runs, and the checks that it can honour them.
#include "compiler/lower/lowering.h"

void house_params(Lowering *l) {
    EACH (param, l->model->params) {
        CourantParam abi = param->abi;
        abi.slot = param->first ? l->own[param->first->id].slot : COURANT_NONE;
        abi.given_slot = ir_new_slot(l->ir);
        PUSH(l->arena, l->program->params, abi);
    }
}

// A false constant for a param that --set cannot reach.
static const IrExpr *is_given(Lowering *l, const Quantity *component) {
    for (int i = 0; i < l->model->params.count; i++) {
        spend(STEPS_FOR_TURN);
        const Quantity *first = l->model->params.items[i].first;
        if (first && first->family == component->family)
            return ir_convert(l->ir, ir_slot(l->ir, l->program->params.items[i].given_slot), IR_BOOL);
    }
    return ir_truth(l->ir, false);
}

void set_params(Lowering *l) {
    EACH (entry, l->model->quantities) {
        const Quantity *param = *entry;
        if (param->kind != QUANTITY_PARAM)
            continue;
        const int slot = l->own[param->id].slot;
        const IrExpr *usual = ir_convert(l->ir, lower_number(l, param->definition), IR_F64);
        emit_set(l, slot, ir_select(l->ir, is_given(l, param), ir_slot(l->ir, slot), usual));
    }
    for (int i = 0; i < l->model->params.count; i++)
        if (l->model->params.items[i].text)
            l->program->params.items[i].text = lower_string(l, l->model->params.items[i].text);
}

static const IrExpr *truth_at(Lowering *l, const Assumption *assumption, At at) {
    return ir_convert(l->ir, lower_term(l, assumption->holds, at), IR_BOOL);
}

static const IrExpr *is_true_anywhere(Lowering *l, CourantExtent extent, const IrExpr *truth) {
    IrSweep sweep = {.extent = extent};
    const int slot = add_reduction(l, &sweep, COURANT_REDUCE_MAX, truth);
    emit_sweep(l, sweep);
    return ir_less(l->ir, ir_number(l->ir, 0), ir_slot(l->ir, slot));
}

static const IrExpr *is_broken(Lowering *l, const Assumption *assumption) {
    Ir *ir = l->ir;
    if (assumption->scope == ONCE)
        return ir_not(ir, truth_at(l, assumption, at_nowhere(l)));
    if (assumption->scope == IN_SOME_CELL)
        return ir_not(ir, is_true_anywhere(l, own_extent(l, 0), truth_at(l, assumption, at_points(l, 0))));
    const IrExpr *fails = ir_not(ir, truth_at(l, assumption, at_wall(l, 0, assumption->wall)));
    return is_true_anywhere(l, on_wall(own_extent(l, 0), assumption->wall),
                            unless_excluded(l, at_points(l, 0), fails, ir_truth(ir, false)));
}

// Lowering a check may assume more, so the list can grow meanwhile.
static void check_assumptions(Lowering *l, bool on_grid) {
    Table checked = {0};
    for (int i = 0; i < l->model->assumptions.count; i++) {
        const Assumption assumption = l->model->assumptions.items[i];
        if ((assumption.scope != ONCE) != on_grid)
            continue;
        const IrExpr *broken = is_broken(l, &assumption);
        if (!table_add(l->arena, &checked, &broken->id, sizeof broken->id))
            continue;
        Message message = {0};
        say(l, &message, assumption.refusal, NULL);
        emit_report_if(l, broken, COURANT_REPORT_BAD_MODEL, assumption.span, &message);
    }
}

void lower_grid_checks(Lowering *l) {
    check_assumptions(l, true);
}

void lower_param_checks(Lowering *l) {
    check_assumptions(l, false);
    for (int i = 0; i < l->model->params.count; i++)
        l->program->params.items[i].is_fixed = l->model->params.items[i].abi.is_fixed;
}
