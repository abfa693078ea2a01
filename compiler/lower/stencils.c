// Centred differences and interpolation along one axis.
#include "compiler/lower/lowering.h"
#include "compiler/lower/weights.h"

// An operand is kept in an array once computing it again at each point of a stencil costs more than this.
enum { COST_OF_AN_ARRAY = 60 };

// Values at evenly spaced points about a centre, which is one of them if their count is odd.
typedef struct Stencil {
    int count;
    const IrExpr *values[MAX_STENCIL_POINTS];
} Stencil;

static int point_count(int derivative, int order, bool on_half_points) {
    return on_half_points ? 2 * ((derivative / 2) + (order / 2)) : (2 * ((derivative + 1) / 2)) + order - 1;
}

static At point_of(At centre, int axis, int count, int index) {
    return moved(centre, axis, (2 * index) - (count - 1));
}

static const IrExpr *excess_of(Ir *ir, const IrExpr *pair, const Stencil *stencil) {
    const IrExpr *const *middle = &stencil->values[stencil->count / 2];
    if (stencil->count % 2)
        return ir_accumulate(ir, pair, ir_number(ir, -2), middle[0]);
    return ir_subtract(ir, pair, ir_add(ir, middle[-1], middle[0]));
}

// Mirror points are paired first, and an even derivative works on their excess over the innermost pair:
// so symmetric data give symmetric bits, and a constant gives exactly 0.
static const IrExpr *combine(Lowering *l, const Stencil *stencil, int derivative) {
    Ir *ir = l->ir;
    const int count = stencil->count;
    double weights[MAX_STENCIL_POINTS];
    stencil_weights(-(count - 1) / 2.0, count, 0, derivative, weights);
    const bool is_even = derivative && derivative % 2 == 0;
    const IrExpr *sum = NULL;
    for (int i = is_even ? (count / 2) + 1 : (count + 1) / 2; i < count; i++) {
        const IrExpr *pair = ir_binary(ir, derivative % 2 ? OP_SUBTRACT : OP_ADD, stencil->values[i],
                                       stencil->values[count - 1 - i]);
        sum =
            ir_accumulate(ir, sum, ir_number(ir, weights[i]), is_even ? excess_of(ir, pair, stencil) : pair);
    }
    return sum;
}

// ---- The values ----

// Whether `at` is the sweep's own point, or half a cell from it along the axis.
static bool is_beside_home(const Lowering *l, const At *at, int axis, int halves) {
    if (at->home < 0)
        return false;
    const At home = at_points(l, (CourantStagger)at->home);
    bool is_beside = true;
    for (int other = 0; other < MAX_AXES; other++) {
        const int distance = at->half[other] - home.half[other];
        is_beside &= distance * distance <= (other == axis ? halves : 0);
    }
    return is_beside;
}

// A wave that is carried by values on faces gains energy wherever they have to be extrapolated.
static void warn_of_loose_faces(Lowering *l, const Quantity *quantity, int axis) {
    bool is_held =
        !quantity->rate || quantity->ends_on_staircase || !(quantity->place.stagger & axis_bit(axis));
    EACH (condition, quantity->conditions)
        is_held |= (*condition)->wall >= FIRST_HOLE;
    if (!is_held)
        diagnose(
            l->diagnostics, SEVERITY_WARNING, quantity->span,
            "this lies on faces and has no condition on the excluded region, where it is extrapolated and "
            "may grow without bound; give it a value there, or write the waves with dtt");
}

// A cell of the domain has all its faces, and a face that a multiplier moves has a cell of the domain beside
// it.
static bool stays_on_staircase(const Lowering *l, const Quantity *quantity, const At *centre, int axis) {
    const bool is_flow = quantity->ends_on_staircase && quantity->place.stagger == axis_bit(axis);
    const bool is_multiplier = quantity->solved_by && quantity->solved_by->is_constraint;
    return (is_flow || is_multiplier) && is_beside_home(l, centre, axis, 0);
}

