// One step of the equations, as stages.
#include <math.h>

#include "compiler/ir/condense.h"
#include "compiler/lower/stepping.h"

// Each unknown's own equation is to blame.
static const Span EQUATIONS = {0};

const IrExpr *step_times(Lowering *l, double factor) {
    return ir_multiply(l->ir, ir_number(l->ir, factor), ir_slot(l->ir, COURANT_SLOT_STEP));
}

// All stages read one slot, so that their kernels can be the same code.
void set_stage_time(Lowering *l, double fraction) {
    emit_set(l, l->stage_time_slot,
             ir_add(l->ir, ir_slot(l->ir, COURANT_SLOT_TIME), step_times(l, fraction)));
    l->time = ir_slot(l->ir, l->stage_time_slot);
    if (fraction != 0)
        outdate_by_time(l);
}

const IrExpr *lower_rate_term(Lowering *l, const Quantity *unknown, const Term *term) {
    const At at = at_quantity(l, unknown);
    const IrExpr *zero = ir_number(l->ir, 0);
    const IrExpr *rate = lower_term(l, term, at);
    EACH (position, l->model->unknowns)
        if (l->grid->holes.count && (*position)->velocity == unknown)
            rate = ir_multiply(l->ir, rate, mobility_near_holes(l, *position));
    return unless_absent(l, unknown, ir_select(l->ir, is_fixed(l, unknown), zero, rate), zero);
}

static const IrExpr *lower_rate(Lowering *l, const Quantity *unknown) {
    return lower_rate_term(l, unknown, unknown->rate);
}

Changes compute_rate_terms(Lowering *l, QuantityList unknowns, const Term *const *terms) {
    const IrExpr **values = NEW_ARRAY(l->arena, const IrExpr *, unknowns.count);
    for (int i = 0; i < unknowns.count; i++)
        values[i] = lower_rate_term(l, unknowns.items[i], terms[i]);
    ir_condense(l->ir, values, unknowns.count);
    Changes rates = {0};
    for (int i = 0; i < unknowns.count; i++)
        add_change(l, &rates, unknowns.items[i], values[i]);
    compute_changes(l, &rates, NULL);
    return rates;
}

Changes compute_rates(Lowering *l, QuantityList unknowns) {
    const Term **terms = NEW_ARRAY(l->arena, const Term *, unknowns.count);
    for (int i = 0; i < unknowns.count; i++)
        terms[i] = unknowns.items[i]->rate;
    return compute_rate_terms(l, unknowns, terms);
}

// The runtime may have written to the states, and may again.
void lower_rates(Lowering *l) {
    outdate_by_step(l);
    const Changes rates = compute_rates(l, l->model->unknowns);
    outdate_by_step(l);
    const Change *rate = rates.items;
    EACH (state, l->program->states) {
        if (!state->abi.evolves)
            continue;
        state->rate = (rate++)->home;
        if (state->rate.array)
            state->rate.array->outlives_procedure = true;
    }
}

// Itô's rule: the noise's factor is taken at the start of the step, whatever integrates the rest. Gives each
// unknown's value with that increment added.
const IrExpr **add_noise(Lowering *l, QuantityList unknowns) {
    const IrExpr **values = NEW_ARRAY(l->arena, const IrExpr *, unknowns.count);
    Changes noisy = {0};
    for (int i = 0; i < unknowns.count; i++) {
        const Quantity *unknown = unknowns.items[i];
        values[i] = read_home(l, l->homes[unknown->id]);
        if (!(unknown->rate->traits & HAS_NOISE))
            continue;
        const IrExpr *quiet = lower_rate(l, unknown);
        l->epoch.has_noise = true;
        l->epoch.terms = (Table){0};
        const IrExpr *noise = ir_subtract(l->ir, lower_rate(l, unknown), quiet);
        l->epoch.has_noise = false;
        l->epoch.terms = (Table){0};
        add_change(l, &noisy, unknown, ir_accumulate(l->ir, values[i], step_times(l, 1), noise));
    }
    compute_changes(l, &noisy, NULL);
    for (int i = 0, next = 0; i < unknowns.count; i++)
        if (unknowns.items[i]->rate->traits & HAS_NOISE)
            values[i] = read_home(l, noisy.items[next++].home);
    return values;
}

// ---- Runge-Kutta ----

typedef struct Flow {
    Lowering *l;
    const Method *method;
    QuantityList unknowns;
    double length; // as a fraction of the step
    bool moves_time, estimates_error;
    const IrExpr **start, **base; // for each unknown: its value before, and what the weighted rates add to
    const IrExpr **sums;          // of the weighted rates so far; null while there are none
    Changes rates[MAX_STAGES];
} Flow;

static const IrExpr *weigh_rates(const Flow *flow, int unknown, const double *weights, int stages) {
    const IrExpr *sum = NULL;
    for (int j = 0; j < stages; j++)
        if (weights[j] != 0)
            sum = ir_accumulate(flow->l->ir, sum, ir_number(flow->l->ir, weights[j]),
                                read_home(flow->l, flow->rates[j].items[unknown].home));
    return sum;
}

