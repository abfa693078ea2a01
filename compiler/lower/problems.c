// A solve's equations as two procedures for the runtime: the residual, and its derivative.
//
// They read every state and local through a home of their own, which a call points at the current one. So one
// pair serves all the stages of a step.
#include "compiler/ir/condense.h"
#include "compiler/ir/couplings.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/prune.h"
#include "compiler/ir/rounding.h"
#include "compiler/ir/routes.h"
#include "compiler/ir/tangent.h"
#include "compiler/lower/lowering.h"

// A derived equation has no terms as written. Theirs would be differences of neighbours, so this much of its
// parts.
static const double DERIVED_SHARE = 1e-2;

static IrHome borrowed_home(Lowering *l, const Quantity *quantity) {
    if (!quantity->place.is_placed)
        return (IrHome){.slot = ir_new_slot(l->ir)};
    IrArray *array = ir_new_array(l->ir, quantity->name);
    array->is_persistent = array->is_borrowed = true;
    return (IrHome){.array = array};
}

static void house_arguments(Lowering *l) {
    if (l->given)
        return;
    l->given = NEW_ARRAY(l->arena, IrHome, l->model->quantities.count);
    EACH (quantity, l->model->quantities)
        l->given[(*quantity)->id] =
            quantity_is_stored(*quantity) ? borrowed_home(l, *quantity) : l->own[(*quantity)->id];
    l->given_time_slot = ir_new_slot(l->ir);
}

// ---- The residual ----

// The sum of the sizes of an equation's terms, with fixed factors multiplied in.
static const Term *size_of_terms(Terms *terms, const Term *whole, int depth) {
    enum { DEEPEST = 12 };
    const Term *term = term_unwrap(whole);
    const Term *const *parts = term->arguments;
    const Operation op = term->kind == TERM_OPERATION && depth < DEEPEST ? term->op : OPERATION_COUNT;
    if (op == OP_NEGATE)
        return size_of_terms(terms, parts[0], depth + 1);
    if (op == OP_SELECT) {
        const Term *then = size_of_terms(terms, parts[1], depth + 1);
        return term_select(terms, parts[0], then, size_of_terms(terms, parts[2], depth + 1));
    }
    const bool is_sum = op == OP_ADD || op == OP_SUBTRACT || op == OP_MIN || op == OP_MAX;
    const int factor = op == OP_MULTIPLY && term_is_formula(parts[0]) ? 0 : 1;
    if (!is_sum && !((op == OP_MULTIPLY || op == OP_DIVIDE) && term_is_formula(parts[factor])))
        return term_unary(terms, OP_ABS, term);
    const Term *first = size_of_terms(terms, parts[!factor], depth + 1);
    if (is_sum)
        return term_binary(terms, OP_ADD, first, size_of_terms(terms, parts[factor], depth + 1));
    return term_binary(terms, op, first, term_unary(terms, OP_ABS, parts[factor]));
}

static const IrExpr *unless_idle(Lowering *l, const Quantity *unknown, const Term *term) {
    const At at = at_quantity(l, unknown);
    const IrExpr *zero = ir_number(l->ir, 0);
    const IrExpr *value = lower_term(l, term, at);
    return unless_absent(l, unknown, ir_select(l->ir, is_fixed(l, unknown), zero, value), zero);
}

// A drift's impulse has the direction of the forces at the time when the drift begins.
Changes compute_substitutions(Lowering *l, const Solve *solve, bool moves_positions) {
    const IrExpr *now = l->time;
    if (solve->drift)
        l->time = ir_subtract(l->ir, now, read_home(l, l->homes[solve->drift->id]));
    Changes substituted = {0};
    EACH (substitution, solve->substitutions) {
        const Quantity *target = substitution->target;
        if (moves_positions || !target->velocity)
            add_change(l, &substituted, target,
                       unless_absent(l, target, lower_term(l, substitution->value, at_quantity(l, target)),
                                     ir_number(l->ir, 0)));
    }
    compute_changes(l, &substituted, NULL);
    l->time = now;
    return substituted;
}

static void prepare_unknowns(Lowering *l, const Solve *solve) {
    Changes guesses = {0};
    EACH (equation, solve->equations)
        PUSH(l->arena, guesses,
             (Change){.quantity = equation->unknown, .home = l->homes[equation->unknown->id]});
    adopt_changes(l, &guesses);
    Changes substituted = compute_substitutions(l, solve, true);
    adopt_changes(l, &substituted);
}

