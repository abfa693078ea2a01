// The one rule of discretisation: a term is evaluated where its user needs it.
#include <math.h>
#include <string.h>

#include "compiler/ir/condense.h"
#include "compiler/lower/lowering.h"

// ---- Locations ----

At at_nowhere(const Lowering *l) {
    return (At){.order = l->model->order, .flux_axis = COURANT_NONE, .is_direct = l->grid->holes.count > 0};
}

At at_points(const Lowering *l, CourantStagger stagger) {
    At at = at_nowhere(l);
    at.has_point = true;
    at.home = (int)stagger;
    at.set = courant_set_of(stagger);
    for (int axis = 0; axis < MAX_AXES; axis++)
        at.half[axis] = stagger & axis_bit(axis) ? -1 : 0;
    return at;
}

At moved(At at, int axis, int halves) {
    at.half[axis] += halves;
    return at;
}

CourantStagger stagger_at(const At *at) {
    CourantStagger stagger = courant_on_set(at->set);
    for (int axis = 0; axis < MAX_AXES; axis++)
        stagger |= at->half[axis] % 2 ? axis_bit(axis) : 0;
    return stagger;
}

static int index_offset(const At *at, int axis) {
    const int half = at->half[axis];
    return (half + (half % 2 != 0)) / 2;
}

const IrExpr *coordinate_at(Lowering *l, int axis, const At *at, bool wrapped) {
    return ir_coordinate(l->ir, axis, index_offset(at, axis), at->half[axis] % 2 != 0,
                         wrapped && l->grid->axes[axis].periodic);
}

const IrExpr *cell_count(Lowering *l, int axis) {
    return ir_convert(l->ir, ir_slot(l->ir, COURANT_SLOT_CELLS + axis), IR_I64);
}

const IrExpr *load_at(Lowering *l, Supply *supply, const At *at) {
    Offset offset;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        offset.along[axis] = index_offset(at, axis);
        if (supply->derivatives[axis] < at->derivatives[axis])
            supply->derivatives[axis] = at->derivatives[axis];
    }
    const int axes = (at->derivatives[0] > 0) + (at->derivatives[1] > 0) + (at->derivatives[2] > 0);
    if (axes > 1 && !supply->is_read_diagonally) {
        supply->is_read_diagonally = true;
        supply->is_extended = false;
    }
    return ir_load(l->ir, supply->array, offset);
}

// ---- Quantities ----

// Each kind of point at which a block's let is read gets an array of its own, so that reading it differs
// from reading its definition only in time.
Supply *snapshot_supply(Lowering *l, const Quantity *quantity, CourantStagger stagger, int flux_axis) {
    if (!(quantity->definition->traits & HAS_FLUX))
        flux_axis = COURANT_NONE;
    EACH (snapshot, l->snapshots)
        if (snapshot->quantity == quantity && snapshot->supply->stagger == stagger &&
            snapshot->flux_axis == flux_axis)
            return snapshot->supply;
    Supply *supply = new_supply(l, quantity->name, stagger);
    supply->is_deferred = true;
    PUSH(l->arena, l->snapshots, (Snapshot){quantity, flux_axis, supply});
    return supply;
}

static bool is_own_point(const Lowering *l, const At *at, CourantStagger stagger) {
    return at->home == (int)stagger && memcmp(at->half, at_points(l, stagger).half, sizeof at->half) == 0;
}

static const IrExpr *lower_field(Lowering *l, const Term *term, At at) {
    const CourantStagger stagger = term->quantity->place.stagger;
    if (term->quantity->input && !at.set && stagger_at(&at) != stagger &&
        is_own_point(l, &at, stagger_at(&at)) &&
        at.derivatives[0] + at.derivatives[1] + at.derivatives[2] == 0)
        return lower_input_on(l, term->quantity->input, stagger_at(&at));
    if (stagger_at(&at) != stagger)
        return interpolate(l, term, stagger, at);
    Supply *supply = quantity_supply(l, term->quantity);
    const IrExpr *load = load_at(l, supply, &at);
    // A flux has already met the region's conditions, on whichever side of the boundary its face lies.
    supply->is_read_in_holes |= l->grid->holes.count && !at.set && !term->quantity->flux_axes &&
                                (at.home != (int)stagger || !offset_is_zero(load->offset));
    return load;
}

static const IrExpr *lower_quantity(Lowering *l, const Term *term, At at) {
    const Quantity *quantity = term->quantity;
    if (quantity->kind == QUANTITY_FROZEN)
        return load_at(l, snapshot_supply(l, quantity, stagger_at(&at), at.flux_axis), &at);
    if (quantity->kind == QUANTITY_LET && !quantity->conditions.count)
        return lower_term(l, quantity->definition, at);
    refresh(l, quantity);
    return quantity->place.is_placed ? lower_field(l, term, at) : ir_slot(l->ir, l->homes[quantity->id].slot);
}

// ---- The other kinds ----

static bool is_sum(const Term *term) {
    return term->kind == TERM_OPERATION && (term->op == OP_ADD || term->op == OP_SUBTRACT);
}

