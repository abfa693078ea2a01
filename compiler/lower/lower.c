// The procedures of a program, and its description for the runtime.
#include <math.h>

#include "compiler/lower/lowering.h"

static const IrProcedure *procedure_of(Lowering *l, const char *name, void (*lower_body)(Lowering *)) {
    const IrProcedure *procedure = begin_procedure(l, name);
    lower_body(l);
    return procedure;
}

static const IrProcedure *function_of(Lowering *l, const char *name, const Term *result, IrType type) {
    const IrProcedure *procedure = begin_procedure(l, name);
    emit_set(l, COURANT_SLOT_RESULT, ir_convert(l->ir, lower_number(l, result), type));
    return procedure;
}

static const IrProcedure *block_of(Lowering *l, const char *name, const ActionList *actions) {
    const IrProcedure *procedure = begin_procedure(l, name);
    lower_actions(l, actions);
    return procedure;
}

// ---- States ----

static IrHome lasting_home(Lowering *l, const Quantity *quantity) {
    if (!quantity->place.is_placed)
        return (IrHome){.slot = ir_new_slot(l->ir)};
    IrArray *array = ir_new_array(l->ir, quantity->name);
    array->is_persistent = true;
    return (IrHome){.array = array};
}

static void describe_state(Lowering *l, const Quantity *quantity) {
    const CourantStepping stepping = l->model->schedule.stepping;
    const bool evolves = quantity->rate && stepping != COURANT_STEPS_NONE;
    const IrHome none = {.slot = COURANT_NONE};
    IrState state = {.value = l->own[quantity->id],
                     .rate = none,
                     .next =
                         evolves && stepping != COURANT_STEPS_CONSTANT ? lasting_home(l, quantity) : none};
    state.abi = (CourantState){.value = {.name = quantity->name, .stagger = quantity->place.stagger},
                               .site = site_of(l, quantity->span),
                               .family = quantity->family,
                               .is_multiplier = quantity->solved_by && quantity->solved_by->is_constraint,
                               .is_answer = quantity->solved_by != NULL,
                               .evolves = evolves};
    int32_t *const slots[] = {&state.abi.absolute_slot, &state.abi.size_slot, &state.abi.error_slot};
    for (int i = 0; i < COUNT_OF(slots); i++)
        *slots[i] = evolves ? ir_new_slot(l->ir) : COURANT_NONE;
    PUSH(l->arena, l->program->states, state);
}

static void house_quantities(Lowering *l) {
    const QuantityList quantities = l->model->quantities;
    l->own = NEW_ARRAY(l->arena, IrHome, quantities.count);
    EACH (entry, quantities) {
        const Quantity *quantity = *entry;
        if (quantity_is_stored(quantity) || quantity->kind == QUANTITY_PARAM)
            l->own[quantity->id] = lasting_home(l, quantity);
        if (quantity->kind == QUANTITY_STATE)
            describe_state(l, quantity);
    }
    l->homes = arena_copy(l->arena, l->own, (size_t)quantities.count * sizeof *l->own);
    l->stage_time_slot = ir_new_slot(l->ir);
    l->first_counter_slot = l->ir->slot_count;
    l->ir->slot_count += 1 + l->model->counter_count;
}

// ---- Procedures ----

static void set_constant(Lowering *l, int slot, const Term *term, double otherwise) {
    emit_set(l, slot, term ? lower_number(l, term) : ir_number(l->ir, otherwise));
}