static void emit_measured(Lowering *l, const Equation *equation, const IrUnknown *unknown) {
    Ir *ir = l->ir;
    const Term *size =
        equation->size ? equation->size : size_of_terms(&l->model->terms, equation->residual, 0);
    const IrExpr *residual = unless_idle(l, equation->unknown, equation->residual);
    IrSweep sweep = {.extent = own_extent(l, unknown->abi.stagger)};
    const IrExpr *magnitude = ir_convert(ir, ir_magnitude(ir, l->block, &sweep.extent, residual), IR_F64);
    const IrExpr *terms = equation->is_derived
                              ? ir_multiply(ir, ir_number(ir, DERIVED_SHARE), magnitude)
                              : ir_convert(ir, unless_idle(l, equation->unknown, size), IR_F64);
    const IrExpr *square = ir_multiply(ir, magnitude, magnitude);
    if (!unknown->result.array) {
        emit_set(l, unknown->result.slot, residual);
        emit_set(l, unknown->abi.terms_slot, terms);
        emit_set(l, unknown->abi.rounding_slot, square);
        return;
    }
    add_store(l, &sweep, unknown->result.array, (Offset){0}, residual);
    PUSH(l->arena, sweep.reductions, (IrReduction){COURANT_REDUCE_SUM, unknown->abi.terms_slot, terms});
    PUSH(l->arena, sweep.reductions, (IrReduction){COURANT_REDUCE_SUM, unknown->abi.rounding_slot, square});
    emit_sweep(l, sweep);
}

static IrProcedure *begin_service(Lowering *l, const char *name) {
    IrProcedure *procedure = begin_procedure(l, name);
    procedure->serves_solve = true;
    l->homes = arena_copy(l->arena, l->given, (size_t)l->model->quantities.count * sizeof *l->given);
    l->time = ir_slot(l->ir, l->given_time_slot);
    return procedure;
}

static const IrProcedure *lower_residual(Lowering *l, const Solve *solve, const IrProblem *problem) {
    const IrProcedure *procedure = begin_service(l, "residual");
    prepare_unknowns(l, solve);
    for (int i = 0; i < solve->equations.count; i++)
        emit_measured(l, &solve->equations.items[i], &problem->unknowns[i]);
    return procedure;
}

// ---- Its derivative ----

static Changes compute_residuals(Lowering *l, const Solve *solve) {
    const int count = solve->equations.count;
    const IrExpr **values = NEW_ARRAY(l->arena, const IrExpr *, count);
    for (int i = 0; i < count; i++)
        values[i] = unless_idle(l, solve->equations.items[i].unknown, solve->equations.items[i].residual);
    ir_condense(l->ir, values, count);
    Changes residuals = {0};
    for (int i = 0; i < count; i++)
        add_change(l, &residuals, solve->equations.items[i].unknown, values[i]);
    compute_changes(l, &residuals, NULL);
    return residuals;
}

static IrProcedure *lower_tangent(Lowering *l, const IrProblem *problem, const char *name, bool is_noisy) {
    Ir *ir = l->ir;
    const Solve *solve = problem->solve;
    IrProcedure *procedure = begin_service(l, name);
    prepare_unknowns(l, solve);
    const Changes residuals = compute_residuals(l, solve);
    Twins twins = {.ir = ir,
                   .ignores_steep = true,
                   .adds_rounding = is_noisy,
                   .includes_far = ir_convert(ir, ir_slot(ir, problem->abi.far_slot), IR_BOOL)};
    IrHome *results = NEW_ARRAY(l->arena, IrHome, residuals.count);
    for (int i = 0; i < residuals.count; i++) {
        results[i] = problem->unknowns[i].result;
        twins_add(&twins, problem->unknowns[i].value, problem->unknowns[i].direction);
        twins_add(&twins, residuals.items[i].home, results[i]);
    }
    if (problem->abi.time_direction_slot != COURANT_NONE)
        twins_add(&twins, (IrHome){.slot = l->given_time_slot},
                  (IrHome){.slot = problem->abi.time_direction_slot});
    procedure->body = ir_tangent(&twins, &procedure->body);
    ir_prune(ir, &procedure->body, results, residuals.count);
    return procedure;
}

