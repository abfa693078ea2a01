// Conditions on excluded regions.
//
// A stencil that reaches from the domain into a region gets a ghost of its own, on the line that it looks
// along. A value is met where that line cuts the true boundary, which is second order. A flux is shared among
// the cut faces by the normal's components, which is first order and loses nothing.
#include <math.h>

#include "compiler/lower/cuts.h"

enum { NEWTON_STEPS = 12, EXTENSION_DEPTH = 3 };

// A boundary that is nearer to a point than this fraction of a cell is taken to be that far.
static const double LEAST_FRACTION = 1e-3;
// The same where the point is not made heavier. It about halves the stable step of a wave.
static const double LEAST_UNWEIGHTED_FRACTION = 1.0 / 32;

// A point on a boundary, at which terms are being lowered.
struct Crossing {
    Cut cut;
    int wall;
    // While a condition is being solved: its quantity, with its value and outward derivative there.
    const Quantity *owner;
    const IrExpr *value, *slope;
};

static At at_crossing(Lowering *l, Crossing crossing) {
    PUSH(l->arena, l->crossings, arena_copy(l->arena, &crossing, sizeof crossing));
    At at = crossing.cut.from;
    at.crossing = l->crossings.count;
    return at;
}

// What a quantity is on the boundary, and at the point beyond it.
typedef struct Boundary {
    const IrExpr *value, *ghost;
    const IrExpr *slope, *knows_slope; // the outward derivative, where a condition gives it
} Boundary;

static const IrExpr *has_point_behind(Lowering *l, const Cut *cut) {
    return ir_not(l->ir, is_excluded(l, behind(cut)));
}

static Boundary extrapolated(Lowering *l, Supply *supply, const Cut *cut) {
    Ir *ir = l->ir;
    const At back = behind(cut);
    const IrExpr *own = load_at(l, supply, &cut->from);
    const IrExpr *rise = ir_select(ir, has_point_behind(l, cut),
                                   ir_subtract(ir, own, load_at(l, supply, &back)), ir_number(ir, 0));
    return (Boundary){ir_accumulate(ir, own, cut_fraction(l, cut), rise), ir_add(ir, own, rise),
                      ir_number(ir, 0), ir_truth(ir, false)};
}

// The line from a point very near the boundary would be steep, and the equations stiff with it. So within
// half a cell the line starts from the point behind; the error is of the same order. That is not symmetric,
// and would feed undamped waves: they keep the steep line, and the point is made heavier instead.
static const IrExpr *ghost_for_value(Lowering *l, Supply *supply, const Cut *cut, const IrExpr *value) {
    Ir *ir = l->ir;
    const At back = behind(cut);
    const IrExpr *one = ir_number(ir, 1);
    const IrExpr *fraction = cut_fraction(l, cut);
    if (supply->quantity->velocity || supply->quantity->drives_staircase) {
        const double least = supply->quantity->velocity ? LEAST_FRACTION : LEAST_UNWEIGHTED_FRACTION;
        const IrExpr *near = ir_binary(ir, OP_MAX, fraction, ir_number(ir, least));
        return ir_accumulate(ir, value, ir_divide(ir, ir_subtract(ir, one, near), near),
                             ir_subtract(ir, value, load_at(l, supply, &cut->from)));
    }
    const IrExpr *steps_back =
        ir_and(ir, ir_less(ir, fraction, ir_number(ir, 0.5)), has_point_behind(l, cut));
    const IrExpr *anchor =
        ir_select(ir, steps_back, load_at(l, supply, &back), load_at(l, supply, &cut->from));
    const IrExpr *distance = ir_select(ir, steps_back, ir_add(ir, fraction, one),
                                       ir_binary(ir, OP_MAX, fraction, ir_number(ir, 0.25)));
    return ir_accumulate(ir, value, ir_divide(ir, ir_subtract(ir, one, fraction), distance),
                         ir_subtract(ir, value, anchor));
}

// Such a point follows the boundary's value whatever it weighs, to second order.
const IrExpr *mobility_near_holes(Lowering *l, const Quantity *position) {
    Ir *ir = l->ir;
    const IrExpr *mobility = ir_number(ir, 1);
    EACH (condition, position->conditions) {
        if ((*condition)->wall < FIRST_HOLE || (*condition)->constraints.items[0].order > 0)
            continue;
        const Hole *hole = &l->grid->holes.items[(*condition)->wall - FIRST_HOLE];
        for (int end = 0; end < 2 * l->grid->axis_count; end++) {
            const Cut cut = {at_quantity(l, position), end / 2, end % 2 ? 1 : -1};
            const IrExpr *near = ir_binary(ir, OP_MAX, cut_fraction(l, &cut), ir_number(ir, LEAST_FRACTION));
            mobility = ir_select(ir, is_in_hole(l, hole, beyond(&cut)),
                                 ir_binary(ir, OP_MIN, mobility, ir_add(ir, near, near)), mobility);
        }
    }
    return mobility;
}

