// One step of a diagonally implicit Runge-Kutta method, or of an IMEX pair.
#include <math.h>

#include "compiler/lower/stepping.h"

// Of the step's own tolerance. A stage's is measured against its change, which is a small part of the state.
static const double STAGE_TOLERANCE = 1;

// An unknown's two rates at one stage. Either is null if it has no such part, or nothing needs it.
typedef struct Slopes {
    const IrExpr *explicit, *implicit;
} Slopes;

typedef struct Step {
    Lowering *l;
    const Method *method;
    const Stages *stages;
    QuantityList unknowns;
    bool estimates_error;
    int taken; // stages
    const IrExpr **start;
    Slopes *slopes[MAX_STAGES];
    Changes bases; // of the latest stage that was solved for, one for each unknown with an implicit part
} Step;

static const double *row_of(const Step *step, const double *matrix, int stage) {
    return matrix ? &matrix[(size_t)stage * (size_t)step->method->stages] : NULL;
}

static double diagonal_of(const Step *step, int stage) {
    return row_of(step, step->method->a, stage)[stage];
}

// The step times a weighted sum of the first `count` stages' rates; null if it is empty.
static const IrExpr *weigh(const Step *step, int unknown, const double *explicit, const double *implicit,
                           int count) {
    Ir *ir = step->l->ir;
    const IrExpr *sum = NULL;
    for (int j = 0; j < count; j++) {
        const Slopes *slopes = &step->slopes[j][unknown];
        if (slopes->explicit && explicit[j] != 0)
            sum = ir_accumulate(ir, sum, ir_number(ir, explicit[j]), slopes->explicit);
        if (slopes->implicit && implicit[j] != 0)
            sum = ir_accumulate(ir, sum, ir_number(ir, implicit[j]), slopes->implicit);
    }
    return sum ? ir_multiply(ir, step_times(step->l, 1), sum) : NULL;
}

static const IrExpr *plus(Ir *ir, const IrExpr *value, const IrExpr *change) {
    return change ? ir_add(ir, value, change) : value;
}

static const IrExpr *base_of(const Step *step, int unknown, int stage) {
    const Method *method = step->method;
    return plus(
        step->l->ir, step->start[unknown],
        weigh(step, unknown, row_of(step, method->a_explicit, stage), row_of(step, method->a, stage), stage));
}

static const IrExpr *current(const Step *step, int unknown) {
    return read_home(step->l, step->l->homes[step->unknowns.items[unknown]->id]);
}

// ---- Solving a stage ----

// The last stage's rate is a guide only if the step resolves the solution, and if it was itself solved for.
static const IrExpr *guess_of(const Step *step, int unknown, int stage) {
    if (!step->stages->parts[unknown].implicit)
        return base_of(step, unknown, stage);
    if (!step->estimates_error || !stage || diagonal_of(step, stage - 1) == 0)
        return current(step, unknown);
    return ir_accumulate(step->l->ir, base_of(step, unknown, stage),
                         step_times(step->l, diagonal_of(step, stage)),
                         step->slopes[stage - 1][unknown].implicit);
}

// From the current values to those that meet the stage's equations, with the bases that are in `step`.
static void solve_stage(const Step *step, int stage) {
    Lowering *l = step->l;
    const Solve *solve = step->stages->solve;
    EACH (base, step->bases)
        l->homes[base->quantity->id] = base->home;
    emit_set(l, l->homes[solve->weight->id].slot, step_times(l, diagonal_of(step, stage)));
    const IrExpr *tolerance =
        ir_multiply(l->ir, ir_number(l->ir, STAGE_TOLERANCE), ir_slot(l->ir, COURANT_SLOT_TOLERANCE));
    lower_solve(l, solve, step->estimates_error ? tolerance : NULL);

    Changes positions = {0};
    EACH (position, solve->substitutions)
        add_change(l, &positions, position->target,
                   lower_term(l, position->value, at_quantity(l, position->target)));
    compute_changes(l, &positions, NULL);
    adopt_changes(l, &positions);
    note_solved_with(l, solve);
    EACH (base, step->bases)
        l->homes[base->quantity->id] = l->own[base->quantity->id];
}