// Two procedures cannot share intermediate arrays, so each half is cut from a tangent of its own.
static void lower_halves(Lowering *l, IrProblem *problem) {
    problem->abi.probe_slot = ir_new_slot(l->ir);
    IrProcedure *on_elements = lower_tangent(l, problem, "element_tangent", false);
    IrProcedure *on_points = lower_tangent(l, problem, "point_tangent", false);
    ir_keep_element_half(l->ir, problem, &on_elements->body);
    ir_keep_point_half(l->ir, problem, &on_points->body);
    problem->element_tangent = on_elements;
    problem->point_tangent = on_points;
}

// ---- What its points weigh ----

static bool has_even_volumes(const Lowering *l, const Solve *solve) {
    bool is_even = l->grid->geometry == COURANT_CARTESIAN && !l->model->mesh.kind;
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        const Axis *along = &l->grid->axes[axis];
        is_even &= !along->map && (along->periodic || l->model->order == 2);
        EACH (equation, solve->equations)
            is_even &= along->periodic || !(equation->unknown->place.stagger & axis_bit(axis));
    }
    return is_even;
}

static const IrProcedure *lower_volumes(Lowering *l, const Solve *solve, const IrProblem *problem) {
    Ir *ir = l->ir;
    if (has_even_volumes(l, solve))
        return NULL;
    const IrProcedure *procedure = begin_service(l, "volumes");
    for (const IrUnknown *unknown = problem->unknowns; unknown < problem->unknowns + solve->equations.count;
         unknown++) {
        if (!unknown->result.array)
            continue;
        const CourantStagger stagger = unknown->abi.stagger;
        const IrExpr *size =
            ir_convert(ir, lower_term(l, measure_at(l->model, stagger), at_points(l, stagger)), IR_F64);
        IrSweep sweep = {.extent = own_extent(l, stagger)};
        add_store(l, &sweep, unknown->result.array, (Offset){0},
                  ir_convert(ir, ir_multiply(ir, size, quadrature_weights(l, stagger, NO_WALL)), ir->real));
        emit_sweep(l, sweep);
    }
    return procedure;
}

// ---- What the runtime is told ----

static bool reads_slot(const Effects *effects, int slot) {
    return access_to(effects, (IrHome){.slot = slot}) != 0;
}

// What the derivative reads is what the Jacobian depends on.
static void find_hints(Lowering *l, const Solve *solve, IrProblem *problem, const Effects *tangent) {
    problem->abi.is_linear = true;
    EACH (equation, solve->equations)
        problem->abi.is_linear &= !access_to(tangent, l->given[equation->unknown->id]);
    bool changes = !problem->abi.is_linear || reads_slot(tangent, l->given_time_slot) ||
                   reads_slot(tangent, COURANT_SLOT_STEP) || reads_slot(tangent, COURANT_SLOT_STEPS);
    EACH (entry, l->model->quantities) {
        const Quantity *quantity = *entry;
        const bool may_change = quantity->rate || quantity->is_assigned || quantity->solved_by;
        changes |= may_change && quantity != solve->weight && quantity_is_stored(quantity) &&
                   access_to(tangent, l->given[quantity->id]);
    }
    EACH (snapshot, l->snapshots)
        changes |= access_to(tangent, (IrHome){.array = snapshot->supply->array}) != 0;
    problem->abi.has_constant_jacobian = !changes;
}

static void find_inputs(Lowering *l, const Solve *solve, Problem *problem) {
    Effects effects = {0};
    add_block_effects(l->ir, &problem->ir.tangent->body, &effects);
    find_hints(l, solve, &problem->ir, &effects);
    add_block_effects(l->ir, &problem->ir.residual->body, &effects);
    EACH (quantity, l->model->quantities)
        if (quantity_is_stored(*quantity) &&
            (access_to(&effects, l->given[(*quantity)->id]) || solve_has_unknown(solve, *quantity)))
            PUSH(l->arena, problem->inputs, *quantity);
    // A block's let is computed by the caller, and so needs a buffer that both procedures know.
    EACH (snapshot, l->snapshots)
        snapshot->supply->array->is_persistent |=
            access_to(&effects, (IrHome){.array = snapshot->supply->array}) != 0;
}

