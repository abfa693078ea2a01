// Integrals, sums and extremes over the boundary of an excluded region.
//
// A flux is integrated as the equations take it, across the faces that the boundary cuts, so that it balances
// what the domain gains. Anything else is taken on the true boundary.
#include "compiler/lower/cuts.h"

// An integrand as the sum of two parts.
typedef struct Split {
    const Term *flux; // linear in the normal
    const Term *rest;
} Split;

typedef struct Splitter {
    Terms *terms;
    const Cut *cut; // whose face's normal stands for the boundary's in the flux
    Table known;
} Splitter;

static Split split(Splitter *splitter, const Term *term);

// A linear operation applies to each part of its argument `index`.
static Split split_through(Splitter *splitter, const Term *term, int index) {
    const Split inner = split(splitter, term->arguments[index]);
    const Term *parts[] = {inner.flux, inner.rest};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        Term pattern = {.kind = TERM_OPERATION, .op = term->op, .arity = term->arity};
        for (int k = 0; k < term->arity; k++)
            pattern.arguments[k] = k == index ? parts[i] : term->arguments[k];
        parts[i] = term_is_number(parts[i], 0) ? parts[i] : term_make(splitter->terms, pattern);
    }
    return (Split){parts[0], parts[1]};
}

static Split split_operation(Splitter *splitter, const Term *term) {
    Terms *terms = splitter->terms;
    const bool in_first = term->arguments[0]->traits & HAS_NORMAL;
    const bool in_second = term->arity > 1 && (term->arguments[1]->traits & HAS_NORMAL);
    if (term->op == OP_ADD || term->op == OP_SUBTRACT) {
        const Split a = split(splitter, term->arguments[0]);
        const Split b = split(splitter, term->arguments[1]);
        const Term *(*join)(Terms *, const Term *, const Term *) =
            term->op == OP_ADD ? term_plus : term_minus;
        return (Split){join(terms, a.flux, b.flux), join(terms, a.rest, b.rest)};
    }
    if (term->op == OP_SELECT && !in_first) {
        const Split a = split(splitter, term->arguments[1]);
        const Split b = split(splitter, term->arguments[2]);
        return (Split){term_select(terms, term->arguments[0], a.flux, b.flux),
                       term_select(terms, term->arguments[0], a.rest, b.rest)};
    }
    if (term->op == OP_NEGATE || (term->op == OP_DIVIDE && !in_second) ||
        (term->op == OP_MULTIPLY && in_first != in_second))
        return split_through(splitter, term, in_second);
    return (Split){term_number(terms, 0), term};
}

static Split split(Splitter *splitter, const Term *term) {
    Terms *terms = splitter->terms;
    const Cut *cut = splitter->cut;
    if (term->kind == TERM_NORMAL)
        return (Split){term_number(terms, term->axis == cut->axis ? cut->direction : 0),
                       term_number(terms, 0)};
    if (term->kind != TERM_OPERATION || !(term->traits & HAS_NORMAL))
        return (Split){term_number(terms, 0), term};
    const Split *known = table_get(&splitter->known, &term->id, sizeof term->id);
    if (known)
        return *known;
    const Split found = split_operation(splitter, term);
    table_put(terms->arena, &splitter->known, &term->id, sizeof term->id,
              arena_copy(terms->arena, &found, sizeof found));
    return found;
}

// Such as a slope, or a velocity on faces. A pressure times the normal is better taken on the boundary.
static bool belongs_on_faces(const Term *term) {
    return (term->traits & (HAS_DERIVATIVE | HAS_FLUX)) ||
           (term->place.reads_staggered && !term->place.is_nodal);
}

static Split parts_of(Lowering *l, const Term *integral, const Cut *cut) {
    Terms *terms = &l->model->terms;
    const Term *whole = integral->arguments[0];
    return belongs_on_faces(whole) ? split(&(Splitter){.terms = terms, .cut = cut}, whole)
                                   : (Split){term_number(terms, 0), whole};
}

static At face_of(const Cut *cut) {
    At face = moved(cut->from, cut->axis, cut->direction);
    face.flux_axis = cut->axis;
    return face;
}

static const IrExpr *times_area(Lowering *l, const IrExpr *density, const Cut *cut) {
    return ir_multiply(l->ir, density,
                       lower_term(l, grid_measure(&l->model->terms, l->grid, cut->axis), face_of(cut)));
}