// Sums lean to the left, so only that side is followed.
static bool adds_derivatives(const Term *term) {
    while (is_sum(term) && term->arguments[1]->kind == TERM_DERIVATIVE)
        term = term->arguments[0];
    return term->kind == TERM_DERIVATIVE;
}

static const IrExpr *lower_operation(Lowering *l, const Term *term, At at) {
    const IrExpr *arguments[MAX_ARITY] = {0};
    for (int i = 0; i < term->arity; i++) {
        l->operation = term->span;
        arguments[i] = lower_term(l, term->arguments[i], at);
    }
    l->operation = (Span){0};
    if (adds_derivatives(term))
        return ir_join_differences(l->ir, term->op, arguments[0], arguments[1]);
    // A param as a whole exponent is compiled in: two multiplications are twenty times as fast as a call.
    const Term *exponent = term->op == OP_POWER ? term->arguments[1] : NULL;
    if (exponent && term_is_constant(exponent) &&
        (exponent->value == floor(exponent->value) || exponent->value == 0.5)) {
        assume_value(l->model, exponent, term->span, "an exponent");
        arguments[1] = ir_number(l->ir, exponent->value);
    }
    return ir_apply(l->ir, term->op, arguments);
}

static const IrExpr *lower_stored(Lowering *l, const Term *term, At at) {
    if (term->site && (int)term->site == at.pair)
        return lower_other(l, term->arguments[0], &at);
    if (term->site && !term->stagger) // a reduction over the grid's points is at that element
        return lower_term(l, term->arguments[0], at);
    at.pair = at.pairing = 0;
    if (stagger_at(&at) != term->stagger)
        return interpolate(l, term, term->stagger, at);
    return term->quantity && is_own_point(l, &at, term->stagger)
               ? lower_rate_term(l, term->quantity, term->arguments[0])
               : lower_term(l, term->arguments[0], at);
}

static const IrExpr *lower_flux(Lowering *l, const Term *term, At at) {
    const int axis = at.flux_axis == COURANT_NONE ? 0 : at.flux_axis;
    if (at.flux_axis == COURANT_NONE && term->arguments[1] != term->arguments[term->arity - 1])
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "this flux has no direction until a derivative gives it one, as in dx(flux(...))");
    return lower_term(l, term->arguments[1 + axis], at);
}

static const IrExpr *lower_kind(Lowering *l, const Term *term, At at) {
    switch (term->kind) {
    case TERM_SLOT: return term->slot == COURANT_SLOT_TIME ? l->time : ir_slot(l->ir, term->slot);
    case TERM_QUANTITY: return lower_quantity(l, term, at);
    case TERM_COORDINATE: return coordinate_at(l, term->axis, &at, !term->is_straight);
    case TERM_WIDTH: return cell_width(l, term->axis, at);
    case TERM_CELLS_FROM: return lower_cells_from(l, term, at);
    case TERM_OPERATION: return lower_operation(l, term, at);
    case TERM_DERIVATIVE: return lower_derivative(l, term, at);
    case TERM_SHIFT: return lower_term(l, term->arguments[0], moved(at, term->axis, term->count));
    case TERM_STORED: return lower_stored(l, term, at);
    case TERM_FLUX: return lower_flux(l, term, at);
    case TERM_REDUCE: return lower_reduction(l, term);
    case TERM_SAMPLE: return lower_sample(l, term, at);
    case TERM_NEAR: return lower_near(l, term, at);
    case TERM_DRAW: return lower_draw(l, term, at);
    case TERM_PARTIAL: return lower_partial(l, term, at);
    case TERM_TANGENT:
    case TERM_GRADIENT: return lower_sensitivity(l, term, at);
    case TERM_NORMAL:
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "an excluded region's normal exists only on its boundary, so it cannot be shifted, sampled "
                 "or differentiated");
        return ir_number(l->ir, 0);
    default: return ir_number(l->ir, term->value);
    }
}

const IrExpr *lower_term(Lowering *l, const Term *term, At at) {
    if (term->kind == TERM_NUMBER)
        return ir_number(l->ir, term->value);
    if (!term->place.is_placed && !(term->traits & (HAS_DRAW | HAS_NOISE)))
        at = at_nowhere(l);
    if (!(term->traits & HAS_FLUX))
        at.flux_axis = COURANT_NONE;
    if (!(term->traits & HAS_ELEMENT))
        at.pair = at.pairing = 0;
    const struct {
        int term;
        At at;
    } key = {term->id, at};
    const IrExpr *expr = table_get(&l->epoch.terms, &key, sizeof key);
    if (expr)
        return expr;
    if (at.pair)
        expr = lower_kind(l, term, at);
    else if (is_for_sets(l, term, &at))
        expr = lower_for_sets(l, term, at);
    else if (at.crossing)
        expr = lower_at_crossing(l, term, at);
    if (!expr)
        expr = needs_narrowing(l, term, &at) ? lower_narrowing(l, term, at) : lower_kind(l, term, at);
    table_put(l->arena, &l->epoch.terms, &key, sizeof key, expr);
    return expr;
}

const IrExpr *lower_number(Lowering *l, const Term *term) {
    return lower_term(l, term, at_nowhere(l));
}