// A nonlinear condition gets a fixed number of steps, and NaN if the last still moves.
static const IrExpr *solve_for(Lowering *l, System *system, const IrExpr *guess) {
    Ir *ir = l->ir;
    linearise(l, system);
    const IrExpr *last = guess;
    for (int step = 0; step < (system->is_linear ? 1 : NEWTON_STEPS); step++) {
        last = guess;
        newton_step(l, system, &last, &guess);
    }
    const IrExpr *allowed = ir_multiply(ir, ir_number(ir, 1e-3), ir_abs(ir, guess));
    const IrExpr *has_settled = ir_binary(ir, OP_AT_MOST, ir_abs(ir, ir_subtract(ir, guess, last)), allowed);
    return system->is_linear ? guess : ir_select(ir, has_settled, guess, ir_number(ir, NAN));
}

const IrExpr *value_by_condition(Lowering *l, const Quantity *quantity, const Condition *condition,
                                 const Cut *cut, const IrExpr *guess) {
    const IrExpr *unknown = ir_slot(l->ir, COURANT_SLOT_ARGUMENT);
    const At at = at_crossing(l, (Crossing){*cut, condition->wall, quantity, unknown, ir_number(l->ir, 0)});
    System system = {.span = condition->span,
                     .size = 1,
                     .unknowns = {unknown},
                     .residuals = {lower_term(l, condition->constraints.items[0].residual, at)}};
    return solve_for(l, &system, guess);
}

const IrExpr *condition_holds(Lowering *l, const Quantity *quantity, const Condition *condition,
                              const Cut *cut, const IrExpr *guess) {
    const IrExpr *is_here = is_in_hole(l, &l->grid->holes.items[condition->wall - FIRST_HOLE], beyond(cut));
    if (!condition->where)
        return is_here;
    const At at = at_crossing(l, (Crossing){*cut, condition->wall, quantity, guess, ir_number(l->ir, 0)});
    return ir_and(l->ir, is_here, lower_term(l, condition->where, at));
}

static Boundary solve_condition(Lowering *l, Supply *supply, const Cut *cut, const Condition *condition) {
    Ir *ir = l->ir;
    const Constraint *constraint = &condition->constraints.items[0];
    const IrExpr *own = load_at(l, supply, &cut->from);
    const IrExpr *zero = ir_number(ir, 0);
    if (constraint->order == 0) {
        const IrExpr *value = value_by_condition(l, supply->quantity, condition, cut, own);
        return (Boundary){value, ghost_for_value(l, supply, cut, value), zero, ir_truth(ir, false)};
    }
    const IrExpr *unknown = ir_slot(ir, COURANT_SLOT_ARGUMENT);
    Crossing crossing = {*cut, condition->wall, supply->quantity, unknown, zero};
    System system = {.span = condition->span, .size = 1, .unknowns = {unknown}};
    const IrExpr *depth = ir_multiply(ir, cut_length(l, cut), ir_abs(ir, cut_normal(l, cut, cut->axis)));
    const IrExpr *half_depth = ir_multiply(ir, depth, ir_number(ir, 0.5));
    crossing.value = ir_accumulate(ir, own, half_depth, unknown);
    crossing.slope = unknown;
    system.residuals[0] = lower_term(l, constraint->residual, at_crossing(l, crossing));
    const IrExpr *slope = solve_for(l, &system, zero);
    return (Boundary){ir_accumulate(ir, own, half_depth, slope), ir_accumulate(ir, own, depth, slope), slope,
                      ir_truth(ir, true)};
}

static Boundary boundary_of(Lowering *l, Supply *supply, const Cut *cut) {
    Ir *ir = l->ir;
    Boundary boundary = extrapolated(l, supply, cut);
    for (int i = 0; supply->quantity && i < supply->quantity->conditions.count; i++) {
        const Condition *condition = supply->quantity->conditions.items[i];
        if (condition->wall < FIRST_HOLE)
            continue;
        // With one region, whatever is cut is cut by it.
        const Hole *hole = &l->grid->holes.items[condition->wall - FIRST_HOLE];
        const IrExpr *holds =
            l->grid->holes.count > 1 ? is_in_hole(l, hole, beyond(cut)) : ir_truth(ir, true);
        if (condition->where)
            holds = ir_and(ir, holds,
                           lower_term(l, condition->where,
                                      at_crossing(l, (Crossing){*cut, condition->wall, supply->quantity,
                                                                boundary.value, boundary.slope})));
        const Boundary solved = solve_condition(l, supply, cut, condition);
        boundary = (Boundary){ir_select(ir, holds, solved.value, boundary.value),
                              ir_select(ir, holds, solved.ghost, boundary.ghost),
                              ir_select(ir, holds, solved.slope, boundary.slope),
                              ir_select(ir, holds, solved.knows_slope, boundary.knows_slope)};
    }
    return boundary;
}

