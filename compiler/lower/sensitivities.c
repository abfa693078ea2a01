// Terms that are derivatives by states. What is differentiated is lowered apart, walls and all, and those
// statements are then transformed.
#include "compiler/ir/effects.h"
#include "compiler/ir/prune.h"
#include "compiler/ir/tangent.h"
#include "compiler/lower/lowering.h"

static const IrExpr *refuse_inexact(Lowering *l, const Term *term) {
    diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
             "this has no exact derivative: the state is inside gamma, in the order of a Bessel function, or "
             "in a point that is sampled on a stretched axis");
    return ir_number(l->ir, 0);
}

const IrExpr *lower_partial(Lowering *l, const Term *term, At at) {
    const IrExpr *of = lower_term(l, term->arguments[0], at);
    const IrExpr *derivative = ir_derivative(l->ir, of, lower_term(l, term->arguments[1], at));
    return derivative ? derivative : refuse_inexact(l, term);
}

// ---- Lowering apart ----

// What the statement that is being lowered has noted so far, to be taken up again afterwards.
typedef struct Aside {
    IrBlock *outer;
    Epoch epoch;
    bool holds_solves;
    LIST(Supply) supplies;
    IrBlock block;
} Aside;

static void step_aside(Lowering *l, Aside *aside) {
    *aside = (Aside){.outer = l->block, .epoch = l->epoch, .holds_solves = l->holds_solves};
    EACH (quantity, l->model->quantities) {
        const IrArray *array = l->homes[(*quantity)->id].array;
        const Supply *supply = array ? supply_of(l, array) : NULL;
        if (supply)
            PUSH(l->arena, aside->supplies, *supply);
    }
    l->holds_solves = true;
    l->block = &aside->block;
    forget(l);
}

static void step_back(Lowering *l, Aside *aside, IrHome result) {
    l->block = aside->outer;
    l->epoch = aside->epoch;
    l->holds_solves = aside->holds_solves;
    EACH (saved, aside->supplies) {
        saved->fills.count = 0;
        *supply_of(l, saved->array) = *saved;
    }
    ir_prune(l->ir, &aside->block, &result, 1);
    Effects effects = {0};
    add_block_effects(l->ir, &aside->block, &effects);
    EACH (quantity, l->model->quantities)
        if ((*quantity)->solved_by && access_to(&effects, l->homes[(*quantity)->id]))
            refresh(l, *quantity);
    ir_append_all(l->ir, l->block, aside->block);
}

static IrHome compute(Lowering *l, Place place, const IrExpr *value) {
    Changes changes = {0};
    add_change(l, &changes,
               arena_copy(l->arena, &(Quantity){.name = "change", .place = place}, sizeof(Quantity)), value);
    compute_changes(l, &changes, NULL);
    return changes.items[0].home;
}

static const IrExpr *lower_on(Lowering *l, const Term *term, Place place) {
    return lower_term(l, term, place.is_placed ? at_points(l, place.stagger) : at_nowhere(l));
}

static IrHome compute_seed(Lowering *l, const Term *seed) {
    const Quantity *quantity = seed->quantity;
    const Place place = quantity ? quantity->place : (Place){0};
    const IrExpr *change = lower_on(l, seed->arguments[0], place);
    return compute(l, place, quantity ? unless_absent(l, quantity, change, ir_number(l->ir, 0)) : change);
}

// Fixed points are set again, so that they change as their conditions do and not as the seeds say. But a
// gradient has the force on a pin too, unless that passes it on to another state.
static IrHome lower_subject(Lowering *l, const Term *term, Place place, bool is_gradient, IrBlock *block) {
    IrBlock *outer = enter_block(l, block);
    const QuantityList states = states_in_order_of_fixing(l);
    const Reads reads = term_reads(l->model, term, READS_THROUGH_WALLS);
    EACH (state, states) {
        forget(l);
        const bool keeps_pins = is_gradient && (*state)->pins.count && !pins_read_states(*state);
        // A pin's speed may be a derivative too, and each would bring all the others with it.
        const bool is_unread =
            (*state)->is_velocity && (*state)->pins.count && !reads_quantity(reads, *state);
        if (!keeps_pins && !is_unread)
            restore_fixed(l, quantity_supply(l, *state));
    }
    forget(l);
    const IrHome home = compute(l, place, lower_on(l, term, place));
    l->block = outer;
    ir_prune(l->ir, block, &home, 1);
    return home;
}