// Evaluating a stiff rate would magnify the solve's error, so it is taken from the equation that was solved.
static void infer_rates(Step *step, int stage) {
    Lowering *l = step->l;
    Ir *ir = l->ir;
    const IrExpr *per_weight = ir_divide(ir, ir_number(ir, 1), step_times(l, diagonal_of(step, stage)));
    Changes rates = {0};
    for (int i = 0; i < step->unknowns.count; i++) {
        const Quantity *unknown = step->unknowns.items[i];
        if (!step->stages->parts[i].implicit)
            continue;
        const IrExpr *change =
            ir_subtract(ir, current(step, i), read_home(l, step->bases.items[rates.count].home));
        add_change(
            l, &rates, unknown,
            ir_select(ir, is_fixed(l, unknown), ir_number(ir, 0), ir_multiply(ir, change, per_weight)));
    }
    compute_changes(l, &rates, NULL);
    for (int i = 0, next = 0; i < step->unknowns.count; i++)
        if (step->stages->parts[i].implicit)
            step->slopes[stage][i].implicit = read_home(l, rates.items[next++].home);
}

static void enter_stage(Step *step, int stage) {
    Lowering *l = step->l;
    const bool is_solved = diagonal_of(step, stage) != 0;
    Changes values = {0};
    Changes bases = {0};
    for (int i = 0; i < step->unknowns.count; i++) {
        add_change(l, &values, step->unknowns.items[i],
                   is_solved ? guess_of(step, i, stage) : base_of(step, i, stage));
        if (is_solved && step->stages->parts[i].implicit)
            add_change(l, &bases, step->stages->parts[i].base, base_of(step, i, stage));
    }
    compute_changes(l, &bases, NULL);
    compute_changes(l, &values, NULL);
    set_stage_time(l, method_stage_time(step->method, stage));
    adopt_changes(l, &values);
    if (!is_solved)
        return;
    step->bases = bases;
    solve_stage(step, stage);
    infer_rates(step, stage);
}

// ---- Rates that are evaluated ----

static bool is_needed(const Step *step, const double *matrix, const double *weights, int stage) {
    bool needed = weights[stage] != 0 || (step->estimates_error && step->method->b_hat[stage] != 0);
    for (int later = stage + 1; later < step->method->stages; later++)
        needed |= row_of(step, matrix, later)[stage] != 0;
    return needed;
}

static void evaluate_rates(Step *step, int stage, bool is_implicit) {
    Lowering *l = step->l;
    QuantityList unknowns = {0};
    TermList terms = {0};
    LIST(const IrExpr **) places = {0};
    for (int i = 0; i < step->unknowns.count; i++) {
        const RateParts *parts = &step->stages->parts[i];
        Slopes *slopes = &step->slopes[stage][i];
        if (!(is_implicit ? parts->implicit : parts->explicit))
            continue;
        PUSH(l->arena, unknowns, step->unknowns.items[i]);
        PUSH(l->arena, terms, is_implicit ? parts->implicit : parts->explicit);
        PUSH(l->arena, places, is_implicit ? &slopes->implicit : &slopes->explicit);
    }
    const Changes rates = compute_rate_terms(l, unknowns, terms.items);
    for (int i = 0; i < places.count; i++)
        *places.items[i] = read_home(l, rates.items[i].home);
}

static void take_stage(Step *step, int stage) {
    const Method *method = step->method;
    step->slopes[stage] = NEW_ARRAY(step->l->arena, Slopes, step->unknowns.count);
    if (stage || diagonal_of(step, 0) != 0)
        enter_stage(step, stage);
    if (diagonal_of(step, stage) == 0 && is_needed(step, method->a, method->b, stage))
        evaluate_rates(step, stage, true);
    if (method->a_explicit && is_needed(step, method->a_explicit, method->b_explicit, stage))
        evaluate_rates(step, stage, false);
}

// ---- The error ----

