// The ends of an axis where a curved grid closes on itself.
//
// Along a line through a pole everything is smooth, so extrapolation always has the right order. Where the
// grid holds the other half of that line, its true values are taken instead: only so can a flow cross over.
// Around an axis of symmetry that half is a mirror image, which the wide stencils need to be stable.
#include <math.h>

#include "compiler/lower/lowering.h"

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

bool cross_pole(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts) {
    Ir *ir = l->ir;
    const int sign = has_far_side(l, edge->wall) ? sign_across(l, edge->supply->quantity, edge->wall) : 0;
    if (!sign)
        return false;
    const int across = edge->wall / 2;
    const IrExpr *indices[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++) {
        indices[axis] = axis < l->grid->axis_count ? clamped_index(l, edge, axis) : ir_integer(ir, 0);
        if (axis == l->grid->angle_axis)
            indices[axis] = opposite_index(l, axis);
    }
    for (int i = 0; i < width; i++) {
        indices[across] = ir_add(ir, ir_index(ir, across),
                                 ir_integer(ir, edge_offset(edge, i + edge->is_staggered).along[across]));
        ghosts[i] =
            ir_multiply(ir, ir_number(ir, sign), ir_gather(ir, edge->supply->array, indices, (Offset){0}));
    }
    if (l->least_cells[across] < width)
        l->least_cells[across] = width;
    return true;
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