static void lower_setup(Lowering *l) {
    const Schedule *schedule = &l->model->schedule;
    set_params(l);
    name_inputs(l);
    size_sets(l);
    for (int axis = 0; axis < MAX_AXES; axis++) {
        set_constant(l, COURANT_SLOT_LOW + axis, l->grid->axes[axis].low, 0);
        set_constant(l, COURANT_SLOT_HIGH + axis, l->grid->axes[axis].high, 1);
        set_constant(l, COURANT_SLOT_CELLS + axis, l->grid->axes[axis].cells, 1);
    }
    set_constant(l, COURANT_SLOT_START, schedule->start, 0);
    set_constant(l, COURANT_SLOT_END, schedule->end, 0);
    set_constant(l, COURANT_SLOT_STEP, schedule->stepping == COURANT_STEPS_CONSTANT ? schedule->step : NULL,
                 0);
    set_constant(l, COURANT_SLOT_TOLERANCE, schedule->tolerance, l->model->single_precision ? 1e-4 : 1e-6);
    set_constant(l, COURANT_SLOT_ABSOLUTE, schedule->absolute, NAN);
    set_constant(l, COURANT_SLOT_MAX_STEP, schedule->max_step, INFINITY);
    for (int i = 0; i < l->program->triggers.count; i++)
        if (l->program->triggers.items[i].abi.slot != COURANT_NONE)
            set_constant(l, l->program->triggers.items[i].abi.slot, l->model->triggers.items[i].value, 0);
}

static void emit_call(Lowering *l, const IrProcedure *callee) {
    if (callee)
        emit(l, (IrStmt){.kind = IR_CALL, .callee = callee});
}

static void lower_initialize(Lowering *l) {
    require_room_at_walls(l);
    emit_call(l, l->constants);
    lower_first_values(l);
    keep_constraints(l, NULL);
}

static void lower_restore(Lowering *l) {
    Changes unchanged = {0};
    EACH (quantity, l->model->quantities)
        if ((*quantity)->kind == QUANTITY_STATE)
            PUSH(l->arena, unchanged, (Change){.quantity = *quantity, .home = l->own[(*quantity)->id]});
    l->holds_solves = true;
    adopt_changes(l, &unchanged);
    l->holds_solves = false;
}

static void lower_advance(Lowering *l) {
    Ir *ir = l->ir;
    const IrExpr *steps = ir_slot(ir, COURANT_SLOT_STEPS);
    IrStmt *loop = emit(
        l, (IrStmt){.kind = IR_LOOP, .condition = ir_less(ir, steps, ir_slot(ir, COURANT_SLOT_LAST_STEP))});
    l->block = &loop->otherwise;
    emit_call(l, l->program->entries.integrate);
    count_step(l);
    emit_call(l, l->program->entries.after_step);
}

// Each update has already restored the pins that stand still, and a pass over a set for them is dear.
static bool has_only_still_pins(const Lowering *l) {
    const Method *method = l->model->schedule.method;
    bool are_still = !l->grid->axis_count && !(method && method->kind == METHOD_GSL);
    EACH (quantity, l->model->quantities)
        EACH (pin, (*quantity)->pins)
            are_still &= pin->is_slope || !(pin->value->traits & CHANGES);
    return are_still;
}

// What walls fix may follow time, which a `step` block finds already new.
static void lower_after_step(Lowering *l) {
    if (!has_only_still_pins(l))
        emit_call(l, l->program->entries.restore);
    outdate_by_step(l);
    keep_constraints(l, NULL);
    lower_actions(l, &l->model->step);
    refresh_drivers(l);
}

static void lower_bind_rates(Lowering *l) {
    const Problem *problem = problem_of(l, l->model->schedule.rates);
    l->program->entries.rates_problem = &problem->ir;
    lend_inputs(l, problem, false);
}

// It comes last, so that no problem which the usual course needs is taken for a part of it.
static void lower_fallback(Lowering *l) {
    l->is_in_reserve = true;
    l->program->entries.integrate_stiff = procedure_of(l, "integrate_stiff", lower_stiff_step);
    l->is_in_reserve = false;
    const Method *method = l->model->schedule.fallback;
    l->program->abi.stiff_method = (CourantMethod){.name = method->name,
                                                   .order = method->order,
                                                   .error_order = method->error_order,
                                                   .is_implicit = true};
}

// These come after all else, which may assume more of the params.
static void lower_for_building(Lowering *l) {
    Program *program = l->program;
    const int first = program->procedures.count;
    program->entries.refresh = procedure_of(l, "refresh", refresh_all);
    program->entries.check_grid = procedure_of(l, "check_grid", lower_grid_checks);
    program->entries.check_params = procedure_of(l, "check_params", lower_param_checks);
    for (int i = first; i < program->procedures.count; i++)
        program->procedures.items[i]->is_for_building = true;
}