// Shampine's filter: an error counts for as much as it would change the last stage, in which stiff modes die.
static void damp_errors(Step *step, const IrExpr **errors) {
    Lowering *l = step->l;
    Changes again = {0};
    const IrExpr **before = NEW_ARRAY(l->arena, const IrExpr *, step->unknowns.count);
    for (int i = 0, next = 0; i < step->unknowns.count; i++) {
        before[i] = current(step, i);
        add_change(l, &again, step->unknowns.items[i], before[i]);
        Change *base = step->stages->parts[i].implicit ? &step->bases.items[next++] : NULL;
        if (base)
            base->value = ir_add(l->ir, read_home(l, base->home), errors[i]);
    }
    compute_changes(l, &step->bases, NULL);
    compute_changes(l, &again, NULL);
    adopt_changes(l, &again);
    solve_stage(step, step->method->stages - 1);
    for (int i = 0; i < step->unknowns.count; i++)
        if (step->stages->parts[i].implicit)
            errors[i] = ir_subtract(l->ir, current(step, i), before[i]);
}

static const IrExpr **estimate_errors(Step *step) {
    const Method *method = step->method;
    double explicit[MAX_STAGES] = {0};
    double implicit[MAX_STAGES] = {0};
    for (int j = 0; j < method->stages; j++) {
        explicit[j] = method->b_explicit ? method->b_explicit[j] - method->b_hat[j] : 0;
        implicit[j] = method->b[j] - method->b_hat[j];
    }
    const IrExpr **errors = NEW_ARRAY(step->l->arena, const IrExpr *, step->unknowns.count);
    for (int i = 0; i < step->unknowns.count; i++)
        errors[i] =
            plus(step->l->ir, ir_number(step->l->ir, 0), weigh(step, i, explicit, implicit, step->taken));
    if (diagonal_of(step, method->stages - 1) != 0 && method_overrates_stiff_error(method))
        damp_errors(step, errors);
    return errors;
}

// The noise comes first, so that the stages damp it as they do all else.
static void start_with_noise(Step *step) {
    Lowering *l = step->l;
    const IrExpr **noisy = add_noise(l, step->unknowns);
    Changes changes = {0};
    for (int i = 0; i < step->unknowns.count; i++)
        if (noisy[i] != current(step, i))
            add_change(l, &changes, step->unknowns.items[i], noisy[i]);
    compute_changes(l, &changes, NULL);
    adopt_changes(l, &changes);
    step->start = NEW_ARRAY(l->arena, const IrExpr *, step->unknowns.count);
    for (int i = 0; i < step->unknowns.count; i++)
        step->start[i] = current(step, i);
}

static bool ends_on_last_stage(const Step *step) {
    const Method *method = step->method;
    const int last = method->stages - 1;
    for (int j = 0; j <= last; j++)
        if (method->b[j] != row_of(step, method->a, last)[j])
            return false;
    return diagonal_of(step, last) != 0;
}

// Where the last stage is the result, summing the rates again would only add their rounding, which a long
// step magnifies.
static const IrExpr *result_of(const Step *step, int unknown) {
    const Method *method = step->method;
    if (ends_on_last_stage(step) && !step->stages->parts[unknown].explicit)
        return current(step, unknown);
    return plus(step->l->ir, step->start[unknown],
                weigh(step, unknown, method->b_explicit, method->b, step->taken));
}

void run_implicit(Lowering *l, const Method *method, bool estimates_error) {
    Step step = {.l = l,
                 .method = method,
                 .stages = l->model->schedule.stages,
                 .unknowns = l->model->unknowns,
                 .estimates_error = estimates_error};
    start_with_noise(&step);
    for (; step.taken < method->stages; step.taken++)
        take_stage(&step, step.taken);
    Changes results = {0};
    for (int i = 0; i < step.unknowns.count; i++)
        add_change(l, &results, step.unknowns.items[i], result_of(&step, i));
    finish_step(l, &results, step.start, estimates_error ? estimate_errors(&step) : NULL);
}
