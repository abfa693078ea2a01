// The ends of an axis where a curved grid closes on itself.
//
// Along a line through a pole everything is smooth, so extrapolation always has the right order. Where the
// grid holds the other half of that line, its true values are taken instead: only so can a flow cross over.
// Around an axis of symmetry that half is a mirror image, which the wide stencils need to be stable.
#include "compiler/lower/lowering.h"

enum { FAR_POINTS = 5 }; // that a ghost is interpolated from, on a stretched axis

static bool has_far_side(const Lowering *l, int wall) {
    return grid_surrounds(l->grid, wall) || l->grid->axes[wall / 2].is_mirror[wall % 2];
}

// The axis that a true vector's component points along, or COURANT_NONE.
static int direction_of(const Quantity *quantity) {
    const CourantStagger stagger = quantity->place.stagger;
    if (quantity->component != COURANT_NONE)
        return quantity->component;
    return quantity_is_stored(quantity) && stagger ? __builtin_ctz(stagger) : COURANT_NONE;
}

// Across a pole the unit vectors toward it and around it turn over. 0 if that may or may not apply.
static int sign_across(const Lowering *l, const Quantity *quantity, int wall) {
    if (quantity->kind == QUANTITY_LET && (quantity->definition->traits & HAS_DERIVATIVE))
        return 0;
    const int direction = direction_of(quantity);
    if (direction != COURANT_NONE && quantity->place.reads_staggered)
        return direction == wall / 2 || direction == l->grid->angle_axis ? -1 : 1;
    if (grid_is_symmetric_about(l->grid, wall))
        return quantity->is_odd_at[wall] ? -1 : 1;
    return direction == COURANT_NONE;
}

static const IrExpr *opposite_index(Lowering *l, int axis) {
    Ir *ir = l->ir;
    const IrExpr *cells = cell_count(l, axis);
    const IrExpr *half = ir_binary(ir, OP_SHIFT_RIGHT, cells, ir_integer(ir, 1));
    const IrExpr *index = ir_index(ir, axis);
    return ir_select(ir, ir_less(ir, index, half), ir_add(ir, index, half), ir_subtract(ir, index, half));
}

// Spare lanes run past the end of a row, and are kept to the edge's points.
static const IrExpr *clamped_index(Lowering *l, const Edge *edge, int axis) {
    Ir *ir = l->ir;
    const IrExpr *first = ir_integer(ir, edge->extent.low[axis].offset);
    const IrExpr *last = ir_add(ir, cell_count(l, axis), ir_integer(ir, edge->extent.high[axis].offset - 1));
    const IrExpr *index = ir_index(ir, axis);
    return ir_select(ir, ir_less(ir, index, first), first,
                     ir_select(ir, ir_less(ir, last, index), last, index));
}

// How far the edge runs over the ghosts of other axes, to fill corners.
static Offset overhang(const Lowering *l, const Edge *edge) {
    const CourantExtent own = own_extent(l, edge->supply->stagger);
    Offset reach = {0};
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        const int below = -edge->extent.low[axis].offset;
        const int above = edge->extent.high[axis].offset - own.high[axis].offset;
        if (axis != edge->wall / 2)
            reach.along[axis] = below > above ? below : above;
    }
    return reach;
}

static const IrExpr *far_point(Lowering *l, const Edge *edge, int point) {
    Ir *ir = l->ir;
    if (l->grid->angle_axis == COURANT_NONE)
        return edge_point(l, edge, point);
    const int across = edge->wall / 2;
    const IrExpr *indices[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++) {
        indices[axis] = axis < l->grid->axis_count ? clamped_index(l, edge, axis) : ir_integer(ir, 0);
        if (axis == l->grid->angle_axis)
            indices[axis] = opposite_index(l, axis);
    }
    indices[across] =
        ir_add(ir, ir_index(ir, across), ir_integer(ir, edge_offset(edge, point).along[across]));
    if (l->least_cells[across] < point + !edge->is_staggered)
        l->least_cells[across] = point + !edge->is_staggered;
    return ir_gather(ir, edge->supply->array, indices, overhang(l, edge));
}

static const IrExpr *distance_from_pole(Lowering *l, const Edge *edge, int point) {
    const int across = edge->wall / 2;
    const Axis *axis = &l->grid->axes[across];
    const At at =
        moved(at_points(l, edge->supply->stagger), across, 2 * edge_offset(edge, point).along[across]);
    const IrExpr *pole = lower_number(l, edge->wall % 2 ? axis->max : axis->min);
    return ir_abs(l->ir, ir_subtract(l->ir, coordinate_at(l, across, &at, false), pole));
}