// With the states that `initialize` leaves.
static void solve_unread(Lowering *l, IrProcedure *initialize) {
    l->block = &initialize->body;
    l->time = ir_slot(l->ir, COURANT_SLOT_TIME);
    forget(l);
    refresh_unread(l);
}

static void lower_triggers(Lowering *l) {
    EACH (trigger, l->model->triggers) {
        const bool is_when = trigger->kind == COURANT_WHEN;
        IrTrigger lowered = {.abi = {.kind = trigger->kind,
                                     .site = site_of(l, trigger->span),
                                     .changes_state = trigger->changes_state,
                                     .slot = trigger->value && !is_when ? ir_new_slot(l->ir) : COURANT_NONE}};
        lowered.condition = is_when ? function_of(l, "when", trigger->value, IR_BOOL) : NULL;
        if (is_when)
            lower_margin(l, trigger->value);
        lowered.body = block_of(l, "trigger", &trigger->body);
        PUSH(l->arena, l->program->triggers, lowered);
    }
}

// They come after the run's own procedures, which are then the same with and without them.
static void lower_looks(Lowering *l) {
    EACH (look, l->model->looks) {
        IrTrigger lowered = {
            .abi = {.kind = COURANT_LOOK, .changes_state = look->reads_solve, .slot = COURANT_NONE}};
        lowered.body = block_of(l, "look", &(ActionList){.items = &look->action, .count = 1});
        PUSH(l->arena, l->program->triggers, lowered);
    }
}

static void lower_stepping(Lowering *l) {
    const Schedule *schedule = &l->model->schedule;
    IrEntries *entries = &l->program->entries;
    const IrProcedure *restore = procedure_of(l, "restore", lower_restore);
    entries->restore = restore->body.count ? restore : NULL;
    if (schedule->method) {
        entries->rates = procedure_of(l, "rates", lower_rates);
        entries->integrate =
            schedule->method->kind == METHOD_GSL ? NULL : procedure_of(l, "integrate", lower_step);
    }
    if (schedule->rates)
        entries->bind_rates = procedure_of(l, "bind_rates", lower_bind_rates);
    if (l->model->step.count || entries->restore || l->standing.count)
        entries->after_step = procedure_of(l, "after_step", lower_after_step);
    if (schedule->stepping == COURANT_STEPS_CONSTANT)
        entries->advance =
            procedure_of(l, "advance", steps_share_a_kick(l) ? lower_joined_steps : lower_advance);
    if (schedule->stepping == COURANT_STEPS_COMPUTED)
        entries->choose_step = function_of(l, "choose_step", schedule->step, IR_F64);
    const IrProcedure *may_switch = begin_procedure(l, "may_switch");
    entries->may_switch = lower_switches(l) ? may_switch : NULL;
    const IrProcedure *forcing = begin_procedure(l, "forcing");
    entries->forcing = lower_forcing(l) ? forcing : NULL;
}

// ---- The description ----

static CourantMethod describe_method(Lowering *l, const Schedule *schedule) {
    const Method *method = schedule->method;
    CourantMethod abi = {.name = method->name,
                         .order = method->order,
                         .error_order = method->error_order,
                         .is_implicit = method->is_implicit,
                         .is_split = method->a_explicit != NULL,
                         .was_chosen = schedule->was_chosen};
    if (method->kind == METHOD_SYMPLECTIC)
        abi.oscillation_limit = method_oscillation_limit(method);
    const bool is_damped = method->kind == METHOD_SYMPLECTIC && model_kicks_itself(l->model);
    for (int i = 1; is_damped && i <= COURANT_DAMPINGS; i++) {
        const double limit =
            method_damped_limit(l->arena, method, schedule->kicker, (double)i / COURANT_DAMPINGS);
        abi.damping_loss[i] = 1 - (limit / abi.oscillation_limit);
    }
    if (method->kind == METHOD_RUNGE_KUTTA && !method->is_implicit) {
        abi.amplification = method_amplification(l->arena, method);
        abi.amplification_count = method->stages + 1;
    }
    return abi;
}