// ---- Forward and reverse ----

static void lower_forward(Lowering *l, const Term *term, IrHome result) {
    Twins twins = {.ir = l->ir};
    for (const Term *seed = term->arguments[1]; seed; seed = seed->arguments[1]) {
        const Quantity *quantity = seed->quantity;
        twins_add(&twins, quantity ? l->homes[quantity->id] : (IrHome){.slot = l->time->slot},
                  compute_seed(l, seed));
    }
    IrBlock subject = {0};
    twins_add(&twins, lower_subject(l, term->arguments[0], term->place, false, &subject), result);
    ir_append_all(l->ir, l->block, ir_tangent(&twins, &subject));
    if (twins.is_inexact)
        refuse_inexact(l, term);
}

// A face on a pole has no volume, and is fixed.
static const IrExpr *per_volume(Lowering *l, const IrExpr *value, CourantStagger stagger) {
    Ir *ir = l->ir;
    const IrExpr *volume = lower_term(l, measure_at(l->model, stagger), at_points(l, stagger));
    volume = ir_multiply(ir, volume, quadrature_weights(l, stagger, NO_WALL));
    const IrExpr *zero = ir_number(ir, 0);
    return ir_multiply(
        ir, value, ir_select(ir, ir_equal(ir, volume, zero), zero, ir_divide(ir, ir_number(ir, 1), volume)));
}

static void lower_reverse(Lowering *l, const Term *term, IrHome result) {
    Ir *ir = l->ir;
    IrBlock subject = {0};
    const IrHome total = lower_subject(l, term->arguments[0], (Place){0}, true, &subject);
    ir_append_all(ir, l->block, subject);
    const IrHome state = l->homes[term->quantity->id];
    const IrHome gradient = ir_new_home_like(ir, state);
    const CourantExtent points = own_extent(l, term->stagger);
    Twins twins = {.ir = ir};
    twins_add(&twins, state, gradient);
    if (!ir_adjoint(&twins, &subject, total.slot, state, points, l->block))
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "a derivative by '%s' cannot be taken through a sample of it, or across a pole; weigh it "
                 "with delta(...) in an integral, or start the grid off the pole",
                 term->quantity->name);
    if (twins.is_inexact)
        refuse_inexact(l, term);
    const IrExpr *value = read_home(l, gradient);
    ir_append_fill(ir, l->block, result.array, points,
                   term->is_quadrature ? per_volume(l, value, term->stagger) : value);
}

static IrHome lower_apart(Lowering *l, const Term *term) {
    const IrHome result = term->place.is_placed ? (IrHome){.array = ir_new_array(l->ir, "derivative")}
                                                : (IrHome){.slot = ir_new_slot(l->ir)};
    EACH (outer, l->open_sensitivities) {
        if (*outer != term)
            continue;
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "this derivative is needed for a boundary condition that it depends on; write it out there");
        return result;
    }
    PUSH(l->arena, l->open_sensitivities, term);
    Aside aside;
    step_aside(l, &aside);
    (term->kind == TERM_TANGENT ? lower_forward : lower_reverse)(l, term, result);
    step_back(l, &aside, result);
    l->open_sensitivities.count--;
    return result;
}

const IrExpr *lower_sensitivity(Lowering *l, const Term *term, At at) {
    const IrHome *home = table_get(&l->epoch.sensitivities, &term->id, sizeof term->id);
    if (!home) {
        const IrHome result = lower_apart(l, term);
        home = arena_copy(l->arena, &result, sizeof result);
        table_put(l->arena, &l->epoch.sensitivities, &term->id, sizeof term->id, home);
    }
    return home->array ? load_at(l, ruled_supply(l, home->array, term->stagger), &at)
                       : ir_slot(l->ir, home->slot);
}
