// Steps of kicks and drifts.
#include <math.h>

#include "compiler/lower/stepping.h"

// With the velocities held, one Euler step moves the positions exactly. Time moves with them.
static void drift(Lowering *l, QuantityList positions, double length, double reached) {
    set_stage_time(l, fabs(reached - 1) < 1e-9 ? 1 : reached);
    aim_drift(l, step_times(l, length));
    Changes moved_on = {0};
    EACH (position, positions)
        add_change(l, &moved_on, *position,
                   ir_accumulate(l->ir, read_home(l, l->homes[(*position)->id]), step_times(l, length),
                                 lower_rate_term(l, *position, (*position)->rate)));
    compute_changes(l, &moved_on, &(Span){0});
    adopt_changes(l, &moved_on);
}

// Along a constraint a drift has only order 2, so a method of more takes it as a triple jump, of order 4.
static void drift_to_order(Lowering *l, QuantityList positions, double length, double reached) {
    bool is_curved = false;
    EACH (solve, l->model->solves)
        is_curved |= (*solve)->aiming != NULL;
    const double outer = length / (2 - cbrt(2));
    if (is_curved && l->model->schedule.method->order > 2) {
        drift(l, positions, outer, reached - length + outer);
        drift(l, positions, length - (2 * outer), reached - outer);
        length = outer;
    }
    drift(l, positions, length, reached);
}

static void kick_by_noise(Lowering *l, QuantityList kicked) {
    const IrExpr **values = add_noise(l, kicked);
    Changes changes = {0};
    for (int i = 0; i < kicked.count; i++)
        add_change(l, &changes, kicked.items[i], values[i]);
    compute_changes(l, &changes, NULL);
    adopt_changes(l, &changes);
}

// First-order unknowns go with the velocities.
static QuantityList unknowns_that(Lowering *l, bool drift) {
    QuantityList found = {0};
    EACH (unknown, l->model->unknowns)
        if (((*unknown)->velocity != NULL) == drift)
            PUSH(l->arena, found, *unknown);
    return found;
}

// Of the first `count` stages.
static void kick_and_drift(Lowering *l, int count, bool has_kicked) {
    const Schedule *schedule = &l->model->schedule;
    const Method *method = schedule->method;
    double reached = 0;
    for (int stage = 0; stage < count; stage++) {
        if (method->kick[stage] != 0 && (stage || !has_kicked))
            run_kick(l, schedule->kicker, unknowns_that(l, false), method->kick[stage]);
        reached += method->drift[stage];
        if (method->drift[stage] != 0)
            drift_to_order(l, unknowns_that(l, true), method->drift[stage], reached);
    }
}

void run_symplectic(Lowering *l) {
    if (model_has_noise(l->model))
        kick_by_noise(l, unknowns_that(l, false));
    kick_and_drift(l, l->model->schedule.method->stages, false);
}

// ---- Many steps in a row ----

static void note_clock(void *context, const Term *term) {
    *(bool *)context |= term->kind == TERM_SLOT;
}

bool steps_share_a_kick(const Lowering *l) {
    const Model *model = l->model;
    const Method *method = model->schedule.method;
    if (!method || method->kind != METHOD_SYMPLECTIC || method->kick[0] == 0 ||
        method->drift[method->stages - 1] != 0)
        return false;
    bool reads_clock = false;
    model_walk_equations(model, note_clock, &reads_clock);
    // Without a grid there is too little to save. A solve that is left out would change the next one's guess.
    return (l->grid->axis_count || model->sets.count) && !model->solves.count && !reads_clock &&
           !model_kicks_itself(model) && !model_has_noise(model) && !l->program->entries.after_step;
}

// The kicks stay apart, so that the bits do not depend on where a row of steps ends.
static void kick_across_steps(Lowering *l) {
    const Method *method = l->model->schedule.method;
    Changes rates = compute_rates(l, unknowns_that(l, false));
    Changes kicked = {0};
    EACH (rate, rates) {
        const IrExpr *value = read_home(l, l->homes[rate->quantity->id]);
        value = ir_accumulate(l->ir, value, step_times(l, method->kick[method->stages - 1]),
                              read_home(l, rate->home));
        add_change(l, &kicked, rate->quantity,
                   ir_accumulate(l->ir, value, step_times(l, method->kick[0]), read_home(l, rate->home)));
    }
    compute_changes(l, &kicked, &(Span){0});
    adopt_changes(l, &kicked);
}

void lower_joined_steps(Lowering *l) {
    Ir *ir = l->ir;
    const Schedule *schedule = &l->model->schedule;
    const int last = schedule->method->stages - 1;
    kick_and_drift(l, last, false);
    commit(l, l->own);

    const IrExpr *next = ir_add(ir, ir_slot(ir, COURANT_SLOT_STEPS), ir_number(ir, 1));
    IrStmt *loop = emit(
        l, (IrStmt){.kind = IR_LOOP, .condition = ir_less(ir, next, ir_slot(ir, COURANT_SLOT_LAST_STEP))});
    IrBlock *outer = enter_block(l, &loop->otherwise);
    count_step(l);
    kick_across_steps(l);
    kick_and_drift(l, last, true);
    commit(l, l->own);
    l->block = outer;

    run_kick(l, schedule->kicker, unknowns_that(l, false), schedule->method->kick[last]);
    commit(l, l->own);
    count_step(l);
}