const IrExpr *neighbour_of(Lowering *l, const Quantity *quantity, At at, int axis, int direction) {
    Supply *supply = quantity_supply(l, quantity);
    const Cut cut = {at, axis, direction};
    const At neighbour = beyond(&cut);
    if (quantity->ends_on_staircase && quantity->place.stagger == axis_bit(axis))
        return load_at(l, supply, &neighbour);
    const IrExpr *ghost = boundary_of(l, supply, &cut).ghost;
    return ir_select(l->ir, is_cut(l, &cut), ghost, load_at(l, supply, &neighbour));
}

// ---- Terms on the boundary ----

static const IrExpr *normal_in_coordinates(Lowering *l, const Cut *cut, int axis) {
    return ir_multiply(l->ir, cut_normal(l, cut, axis), lower_term(l, l->grid->axes[axis].scale, cut->from));
}

// The gradient at the nearest point, with its normal part replaced if a condition gives that.
static const IrExpr *derivative_on_boundary(Lowering *l, const Term *term, const Cut *cut,
                                            const Boundary *boundary) {
    Ir *ir = l->ir;
    const IrExpr *excess = boundary->slope;
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        const Term *part =
            term_over(&l->model->terms, term_derivative(&l->model->terms, term->arguments[0], axis, 1),
                      l->grid->axes[axis].scale);
        excess = ir_subtract(ir, excess,
                             ir_multiply(ir, cut_normal(l, cut, axis), lower_term(l, part, cut->from)));
    }
    excess = ir_select(ir, boundary->knows_slope, excess, ir_number(ir, 0));
    return ir_accumulate(ir, lower_term(l, term, cut->from), normal_in_coordinates(l, cut, term->axis),
                         excess);
}

// In a condition, other quantities are taken without their own conditions, which might read this one.
static Boundary other_quantity(Lowering *l, const Crossing *crossing, const Term *term) {
    Supply *supply = quantity_supply(l, named_quantity(term));
    if (supply->stagger != stagger_at(&crossing->cut.from))
        return (Boundary){lower_term(l, term, crossing->cut.from), NULL, ir_number(l->ir, 0),
                          ir_truth(l->ir, false)};
    return crossing->owner ? extrapolated(l, supply, &crossing->cut) : boundary_of(l, supply, &crossing->cut);
}

static bool has_condition_on(const Quantity *quantity, int wall) {
    EACH (condition, quantity->conditions)
        if ((*condition)->wall == wall)
            return true;
    return quantity_is_stored(quantity);
}

static const IrExpr *derivative_at_crossing(Lowering *l, const Term *term, const Crossing *crossing) {
    const Quantity *quantity = named_quantity(term->arguments[0]);
    if (quantity && quantity == crossing->owner)
        return ir_multiply(l->ir, normal_in_coordinates(l, &crossing->cut, term->axis), crossing->slope);
    if (crossing->owner && term->place.is_anchored) {
        diagnose(l->diagnostics, SEVERITY_ERROR, term->span,
                 "a condition on an excluded region can differentiate only its own quantity, '%s'",
                 crossing->owner->name);
        return ir_number(l->ir, 0);
    }
    if (!quantity || term->count > 1)
        return lower_term(l, term, crossing->cut.from);
    const Boundary boundary = other_quantity(l, crossing, term->arguments[0]);
    return derivative_on_boundary(l, term, &crossing->cut, &boundary);
}

const IrExpr *lower_at_crossing(Lowering *l, const Term *term, At at) {
    const Crossing *crossing = l->crossings.items[at.crossing - 1];
    const Quantity *quantity = term->kind == TERM_QUANTITY ? named_quantity(term) : NULL;
    if (quantity && quantity == crossing->owner)
        return crossing->value;
    if (quantity && !has_condition_on(quantity, crossing->wall))
        return lower_term(l, quantity->definition, at);
    if (quantity)
        return other_quantity(l, crossing, term).value;
    switch (term->kind) {
    case TERM_COORDINATE: return cut_coordinate(l, &crossing->cut, term->axis);
    case TERM_NORMAL: return cut_normal(l, &crossing->cut, term->axis);
    case TERM_DERIVATIVE: return derivative_at_crossing(l, term, crossing);
    case TERM_SHIFT:
    case TERM_STORED:
    case TERM_FLUX: return lower_term(l, term->arguments[0], at);
    default: return NULL;
    }
}

const IrExpr *lower_on_cut(Lowering *l, const Term *term, const Cut *cut, int wall) {
    return lower_term(l, term, at_crossing(l, (Crossing){.cut = *cut, .wall = wall}));
}