// The nearest neighbours of a point in the domain are seen across an excluded region's boundary.
static Stencil gather_past_holes(Lowering *l, const Quantity *quantity, At centre, int axis, int count) {
    if (count == 2 && centre.derivatives[axis])
        warn_of_loose_faces(l, quantity, axis);
    Supply *supply = quantity_supply(l, quantity);
    supply->is_read_in_holes |=
        !(count == 2 && stays_on_staircase(l, quantity, &centre, axis)) &&
        (centre.home != (int)supply->stagger || !is_beside_home(l, &centre, axis, count == 2));
    if (count == 2)
        return (Stencil){2,
                         {neighbour_of(l, quantity, moved(centre, axis, 1), axis, -1),
                          neighbour_of(l, quantity, moved(centre, axis, -1), axis, 1)}};
    return (Stencil){3,
                     {neighbour_of(l, quantity, centre, axis, -1), load_at(l, supply, &centre),
                      neighbour_of(l, quantity, centre, axis, 1)}};
}

// Null if the operand is cheaper to compute again at each point.
static Supply *stage_operand(Lowering *l, const Term *operand, const At *first, int count) {
    if (first->is_direct || !operand->place.is_anchored || named_quantity(operand))
        return NULL;
    At at = *first;
    for (int axis = 0; axis < MAX_AXES; axis++)
        at.half[axis] = at.half[axis] % 2 ? -1 : 0;
    const IrExpr *definition = lower_term(l, operand, at);
    Supply *supply = table_get(&l->epoch.stages, &definition->id, sizeof definition->id);
    if (supply || ir_cost(ir_nodes(l->ir, &definition, 1)) * (count - 1) <= COST_OF_AN_ARRAY)
        return supply;
    supply = new_supply(l, "stage", stagger_at(&at));
    supply->definition = definition;
    table_put(l->arena, &l->epoch.stages, &definition->id, sizeof definition->id, supply);
    return supply;
}

static Stencil gather_values(Lowering *l, const Term *operand, At centre, int axis, int count) {
    const At first = point_of(centre, axis, count, 0);
    const Quantity *quantity = named_quantity(operand);
    if (l->grid->holes.count && quantity && !quantity->flux_axes && count <= 3 &&
        stagger_at(&first) == quantity->place.stagger)
        return gather_past_holes(l, quantity, centre, axis, count);
    Supply *stage = stage_operand(l, operand, &first, count);
    Stencil stencil = {.count = count};
    for (int i = 0; i < count; i++) {
        const At at = point_of(centre, axis, count, i);
        stencil.values[i] = stage ? load_at(l, stage, &at) : lower_term(l, operand, at);
    }
    return stencil;
}

// On a stretched axis a point is not midway between its neighbours.
static const IrExpr *on_line_between(Lowering *l, const Stencil *pair, int axis, At at) {
    Ir *ir = l->ir;
    const At below = moved(at, axis, -1);
    const IrExpr *distance =
        ir_subtract(ir, coordinate_at(l, axis, &at, false), coordinate_at(l, axis, &below, false));
    const IrExpr *fraction = ir_convert(ir, ir_divide(ir, distance, cell_width(l, axis, at)), ir->real);
    return ir_accumulate(ir, pair->values[0], fraction, ir_subtract(ir, pair->values[1], pair->values[0]));
}

// One axis at a time: at the stencil's points, the term interpolates itself along the others.
const IrExpr *interpolate(Lowering *l, const Term *term, CourantStagger stagger, At at) {
    if (at.set || courant_set_of(stagger))
        return carry_between_sets(l, term, courant_set_of(stagger), at);
    const int axis = __builtin_ctz(stagger ^ stagger_at(&at));
    const int order = term->kind == TERM_STORED && term->count ? term->count : at.order;
    const Stencil stencil = gather_values(l, term, at, axis, order);
    const bool is_uneven = is_mirrored(l, axis) && order == 2 && at.order == 2 && term->kind != TERM_STORED;
    return is_uneven ? on_line_between(l, &stencil, axis, at) : combine(l, &stencil, 0);
}

// ---- Derivatives ----

