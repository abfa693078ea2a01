// The points beyond an array's own: copies along a periodic axis, and a polynomial's values at a wall.
#include "compiler/lower/lowering.h"
#include "compiler/lower/weights.h"

enum { HIGHEST_WALL_ORDER = 4 };

int wall_order(const Lowering *l) {
    return l->model->order < HIGHEST_WALL_ORDER ? l->model->order : HIGHEST_WALL_ORDER;
}

bool is_mirrored(const Lowering *l, int axis) {
    return l->grid->axes[axis].map && l->model->order == 2;
}

At at_wall(const Lowering *l, CourantStagger stagger, int wall) {
    At at = at_points(l, stagger);
    at.half[wall / 2] = wall % 2 ? 1 : -1;
    at.order = wall_order(l);
    at.flux_axis = wall / 2;
    at.is_direct = true;
    at.home = (int)(stagger & ~axis_bit(wall / 2));
    return at;
}

// ---- Edges ----

Edge edge_of(Lowering *l, Supply *supply, int wall, Reach across) {
    return (Edge){.supply = supply,
                  .wall = wall,
                  .is_staggered = supply->stagger & axis_bit(wall / 2),
                  .has_corners = across.has_corners,
                  .extent = on_wall(extent_widened(own_extent(l, supply->stagger), across), wall)};
}

Offset edge_offset(const Edge *edge, int point) {
    return offset_along(edge->wall / 2, edge->wall % 2 ? edge->is_staggered - point : point);
}

const IrExpr *edge_point(Lowering *l, const Edge *edge, int point) {
    return ir_load(l->ir, edge->supply->array, edge_offset(edge, point));
}

// Written in differences from the first value, so that a constant is continued exactly.
const IrExpr *polynomial_at(Lowering *l, const IrExpr *const *values, int first, int count, int point) {
    if (point >= first && point < first + count)
        return values[point - first];
    double weights[MAX_STENCIL_POINTS];
    stencil_weights(first, count, point, 0, weights);
    const IrExpr *sum = values[0];
    for (int i = 1; i < count; i++)
        sum =
            ir_accumulate(l->ir, sum, ir_number(l->ir, weights[i]), ir_subtract(l->ir, values[i], values[0]));
    return sum;
}

// The width of the cell that is centred so many half cells inward of the edge's point 0.
static const IrExpr *width_at(Lowering *l, const Edge *edge, int halves) {
    const int axis = edge->wall / 2;
    const int inward = edge->wall % 2 ? -halves : halves;
    const At at = at_points(l, edge->supply->stagger);
    return cell_width(l, axis, moved(at, axis, (2 * edge_offset(edge, 0).along[axis]) + inward));
}

// Reflecting the cells puts a kink in the map, so a smooth field is not smooth in the index. Its nested
// slopes are: the highest is continued along a line, and the others are summed back from it.
const IrExpr *continue_slopes(Lowering *l, const Edge *edge, const IrExpr *const *values, int first,
                              int count, int point) {
    Ir *ir = l->ir;
    const int degree = count - 1;
    const IrExpr *slopes[MAX_STENCIL_POINTS] = {0};
    for (int i = 0; i <= degree; i++)
        slopes[i] = values[i];
    for (int level = 1; level <= degree; level++) {
        for (int i = degree; i >= level; i--) {
            const IrExpr *rise = ir_subtract(ir, slopes[i], slopes[i - 1]);
            slopes[i] =
                level < degree ? ir_divide(ir, rise, width_at(l, edge, (2 * (first + i)) - level)) : rise;
        }
    }
    for (int outer = first - 1; outer >= point; outer--) {
        slopes[degree - 1] = ir_subtract(ir, slopes[degree - 1], slopes[degree]);
        for (int level = degree - 2; level >= 0; level--)
            slopes[level] =
                ir_subtract(ir, slopes[level],
                            ir_multiply(ir, width_at(l, edge, (2 * outer) + level + 1), slopes[level + 1]));
    }
    return slopes[0];
}

const IrExpr *extrapolate(Lowering *l, const Edge *edge, int first, int degree, int point) {
    const IrExpr *values[MAX_STENCIL_POINTS] = {0};
    for (int i = 0; i <= degree; i++)
        values[i] = edge_point(l, edge, first + i);
    if (degree > 0 && is_mirrored(l, edge->wall / 2))
        return continue_slopes(l, edge, values, first, degree + 1, point);
    return polynomial_at(l, values, first, degree + 1, point);
}