// ---- Values inside a region ----

typedef struct Average {
    const IrExpr *sum, *count;
} Average;

static void include(Ir *ir, Average *average, const IrExpr *counts, const IrExpr *value) {
    average->sum = ir_add(ir, average->sum, ir_select(ir, counts, value, ir_number(ir, 0)));
    average->count = ir_add(ir, average->count, counts);
}

static const IrExpr *average_or(Ir *ir, Average average, const IrExpr *otherwise) {
    return ir_select(ir, ir_less(ir, ir_number(ir, 0), average.count),
                     ir_divide(ir, average.sum, average.count), otherwise);
}

static void include_point(Lowering *l, Average *average, Supply *supply, At at) {
    include(l->ir, average, is_in_domain(l, at), load_at(l, supply, &at));
}

static Average farther_points(Lowering *l, Supply *supply, At at) {
    Average average = {ir_number(l->ir, 0), ir_number(l->ir, 0)};
    for (int end = 0; end < 2 * l->grid->axis_count; end++) {
        const int direction = end % 2 ? 2 : -2;
        for (int distance = 2; distance <= EXTENSION_DEPTH; distance++)
            include_point(l, &average, supply, moved(at, end / 2, distance * direction));
        for (int other = 2 * ((end / 2) + 1); other < 2 * l->grid->axis_count; other++)
            include_point(l, &average, supply,
                          moved(moved(at, end / 2, direction), other / 2, other % 2 ? 2 : -2));
    }
    return average;
}

static void replace_in_holes(Lowering *l, Supply *supply, const IrExpr *inside) {
    const At at = at_points(l, supply->stagger);
    IrArray *extended = ir_new_array(l->ir, "extended");
    IrSweep compute = {.extent = own_extent(l, supply->stagger)};
    const IrExpr *own = load_at(l, supply, &at);
    const bool has_staircase = supply->quantity && supply->quantity->ends_on_staircase;
    add_store(l, &compute, extended, (Offset){0},
              has_staircase ? unless_absent(l, supply->quantity, own, inside)
                            : unless_excluded(l, at, own, inside));
    emit_sweep(l, compute);
    IrSweep copy = {.extent = compute.extent};
    add_store(l, &copy, supply->array, (Offset){0}, ir_load(l->ir, extended, (Offset){0}));
    emit_sweep(l, copy);
    supply->fills.count = 0;
}

// A point that touches the domain only at a corner has no ghost. A mixed derivative needs it to second order,
// so it completes the parallelogram of that corner and the two ghosts beside it.
static const IrExpr *completed_corner(Lowering *l, Supply *supply, At at) {
    Ir *ir = l->ir;
    Average corners = {ir_number(ir, 0), ir_number(ir, 0)};
    const IrExpr *has_ghost = ir_truth(ir, false);
    for (int end = 0; end < 2 * l->grid->axis_count; end++) {
        const At first = moved(at, end / 2, end % 2 ? 2 : -2);
        has_ghost = ir_or(ir, has_ghost, is_in_domain(l, first));
        for (int other = 2 * ((end / 2) + 1); other < 2 * l->grid->axis_count; other++) {
            const At second = moved(at, other / 2, other % 2 ? 2 : -2);
            const At corner = moved(first, other / 2, other % 2 ? 2 : -2);
            const IrExpr *sides = ir_add(ir, load_at(l, supply, &first), load_at(l, supply, &second));
            include(ir, &corners, is_in_domain(l, corner),
                    ir_subtract(ir, sides, load_at(l, supply, &corner)));
        }
    }
    const IrExpr *own = load_at(l, supply, &at);
    return ir_select(ir, has_ghost, own, average_or(ir, corners, own));
}

// Wide stencils and sampling read a region's points as they are. Each is given the mean of the ghosts that
// its neighbours see there, or failing those, of the domain's points nearby.
void extend_into_holes(Lowering *l, Supply *supply) {
    Ir *ir = l->ir;
    supply->is_extended = true;
    const At at = at_points(l, supply->stagger);
    Average ghosts = {ir_number(ir, 0), ir_number(ir, 0)};
    for (int end = 0; end < 2 * l->grid->axis_count; end++) {
        const int direction = end % 2 ? 1 : -1;
        const Cut cut = {moved(at, end / 2, -2 * direction), end / 2, direction};
        include(ir, &ghosts, ir_and(ir, is_within_walls(l, cut.from), is_cut(l, &cut)),
                boundary_of(l, supply, &cut).ghost);
    }
    replace_in_holes(l, supply,
                     average_or(ir, ghosts, average_or(ir, farther_points(l, supply, at), ir_number(ir, 0))));
    if (supply->is_read_diagonally)
        replace_in_holes(l, supply, completed_corner(l, supply, at));
}