// Whether the term has points of its own along the axis, and if so whether they are faces.
static bool has_own_points(const Term *term, int axis, bool *on_faces) {
    term = term_unwrap(term);
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_FROZEN)
        return has_own_points(term->quantity->definition, axis, on_faces);
    if (term->kind == TERM_DERIVATIVE)
        return term->axis != axis && has_own_points(term->arguments[0], axis, on_faces);
    if (term->kind == TERM_SHIFT) {
        const bool has_points = has_own_points(term->arguments[0], axis, on_faces);
        *on_faces ^= term->axis == axis && term->count % 2;
        return has_points;
    }
    if (term->kind != TERM_STORED && !named_quantity(term))
        return false;
    *on_faces = (term->kind == TERM_STORED ? term->stagger : term->quantity->place.stagger) & axis_bit(axis);
    return true;
}

static const IrExpr *coordinate_difference(Lowering *l, int axis, At centre, int count) {
    Stencil stencil = {.count = count};
    for (int i = 0; i < count; i++) {
        const At at = point_of(centre, axis, count, i);
        stencil.values[i] = coordinate_at(l, axis, &at, false);
    }
    return combine(l, &stencil, 1);
}

const IrExpr *cell_width(Lowering *l, int axis, At at) {
    if (l->grid->axes[axis].map)
        return coordinate_difference(l, axis, at, at.order);
    return lower_number(l, l->grid->axes[axis].spacing);
}

// On a stretched axis the coordinate is differenced just as the operand is, which is exact for a line.
static const IrExpr *per_unit_length(Lowering *l, const IrExpr *difference, int axis, int derivative, At at,
                                     int count) {
    Ir *ir = l->ir;
    if (l->grid->axes[axis].map)
        return ir_multiply(ir, difference,
                           ir_divide(ir, ir_number(ir, 1), coordinate_difference(l, axis, at, count)));
    // From the model's own words, so that axes which are written alike are seen to share a factor.
    const Axis *along = &l->grid->axes[axis];
    const IrExpr *length = ir_subtract(ir, lower_number(l, along->high), lower_number(l, along->low));
    const IrExpr *density = ir_divide(ir, lower_number(l, along->cells), length);
    return ir_multiply(ir, difference, ir_binary(ir, OP_POWER, density, ir_number(ir, derivative)));
}

// Whether a divergence along the axis stands in the term under no derivative.
static bool has_divergence(Lowering *l, Table *seen, const Term *term, const Axis *axis) {
    term = term_unwrap(term);
    if (term->kind == TERM_DERIVATIVE)
        return term->arguments[0] == axis->cumulative;
    if (term->kind != TERM_OPERATION || !table_add(l->arena, seen, &term->id, sizeof term->id))
        return false;
    for (int i = 0; i < term->arity; i++)
        if (has_divergence(l, seen, term->arguments[i], axis))
            return true;
    return false;
}

// A divergence is divided by a volume, and a face on a pole has none. So it is taken on cells only.
static bool is_kept_off_pole(Lowering *l, const Term *operand, int index) {
    const Axis *axis = &l->grid->axes[index];
    return (axis->is_pole[0] || axis->is_pole[1]) &&
           (has_divergence(l, &(Table){0}, operand, axis) || term_divides_by_pole(l->model, operand, index));
}

// Whether a derivative at `at` takes its operand from the half-cell points around.
static bool uses_half_points(Lowering *l, const Term *operand, int axis, int derivative, const At *at) {
    bool on_faces = false;
    const bool has_points = has_own_points(operand, axis, &on_faces) || is_kept_off_pole(l, operand, axis);
    return has_points ? on_faces != (at->half[axis] % 2 != 0) : derivative % 2;
}

static const IrExpr *difference_in_cells(Lowering *l, const Term *operand, int axis, int derivative,
                                         int count, At at) {
    At inner = at;
    inner.derivatives[axis] += derivative;
    inner.flux_axis = axis;
    const Stencil stencil = gather_values(l, operand, inner, axis, count);
    return combine(l, &stencil, derivative);
}

static const IrExpr *difference(Lowering *l, const Term *operand, int axis, int derivative, int order,
                                At at) {
    const int count = point_count(derivative, order, uses_half_points(l, operand, axis, derivative, &at));
    return per_unit_length(l, difference_in_cells(l, operand, axis, derivative, count, at), axis, derivative,
                           at, count);
}