static IrUnknown describe_unknown(Lowering *l, const Quantity *quantity) {
    IrUnknown unknown = {.abi = {.name = quantity->name,
                                 .family = quantity->family,
                                 .stagger = quantity->place.stagger,
                                 .is_field = quantity->place.is_placed},
                         .value = l->given[quantity->id]};
    unknown.abi.terms_slot = ir_new_slot(l->ir);
    unknown.abi.rounding_slot = ir_new_slot(l->ir);
    unknown.direction = borrowed_home(l, quantity);
    unknown.result = borrowed_home(l, quantity);
    return unknown;
}

typedef struct Minimum {
    int family;
    bool has_gradient;
} Minimum;

static void note_gradient(void *context, const Term *term) {
    Minimum *minimum = context;
    minimum->has_gradient |= term->kind == TERM_GRADIENT && term->quantity->family == minimum->family;
}

// Several fields may well be at a saddle, as one and its multiplier are.
static bool seeks_minimum(Lowering *l, const Solve *solve) {
    Minimum minimum = {.family = solve->equations.items[0].unknown->family};
    Table seen = {0};
    EACH (equation, solve->equations) {
        if (solve->weight || equation->unknown->family != minimum.family)
            return false;
        term_walk(l->arena, &seen, equation->residual, note_gradient, &minimum);
    }
    return minimum.has_gradient;
}

static void describe_problem(Lowering *l, const Solve *solve, IrProblem *problem) {
    Ir *ir = l->ir;
    problem->abi =
        (CourantProblem){.site = site_of(l, solve->span),
                         .index = l->program->problems.count,
                         .unknown_count = solve->equations.count,
                         .solver = solve->solver,
                         .is_projection = solve->is_projection,
                         .step_slot = solve->weight ? l->given[solve->weight->id].slot : COURANT_NONE,
                         .seeks_minimum = seeks_minimum(l, solve),
                         .forgives_imbalance = solve->forgives_imbalance};
    problem->solve = solve;
    problem->abi.far_slot = ir_new_slot(ir);
    problem->abi.tolerance_slot = ir_new_slot(ir);
    problem->abi.iterations_slot = solve->iterations ? ir_new_slot(ir) : COURANT_NONE;
    problem->abi.time_direction_slot = solve == l->model->schedule.rates ? ir_new_slot(ir) : COURANT_NONE;
    problem->unknowns = NEW_ARRAY(l->arena, IrUnknown, solve->equations.count);
    for (int i = 0; i < solve->equations.count; i++)
        problem->unknowns[i] = describe_unknown(l, solve->equations.items[i].unknown);
    PUSH(l->arena, l->program->problems, problem);
}

// Forces pass through arrays, in which the last sweep cannot see what has cancelled: as a length less its
// value at rest.
static void lower_aids(Lowering *l, IrProblem *problem, bool has_sensitivities) {
    ir_find_routes(l->ir, problem);
    if (has_sensitivities || problem->abi.route_count > 0)
        problem->noisy_tangent = lower_tangent(l, problem, "noisy_tangent", true);
    if (ir_has_halves(problem))
        lower_halves(l, problem);
}

const Problem *problem_of(Lowering *l, const Solve *solve) {
    Problem *problem = table_get(&l->problems, (const void *)&solve, sizeof(const Solve *));
    if (problem)
        return problem;
    problem = NEW(l->arena, Problem);
    table_put(l->arena, &l->problems, (const void *)&solve, sizeof(const Solve *), problem);
    house_arguments(l);
    describe_problem(l, solve, &problem->ir);

    const Lowering caller = *l;
    l->holds_solves = true;
    l->model->terms.span = solve->span;
    problem->ir.residual = lower_residual(l, solve, &problem->ir);
    const bool has_sensitivities = l->epoch.sensitivities.count > 0;
    problem->ir.tangent = lower_tangent(l, &problem->ir, "tangent", false);
    problem->ir.volumes = lower_volumes(l, solve, &problem->ir);
    find_inputs(l, solve, problem);
    ir_find_couplings(l->ir, &problem->ir);
    if (solve != l->model->schedule.rates)
        lower_aids(l, &problem->ir, has_sensitivities);
    l->holds_solves = caller.holds_solves;
    l->block = caller.block;
    l->epoch = caller.epoch;
    l->homes = caller.homes;
    l->time = caller.time;
    return problem;
}