static const IrExpr *step_from(const Flow *flow, const IrExpr *value, const IrExpr *slope) {
    if (!slope)
        return value;
    // A lone rate's weight goes into the step, where it costs nothing for each point.
    const bool is_lone =
        slope->kind == IR_OPERATION && slope->op == OP_MULTIPLY && slope->arguments[0]->kind == IR_CONSTANT;
    const double weight = is_lone ? slope->arguments[0]->number : 1;
    return ir_accumulate(flow->l->ir, value, step_times(flow->l, flow->length * weight),
                         is_lone ? slope->arguments[1] : slope);
}

static bool is_needed_later(const Method *method, int stage, int stages) {
    for (int later = stage + 2; later < stages; later++)
        if (method->a[(later * method->stages) + stage] != 0)
            return true;
    return false;
}

// A rate that only the next stage needs goes into a running sum, and so is never stored.
static void add_to_sums(Flow *flow, int stage, int stages) {
    Lowering *l = flow->l;
    const double weight = flow->method->b[stage];
    if (weight == 0)
        return;
    Changes sums = {0};
    for (int i = 0; i < flow->unknowns.count; i++) {
        flow->sums[i] = ir_accumulate(l->ir, flow->sums[i], ir_number(l->ir, weight),
                                      read_home(l, flow->rates[stage].items[i].home));
        add_change(l, &sums, flow->unknowns.items[i], flow->sums[i]);
    }
    if (flow->estimates_error || stage == stages - 1 || is_needed_later(flow->method, stage, stages))
        return;
    compute_changes(l, &sums, NULL);
    for (int i = 0; i < sums.count; i++)
        flow->sums[i] = read_home(l, sums.items[i].home);
}

static void enter_stage(const Flow *flow, int stage) {
    Lowering *l = flow->l;
    Changes values = {0};
    for (int i = 0; i < flow->unknowns.count; i++) {
        const IrExpr *slope =
            weigh_rates(flow, i, &flow->method->a[(size_t)stage * (size_t)flow->method->stages], stage);
        add_change(l, &values, flow->unknowns.items[i], step_from(flow, flow->start[i], slope));
    }
    compute_changes(l, &values, NULL);
    if (flow->moves_time)
        set_stage_time(l, method_stage_time(flow->method, stage));
    adopt_changes(l, &values);
}

static void measure_error(Lowering *l, const CourantState *state, const Change *change, const IrExpr *start,
                          const IrExpr *error) {
    Ir *ir = l->ir;
    const IrExpr *result = read_home(l, change->home);
    error = ir_abs(ir, error);
    const IrExpr *size = ir_abs(ir, result);
    const IrExpr *allowed =
        ir_accumulate(ir, ir_slot(ir, state->absolute_slot), ir_slot(ir, COURANT_SLOT_TOLERANCE),
                      ir_binary(ir, OP_MAX, size, ir_abs(ir, start)));
    const IrExpr *ratio =
        ir_select(ir, ir_equal(ir, error, ir_number(ir, 0)), error, ir_divide(ir, error, allowed));
    // A result that overflowed would make any error look small.
    ratio = ir_select(ir, is_finite(l, result), ratio, ir_number(ir, NAN));
    const Quantity *quantity = change->quantity;
    if (!quantity->place.is_placed) {
        emit_set(l, state->size_slot, size);
        emit_set(l, state->error_slot, ratio);
        return;
    }
    IrSweep sweep = {.extent = own_extent(l, quantity->place.stagger)};
    PUSH(l->arena, sweep.reductions,
         (IrReduction){COURANT_REDUCE_MAX, state->size_slot, ir_convert(ir, size, IR_F64)});
    PUSH(l->arena, sweep.reductions,
         (IrReduction){COURANT_REDUCE_MAX, state->error_slot, ir_convert(ir, ratio, IR_F64)});
    emit_sweep(l, sweep);
}

void finish_step(Lowering *l, Changes *results, const IrExpr *const *start, const IrExpr *const *errors) {
    // An adaptive step may fail, and is then taken again.
    compute_changes(l, results, errors ? NULL : &EQUATIONS);
    int unknown = 0;
    EACH (state, l->program->states) {
        if (!errors || !state->abi.evolves)
            continue;
        measure_error(l, &state->abi, &results->items[unknown], start[unknown], errors[unknown]);
        unknown++;
    }
    set_stage_time(l, 1);
    adopt_changes(l, results);
}

static const IrExpr **estimate_errors(const Flow *flow) {
    double weights[MAX_STAGES] = {0};
    for (int j = 0; j < flow->method->stages; j++)
        weights[j] = flow->method->b[j] - flow->method->b_hat[j];
    const IrExpr **errors = NEW_ARRAY(flow->l->arena, const IrExpr *, flow->unknowns.count);
    for (int i = 0; i < flow->unknowns.count; i++)
        errors[i] = ir_multiply(flow->l->ir, step_times(flow->l, 1),
                                weigh_rates(flow, i, weights, flow->method->stages));
    return errors;
}