// A map that is continued through the pole need not be odd, so a ghost lies between the far side's points.
static const IrExpr *between_far_points(Lowering *l, const Edge *edge, int ghost, int nearest) {
    Ir *ir = l->ir;
    const int first = nearest < FAR_POINTS / 2 ? 0 : nearest - (FAR_POINTS / 2);
    const IrExpr *wanted = distance_from_pole(l, edge, ghost);
    const IrExpr *base = far_point(l, edge, nearest);
    const IrExpr *sum = base;
    for (int j = first; j < first + FAR_POINTS; j++) {
        const IrExpr *weight = ir_number(ir, 1);
        for (int k = first; k < first + FAR_POINTS; k++) {
            const IrExpr *node = distance_from_pole(l, edge, k);
            if (k != j)
                weight = ir_multiply(ir, weight,
                                     ir_divide(ir, ir_subtract(ir, wanted, node),
                                               ir_subtract(ir, distance_from_pole(l, edge, j), node)));
        }
        sum = ir_accumulate(ir, sum, weight, ir_subtract(ir, far_point(l, edge, j), base));
    }
    return sum;
}

bool cross_pole(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts) {
    const int sign = has_far_side(l, edge->wall) ? sign_across(l, edge->supply->quantity, edge->wall) : 0;
    const bool is_uneven = l->grid->axes[edge->wall / 2].map && !is_mirrored(l, edge->wall / 2);
    for (int i = 0; sign && i < width; i++) {
        const int image = i + edge->is_staggered;
        const IrExpr *value =
            is_uneven ? between_far_points(l, edge, -1 - i, image) : far_point(l, edge, image);
        ghosts[i] = ir_multiply(l->ir, ir_number(l->ir, sign), value);
    }
    return sign != 0;
}

// In any unit.
static const IrExpr *square_from_pole(Lowering *l, const Edge *edge, int point) {
    const IrExpr *distance =
        l->grid->axes[edge->wall / 2].map ? distance_from_pole(l, edge, point) : ir_number(l->ir, point);
    return ir_multiply(l->ir, distance, distance);
}

// From both sides alike: a one-sided rule would make a mode grow at high orders. A vector's Laplacian divides
// this by the square of the radius, so it takes two orders more than the model's.
static const IrExpr *between_sides(Lowering *l, const Edge *edge, int sign) {
    Ir *ir = l->ir;
    const int count = (l->model->order / 2) + 1;
    const IrExpr *sum = NULL;
    for (int j = 1; j <= count; j++) {
        const IrExpr *weight = ir_number(ir, 0.5);
        for (int k = 1; k <= count; k++) {
            const IrExpr *own = square_from_pole(l, edge, j);
            const IrExpr *other = square_from_pole(l, edge, k);
            if (k != j)
                weight = ir_multiply(ir, weight, ir_divide(ir, other, ir_subtract(ir, other, own)));
        }
        const IrExpr *pair =
            ir_binary(ir, sign < 0 ? OP_SUBTRACT : OP_ADD, edge_point(l, edge, j), far_point(l, edge, j));
        sum = ir_accumulate(ir, sum, ir_convert(ir, weight, ir->real), pair);
    }
    return sum;
}

// With symmetry about the pole, nothing flows through it.
static const IrExpr *value_on_pole(Lowering *l, const Edge *edge) {
    const Grid *grid = l->grid;
    const bool has_colatitude =
        grid->geometry == COURANT_SPHERICAL && grid->axis_count > 1 && edge->wall == 0;
    if (grid->angle_axis == COURANT_NONE && !has_colatitude)
        return ir_number(l->ir, 0);
    const int sign =
        grid_surrounds(grid, edge->wall) ? sign_across(l, edge->supply->quantity, edge->wall) : 0;
    return sign ? between_sides(l, edge, sign) : extrapolate(l, edge, 1, wall_order(l), 0);
}

void restore_pole(Lowering *l, const Edge *edge) {
    IrSweep sweep = {0};
    add_store(l, &sweep, edge->supply->array, edge_offset(edge, 0), value_on_pole(l, edge));
    emit_edge_sweep(l, edge, sweep);
}