// A cut face stands for as much of the boundary as its area times the normal's component across it.
static const IrExpr *share_of_integral(Lowering *l, const Term *integral, const Cut *cut, bool has_flux) {
    Ir *ir = l->ir;
    const Split parts = parts_of(l, integral, cut);
    const IrExpr *density = has_flux ? lower_term(l, parts.flux, face_of(cut)) : ir_number(ir, 0);
    if (!term_is_number(parts.rest, 0))
        density = ir_accumulate(ir, density, ir_abs(ir, cut_normal(l, cut, cut->axis)),
                                lower_on_cut(l, parts.rest, cut, integral->wall));
    return times_area(l, density, cut);
}

static const IrExpr *reduce_to_slot(Lowering *l, CourantReduce kind, CourantStagger stagger,
                                    const IrExpr *value) {
    IrSweep sweep = {.extent = own_extent(l, stagger)};
    const int slot = add_reduction(l, &sweep, kind, value);
    emit_sweep(l, sweep);
    return ir_slot(l->ir, slot);
}

// ---- Stresses ----
//
// A velocity that ends on the staircase passes its momentum to the faces that are fixed there, most of which
// lie outside the region. The force is what crosses from its free faces to any others.

// The component whose momentum the integrand is a flux of: the one that it differentiates along the most
// axes.
static const Quantity *stressed_component(const Lowering *l, const Term *integrand) {
    const Quantity *found = NULL;
    int most = 0;
    EACH (quantity, l->model->quantities) {
        int axes = 0;
        for (int axis = 0; is_given_on_staircase(*quantity) && axis < l->grid->axis_count; axis++)
            axes += term_order_in(l->arena, integrand, *quantity, axis) > 0;
        if (axes >= most)
            found = axes > most ? *quantity : NULL;
        most = axes > most ? axes : most;
    }
    return found;
}

static const IrExpr *stress_on_staircase(Lowering *l, const Term *integral, const Quantity *component) {
    Ir *ir = l->ir;
    const Hole *hole = &l->grid->holes.items[integral->wall - FIRST_HOLE];
    const int own = __builtin_ctz(component->place.stagger);
    const At at = at_quantity(l, component);
    const IrExpr *zero = ir_number(ir, 0);
    const IrExpr *total = zero;
    for (int end = 0; end < 2 * l->grid->axis_count; end++) {
        const Cut link = {at, end / 2, end % 2 ? 1 : -1};
        const IrExpr *is_held = ir_or(ir, is_in_hole(l, hole, moved(beyond(&link), own, -1)),
                                      is_in_hole(l, hole, moved(beyond(&link), own, 1)));
        const IrExpr *flux =
            times_area(l, lower_term(l, parts_of(l, integral, &link).flux, face_of(&link)), &link);
        total = ir_add(ir, total, ir_select(ir, is_held, ir_convert(ir, flux, IR_F64), zero));
    }
    const IrExpr *is_free =
        ir_and(ir, is_in_domain(l, moved(at, own, -1)), is_in_domain(l, moved(at, own, 1)));
    return reduce_to_slot(l, COURANT_REDUCE_SUM, component->place.stagger,
                          ir_select(ir, is_free, total, zero));
}

// ---- The whole ----

const IrExpr *reduce_over_hole(Lowering *l, const Term *term) {
    Ir *ir = l->ir;
    const Operation ops[] = {
        [COURANT_REDUCE_SUM] = OP_ADD, [COURANT_REDUCE_MIN] = OP_MIN, [COURANT_REDUCE_MAX] = OP_MAX};
    const IrExpr *nothing = reduction_identity(l, term->reduce);
    const IrExpr *total = nothing;
    const Quantity *stressed = term->is_quadrature ? stressed_component(l, term->arguments[0]) : NULL;
    l->model->terms.span = term->span;
    for (int end = 0; end < 2 * l->grid->axis_count; end++) {
        const Cut cut = {at_points(l, term->stagger), end / 2, end % 2 ? 1 : -1};
        const IrExpr *value = term->is_quadrature ? share_of_integral(l, term, &cut, !stressed)
                                                  : lower_on_cut(l, term->arguments[0], &cut, term->wall);
        const IrExpr *is_here = ir_and(
            ir, is_cut(l, &cut), is_in_hole(l, &l->grid->holes.items[term->wall - FIRST_HOLE], beyond(&cut)));
        total = ir_binary(ir, ops[term->reduce], total,
                          ir_select(ir, is_here, ir_convert(ir, value, IR_F64), nothing));
    }
    const IrExpr *result = reduce_to_slot(l, term->reduce, term->stagger, total);
    return stressed ? ir_add(ir, result, stress_on_staircase(l, term, stressed)) : result;
}