static void finish_flow(const Flow *flow) {
    Lowering *l = flow->l;
    Changes results = {0};
    for (int i = 0; i < flow->unknowns.count; i++)
        add_change(l, &results, flow->unknowns.items[i], step_from(flow, flow->base[i], flow->sums[i]));
    if (flow->moves_time) {
        finish_step(l, &results, flow->start, flow->estimates_error ? estimate_errors(flow) : NULL);
        return;
    }
    compute_changes(l, &results, &EQUATIONS);
    adopt_changes(l, &results);
}

static void run_flow(Flow *flow) {
    Lowering *l = flow->l;
    const int count = flow->unknowns.count;
    flow->start = NEW_ARRAY(l->arena, const IrExpr *, count);
    flow->sums = NEW_ARRAY(l->arena, const IrExpr *, count);
    for (int i = 0; i < count; i++)
        flow->start[i] = read_home(l, l->homes[flow->unknowns.items[i]->id]);
    flow->base = flow->base ? flow->base : flow->start;
    int stages = flow->method->stages;
    while (!flow->estimates_error && flow->method->b[stages - 1] == 0)
        stages--;
    for (int stage = 0; stage < stages; stage++) {
        if (stage)
            enter_stage(flow, stage);
        flow->rates[stage] = compute_rates(l, flow->unknowns);
        add_to_sums(flow, stage, stages);
    }
    finish_flow(flow);
}

void run_kick(Lowering *l, const Method *kicker, QuantityList kicked, double length) {
    run_flow(&(Flow){.l = l, .method = kicker, .unknowns = kicked, .length = length});
}

// ---- Whole steps ----

// A stability limit that moves may be passed between two checks, which shows as a surge in these.
static void measure_changes(Lowering *l) {
    Ir *ir = l->ir;
    const IrState *next = l->program->states.items;
    EACH (unknown, l->model->unknowns) {
        while (!next->abi.evolves)
            next++;
        const IrState *state = next++;
        const Quantity *quantity = *unknown;
        const IrExpr *change =
            ir_abs(ir, ir_subtract(ir, read_home(l, l->homes[quantity->id]), read_home(l, state->value)));
        if (!quantity->place.is_placed) {
            emit_set(l, state->abi.error_slot, change);
            continue;
        }
        IrSweep sweep = {.extent = own_extent(l, quantity->place.stagger)};
        PUSH(l->arena, sweep.reductions,
             (IrReduction){COURANT_REDUCE_MAX, state->abi.error_slot, ir_convert(ir, change, IR_F64)});
        emit_sweep(l, sweep);
    }
}

static void lower_step_by(Lowering *l, const Method *method, bool estimates_error) {
    const Schedule *schedule = &l->model->schedule;
    const QuantityList unknowns = l->model->unknowns;
    set_stage_time(l, 0);
    // A step that was undone, or that failed, leaves the answers of its stages behind.
    if (schedule->stepping != COURANT_STEPS_CONSTANT || method->is_implicit)
        outdate_by_step(l);
    if (method->is_implicit)
        run_implicit(l, method, estimates_error);
    else if (method->kind == METHOD_SYMPLECTIC)
        run_symplectic(l);
    else
        run_flow(&(Flow){.l = l,
                         .method = method,
                         .unknowns = unknowns,
                         .length = 1,
                         .moves_time = true,
                         .estimates_error = estimates_error,
                         .base = add_noise(l, unknowns)});
    if (schedule->stepping == COURANT_STEPS_STABLE && !model_has_constant_jacobian(l->model))
        measure_changes(l);
    IrHome *next = NEW_ARRAY(l->arena, IrHome, l->model->quantities.count);
    int unknown = 0;
    EACH (state, l->program->states)
        if (state->abi.evolves)
            next[unknowns.items[unknown++]->id] =
                schedule->stepping == COURANT_STEPS_CONSTANT ? state->value : state->next;
    commit(l, next);
}

void lower_step(Lowering *l) {
    lower_step_by(l, l->model->schedule.method, l->model->schedule.stepping == COURANT_STEPS_ADAPTIVE);
}

void lower_stiff_step(Lowering *l) {
    lower_step_by(l, l->model->schedule.fallback, true);
}

// Time is computed afresh from the count of steps, so that rounding does not pile up.
void count_step(Lowering *l) {
    Ir *ir = l->ir;
    const IrExpr *steps = ir_slot(ir, COURANT_SLOT_STEPS);
    emit_set(l, COURANT_SLOT_STEPS, ir_add(ir, steps, ir_number(ir, 1)));
    emit_set(
        l, COURANT_SLOT_TIME,
        ir_add(ir, ir_slot(ir, COURANT_SLOT_START), ir_multiply(ir, steps, ir_slot(ir, COURANT_SLOT_STEP))));
}
