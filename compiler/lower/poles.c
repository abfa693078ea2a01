// The ends of an axis where a curved grid closes on itself.
//
// Along a line through a pole everything is smooth, so extrapolation always has the right order. Where the
// grid holds the other half of that line, its true values are taken instead: only so can a flow cross over.
// Around an axis of symmetry that half is a mirror image, which the wide stencils need to be stable.
#include <math.h>

#include "compiler/lower/lowering.h"

enum { FAR_POINTS = 5 }; // that a ghost is interpolated from, on a stretched axis

static bool has_far_side(const Lowering *l, int wall) {
    const Grid *grid = l->grid;
    const bool is_centre_of_sphere = grid->geometry == GEOMETRY_SPHERICAL && wall == 0;
    if (!grid->axes[wall / 2].is_pole[wall % 2] || is_centre_of_sphere)
        return false;
    if (grid->angle_axis == COURANT_NONE)
        return l->model->order > 2;
    const Axis *angle = &grid->axes[grid->angle_axis];
    const bool is_whole_turn =
        angle->periodic && fabs(angle->max->value - angle->min->value - (2 * M_PI)) < 1e-9;
    return is_whole_turn && !angle->map && fmod(angle->cells->value, 2) == 0;
}

// Across a pole the unit vectors toward it and around it turn over. 0 if that may or may not apply.
static int sign_across(const Lowering *l, const Quantity *quantity, int wall) {
    if (quantity->kind == QUANTITY_LET && (quantity->definition->traits & HAS_DERIVATIVE))
        return 0;
    if (quantity->component == COURANT_NONE)
        return 1;
    if (!quantity->place.reads_staggered)
        return 0;
    return quantity->component == wall / 2 || quantity->component == l->grid->angle_axis ? -1 : 1;
}

static const IrExpr *opposite_index(Lowering *l, int axis) {
    Ir *ir = l->ir;
    const IrExpr *cells = cell_count(l, axis);
    const IrExpr *half = ir_binary(ir, OP_SHIFT_RIGHT, cells, ir_integer(ir, 1));
    const IrExpr *index = ir_index(ir, axis);
    return ir_select(ir, ir_less(ir, index, half), ir_add(ir, index, half), ir_subtract(ir, index, half));
}

// Spare lanes run past the end of a row, and a corner lies beyond it: both are kept to the array's points.
static const IrExpr *clamped_index(Lowering *l, const Edge *edge, int axis) {
    Ir *ir = l->ir;
    const IrExpr *last = ir_add(ir, cell_count(l, axis),
                                ir_integer(ir, own_extent(l, edge->supply->stagger).high[axis].offset - 1));
    const IrExpr *index = ir_index(ir, axis);
    return ir_select(ir, ir_less(ir, index, ir_integer(ir, 0)), ir_integer(ir, 0),
                     ir_select(ir, ir_less(ir, last, index), last, index));
}

static const IrExpr *far_point(Lowering *l, const Edge *edge, int point) {
    Ir *ir = l->ir;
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
    return ir_gather(ir, edge->supply->array, indices, (Offset){0});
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

// With symmetry about the pole, nothing flows through it.
void restore_pole(Lowering *l, const Edge *edge) {
    const Grid *grid = l->grid;
    const bool has_colatitude =
        grid->geometry == GEOMETRY_SPHERICAL && grid->axis_count > 1 && edge->wall == 0;
    const bool is_symmetric = grid->angle_axis == COURANT_NONE && !has_colatitude;
    IrSweep sweep = {0};
    add_store(l, &sweep, edge->supply->array, edge_offset(edge, 0),
              is_symmetric ? ir_number(l->ir, 0) : extrapolate(l, edge, 1, wall_order(l), 0));
    emit_edge_sweep(l, edge, sweep);
}