static void describe_axis(Lowering *l, int index) {
    const Axis *axis = &l->grid->axes[index];
    const int least = l->least_cells[index] > 1 ? l->least_cells[index] : 1;
    l->program->abi.axes[index] = (CourantAxis){.name = axis->name,
                                                .least_cells = least,
                                                .periodic = axis->periodic,
                                                .mirrors_map = l->model->order == 2};
    if (axis->map)
        l->program->entries.maps[index] = function_of(l, "map", axis->map, IR_F64);
    if (axis->cells->value < least)
        diagnose(l->diagnostics, SEVERITY_ERROR, axis->span,
                 "'%s' has %g cell%s, but its walls need at least %d to keep order %d; use more cells, or "
                 "leave the axis out",
                 axis->name, axis->cells->value, axis->cells->value == 1 ? "" : "s", least, wall_order(l));
}

static void describe_model(Lowering *l) {
    const Model *model = l->model;
    CourantModel *abi = &l->program->abi;
    abi->path = model->source->path;
    abi->text = arena_text(l->arena, model->source->text, (size_t)model->source->length);
    abi->imported_text = model->imported_text;
    abi->geometry = l->grid->geometry;
    abi->overrides = model->overrides;
    abi->text_digest = model->text_digest;
    abi->source_crc = model->source_crc;
    abi->counter_slot = l->first_counter_slot;
    abi->counter_count = 1 + model->counter_count;
    abi->single_precision = model->single_precision;
    abi->axis_count = l->grid->axis_count;
    abi->grid_site = site_of(l, l->grid->span);
    EACH (set, model->sets)
        if (!abi->grid_site.file)
            abi->grid_site = site_of(l, set->span);
    abi->integrate_site = site_of(l, model->schedule.span);
    abi->stepping = model->schedule.stepping;
    abi->until_steady = model->schedule.until_steady;
    abi->has_constant_jacobian = model_has_constant_jacobian(model);
    abi->problem_count = l->program->problems.count;
    abi->has_standing_solves = model->solves.count > 0;
    abi->has_noise = model_has_noise(model);
    if (model->schedule.method)
        abi->method = describe_method(l, &model->schedule);
    for (int axis = 0; axis < l->grid->axis_count; axis++)
        describe_axis(l, axis);
}

Program *lower_model(Model *model, Diagnostics *diagnostics) {
    grant_steps_for_lowering();
    Arena *arena = diagnostics->arena;
    Program *program = NEW(arena, Program);
    program->ir = (Ir){
        .arena = arena, .real = model->single_precision ? IR_F32 : IR_F64, .slot_count = COURANT_FIXED_SLOTS};
    Lowering l = {.model = model,
                  .grid = &model->grid,
                  .diagnostics = diagnostics,
                  .arena = arena,
                  .program = program,
                  .ir = &program->ir};
    house_quantities(&l);
    house_params(&l);
    house_inputs(&l);
    house_sets(&l);
    l.constants = begin_procedure(&l, "constants");
    lower_making(&l);
    open_standing_solves(&l);
    IrProcedure *initialize = begin_procedure(&l, "initialize");
    program->entries.initialize = initialize;
    lower_initialize(&l);
    lower_triggers(&l);
    if (model->schedule.stepping != COURANT_STEPS_NONE)
        lower_stepping(&l);
    solve_unread(&l, initialize);
    lower_looks(&l);
    if (model->schedule.fallback)
        lower_fallback(&l);
    program->entries.check_pins = lower_pin_checks(&l);
    program->entries.setup = procedure_of(&l, "setup", lower_setup);
    program->entries.constants = l.constants;
    program->entries.outdate = procedure_of(&l, "outdate", outdate_all);
    if (model->inputs.count && model->grid.holes.count)
        program->entries.mark_excluded = procedure_of(&l, "mark_excluded", mark_excluded);
    locate_cuts(&l);
    describe_model(&l);
    lower_for_building(&l);
    return diagnostics->error_count ? NULL : program;
}