void emit_edge_sweep(Lowering *l, const Edge *edge, IrSweep sweep) {
    sweep.extent = edge->extent;
    sweep.is_on_wall = true;
    const IrStmt stmt = {.kind = IR_SWEEP, .sweep = sweep};
    prepare_reads(l, ir_stmt_nodes(l->ir, &stmt), &edge->extent, edge->supply->array, edge->wall);
    emit(l, stmt);
}

// ---- Filling ----

// The lowest degree with which the derivatives that are taken keep the order.
static int extrapolation_degree(const Lowering *l, const Supply *supply, int axis) {
    const int degree = wall_order(l) + supply->derivatives[axis] - 1;
    return degree < MAX_STENCIL_POINTS ? degree : MAX_STENCIL_POINTS - 1;
}

static void fill_wall(Lowering *l, Supply *supply, Fill fill, bool obeys_rules) {
    const Edge edge = edge_of(l, supply, fill.wall, fill.across);
    const IrExpr **ghosts = NEW_ARRAY(l->arena, const IrExpr *, fill.width);
    for (int i = 0; i < fill.width; i++)
        ghosts[i] = extrapolate(l, &edge, 0, fill.degree, -1 - i);
    if (obeys_rules && supply->quantity && !cross_pole(l, &edge, fill.width, ghosts))
        apply_conditions(l, &edge, fill.width, ghosts);
    IrSweep sweep = {0};
    for (int i = 0; i < fill.width; i++) {
        // Past a corner a condition is read outside the domain, where its formula may have no value.
        const IrExpr *value =
            edge.has_corners ? ir_select(l->ir, is_finite(l, ghosts[i]), ghosts[i], edge_point(l, &edge, 0))
                             : ghosts[i];
        add_store(l, &sweep, supply->array, edge_offset(&edge, -1 - i), value);
    }
    emit_edge_sweep(l, &edge, sweep);
}

static void fill_period(Lowering *l, const Supply *supply, Fill fill) {
    const int axis = fill.wall / 2;
    const bool is_high = fill.wall % 2;
    CourantExtent extent = extent_widened(own_extent(l, supply->stagger), fill.across);
    extent.low[axis] = (CourantBound){is_high ? 0 : -fill.width, is_high};
    extent.high[axis] = (CourantBound){is_high ? fill.width : 0, is_high};
    emit(l, (IrStmt){.kind = IR_WRAP, .array = supply->array, .axis = axis, .sweep.extent = extent});
}

static bool is_filled(const Supply *supply, const Fill *wanted) {
    EACH (fill, supply->fills) {
        bool covers =
            fill->wall == wanted->wall && fill->width >= wanted->width && fill->degree >= wanted->degree;
        for (int end = 0; end < FIRST_HOLE; end++)
            covers &= fill->across.width[end / 2][end % 2] >= wanted->across.width[end / 2][end % 2];
        if (covers)
            return true;
    }
    return false;
}

static void fill_end(Lowering *l, Supply *supply, Fill fill) {
    if (!fill.width || is_filled(supply, &fill))
        return;
    bool *is_busy = &supply->is_being_filled[fill.wall];
    if (l->grid->axes[fill.wall / 2].periodic) {
        fill_period(l, supply, fill);
    } else if (*is_busy) {
        // Two quantities' conditions read each other at different points, as the parts of a traction do. The
        // inner one makes do with an extrapolation of the outer, which has the same order.
        fill.degree += fill.degree < wall_order(l);
        fill_wall(l, supply, fill, false);
        return;
    } else {
        *is_busy = true;
        fill_wall(l, supply, fill, true);
        *is_busy = false;
    }
    PUSH(l->arena, supply->fills, fill);
}

// Corners are filled axis by axis, each rule running over the ghosts of the axes before it. Periodic axes
// come last, since a copy is exact wherever it runs.
void fill_ghosts(Lowering *l, Supply *supply, Reach reach) {
    Reach across = {0};
    for (int turn = 0; turn < 2 * l->grid->axis_count; turn++) {
        const int axis = turn % l->grid->axis_count;
        const bool periodic = l->grid->axes[axis].periodic;
        if (periodic != (turn >= l->grid->axis_count))
            continue;
        const int degree = periodic ? 0 : extrapolation_degree(l, supply, axis);
        for (int side = 0; side < 2; side++)
            fill_end(l, supply, (Fill){(2 * axis) + side, reach.width[axis][side], degree, across});
        for (int side = 0; side < 2 && reach.has_corners; side++) {
            across.width[axis][side] = reach.width[axis][side];
            across.has_corners |= reach.width[axis][side] > 0;
        }
    }
}