// A higher derivative as first ones in turn. The inner ones are all compact; only the outermost may be wide.
static const IrExpr *nested_difference(Lowering *l, const Term *operand, int axis, int derivative, At at) {
    const bool is_compact = uses_half_points(l, operand, axis, derivative, &at) == derivative % 2;
    const int count = point_count(1, at.order, is_compact);
    const Term *inner = term_derivative(&l->model->terms, operand, axis, derivative - 1);
    return per_unit_length(l, difference_in_cells(l, inner, axis, 1, count, at), axis, 1, at, count);
}

static bool is_evenly_scaled_flux(const Term *term) {
    term = term_unwrap(term);
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_FLUX || !term->place.is_placed;
    bool is_even = true;
    for (int i = 0; i < term->arity && term->place.is_placed; i++)
        is_even &= is_evenly_scaled_flux(term->arguments[i]);
    return is_even;
}

// A numerical flux gets its order from the plain difference across a cell. What is added to one does not.
static const IrExpr *flux_difference(Lowering *l, const Term *derivative, const Term *operand, At at) {
    const Term *term = term_unwrap(operand);
    if (!(term->traits & HAS_FLUX))
        return difference(l, term, derivative->axis, 1, at.order, at);
    if (at.order > 2 && term->kind == TERM_OPERATION && (term->op == OP_ADD || term->op == OP_SUBTRACT)) {
        const IrExpr *first = flux_difference(l, derivative, term->arguments[0], at);
        return ir_binary(l->ir, term->op, first, flux_difference(l, derivative, term->arguments[1], at));
    }
    if (l->model->order > 2 && !is_evenly_scaled_flux(term))
        diagnose(l->diagnostics, SEVERITY_WARNING, derivative->span,
                 "this has order 2, not %d: an upwind flux keeps more only with a constant "
                 "factor; use advect, or flux with the whole flux inside it",
                 l->model->order);
    const IrExpr *change = difference_in_cells(l, term, derivative->axis, 1, 2, at);
    return per_unit_length(l, change, derivative->axis, 1, at, at.order);
}

// The most derivatives along the axis that are taken in turn of a field in the term, or -1 if it has no
// field. `on_faces` says where compact differences leave them.
static int nesting_of(const Term *term, int axis, bool *on_faces) {
    term = term_unwrap(term);
    if (named_quantity(term)) {
        *on_faces = term->place.stagger & axis_bit(axis);
        return 0;
    }
    int deepest = -1;
    for (int i = 0; i < term->arity && term->place.is_anchored; i++) {
        bool inner_on_faces = false;
        const int depth = nesting_of(term->arguments[i], axis, &inner_on_faces);
        *on_faces = depth > deepest ? inner_on_faces : *on_faces;
        deepest = depth > deepest ? depth : deepest;
    }
    const int added = term->kind == TERM_DERIVATIVE && term->axis == axis && deepest >= 0 ? term->count : 0;
    *on_faces ^= added % 2;
    return deepest + added;
}

static bool is_between_compact_points(const Term *derivative, const At *at) {
    bool on_faces = false;
    return nesting_of(derivative, derivative->axis, &on_faces) > 1 &&
           on_faces != (at->half[derivative->axis] % 2 != 0);
}

const IrExpr *lower_derivative(Lowering *l, const Term *term, At at) {
    const int axis = term->axis;
    const Term *operand = term_unwrap(term->arguments[0]);
    int count = term->count;
    const bool is_even_grid = !l->grid->axes[axis].map;
    if (at.is_compact && !is_even_grid && is_between_compact_points(term, &at)) {
        const Stencil pair = gather_values(l, term, at, axis, 2);
        return on_line_between(l, &pair, axis, at);
    }
    if (count > 1 && (!is_even_grid || (operand->traits & HAS_FLUX))) {
        l->model->terms.span = term->span;
        return nested_difference(l, operand, axis, count, at);
    }
    if (operand->traits & HAS_FLUX)
        return flux_difference(l, term, operand, at);
    // dx(dx(u)) is dxx(u), which above order 2 is narrower than the two in turn.
    while (is_even_grid && operand->kind == TERM_DERIVATIVE && operand->axis == axis &&
           !(operand->arguments[0]->traits & HAS_FLUX) &&
           point_count(count + operand->count, at.order, false) < MAX_STENCIL_POINTS) {
        count += operand->count;
        operand = term_unwrap(operand->arguments[0]);
    }
    return difference(l, operand, axis, count, at.order, at);
}
