// Boundary conditions as rules for an array's points on and beyond a wall.
//
// A condition is discretised on the wall like any other expression. The ghosts that it then reads lie on one
// polynomial through the nearest points, with as many ghosts left unknown as there are equations.
#include "compiler/lower/walls.h"

static const IrExpr *where_of(Lowering *l, const Condition *condition, At at) {
    return condition->where ? ir_convert(l->ir, lower_term(l, condition->where, at), IR_BOOL)
                            : ir_truth(l->ir, true);
}

// Supplying another array may overwrite this one's ghosts, so it comes before any of them is solved for.
static void prepare_piece(Lowering *l, const Piece *piece) {
    const IrExpr *roots[MOST_UNKNOWNS + 2] = {piece->where, piece->hold ? piece->hold : piece->where};
    for (int i = 0; i < piece->system.size; i++)
        roots[i + 2] = piece->system.residuals[i];
    prepare_reads(l, ir_nodes(l->ir, roots, piece->system.size + 2), &piece->edge->extent,
                  piece->edge->supply->array, piece->edge->wall);
}

// Replaces the unknowns among the piece's points by their solution.
static void solve(Lowering *l, Piece *piece) {
    const IrExpr *solution[MOST_UNKNOWNS] = {0};
    if (piece->unknown_count)
        solve_on_wall(l, &piece->system, piece->edge, piece->where, solution);
    for (int i = 0; i < piece->unknown_count; i++)
        piece->points[i] = solution[i];
}

static void add_equation(Lowering *l, Piece *piece, const IrExpr *residual) {
    System *system = &piece->system;
    system->unknowns[system->size] = piece->points[system->size];
    system->guesses[system->size] = edge_point(l, piece->edge, 0);
    system->residuals[system->size++] = residual;
}

// ---- Ghosts ----

// The lowest degree that keeps the order. A derivative of order k is met to order degree + 1 - k, or to one
// more if k is odd and the points lie evenly about the wall; wider stencils read ghosts that do not.
static int degree_for(const Lowering *l, const Edge *edge, int unknowns, int highest) {
    const int even = (2 * unknowns) - !edge->is_staggered;
    // Above order 4 the wall's error is all that there is, and a slope's reaches its order only on fine
    // grids.
    const bool has_spare = l->model->order > wall_order(l) && unknowns == 1 && highest == 1;
    const int needed = wall_order(l) + highest - 1 + has_spare;
    const bool gains = wall_order(l) == 2 && !edge->is_staggered && highest % 2 && needed == even + 1;
    return needed > even && !gains ? needed : even;
}

static const IrExpr *continued(const Piece *piece, const IrExpr *const *values, int first, int count,
                               int point) {
    return piece->keeps_slopes && point < first
               ? continue_slopes(piece->l, piece->edge, values, first, count, point)
               : polynomial_at(piece->l, values, first, count, point);
}

const IrExpr *piece_at(const Piece *piece, int point) {
    return continued(piece, piece->points, piece->first_unknown, piece->count, point);
}

int point_read(const Edge *edge, const IrExpr *read) {
    const int offset = read->offset.along[edge->wall / 2];
    return edge->wall % 2 ? edge->is_staggered - offset : offset;
}

static Offset in_column(const Edge *edge, Offset column, int point) {
    column.along[edge->wall / 2] = edge_offset(edge, point).along[edge->wall / 2];
    return column;
}

const IrExpr *extrapolate_column(const Piece *piece, Offset column, int point) {
    Lowering *l = piece->l;
    const IrExpr *values[MAX_STENCIL_POINTS] = {0};
    for (int i = 0; i <= wall_order(l); i++)
        values[i] = ir_load(l->ir, piece->edge->supply->array, in_column(piece->edge, column, i));
    return continued(piece, values, 0, wall_order(l) + 1, point);
}

static const IrExpr *rewrite_on_polynomial(Rewriter *rewriter, const IrExpr *read) {
    return read_on_polynomial(rewriter->context, read);
}

// A condition sees only the polynomial, even where its stencil reaches points farther in.
static const IrExpr *on_polynomial(Piece *piece, const IrExpr *expr) {
    Rewriter rewriter = {.ir = piece->l->ir, .rewrite_read = rewrite_on_polynomial, .context = piece};
    return ir_rewrite(&rewriter, expr);
}

// A ghost of any column, as well as that column alone can tell: from the guide, or else by extrapolation.
static const IrExpr *estimate_ghost(const Piece *piece, Offset column, int point) {
    Lowering *l = piece->l;
    const Edge *edge = piece->edge;
    const IrExpr *plain = extrapolate_column(piece, column, point);
    if (!piece->guide)
        return plain;
    // Its polynomial goes through all that the guide's stencil reads.
    const int reach = (piece->guide_order / 2) + edge->is_staggered;
    Piece guided = {.l = l,
                    .edge = edge,
                    .system.span = piece->system.span,
                    .column = column,
                    .first_unknown = -1,
                    .count = 1 + (reach > wall_order(l) ? reach : wall_order(l)),
                    .keeps_slopes = piece->keeps_slopes};
    for (int i = 0; i < guided.count; i++)
        guided.points[i] = ir_load(l->ir, edge->supply->array, in_column(edge, column, i - 1));
    At at = at_wall(l, edge->supply->stagger, edge->wall);
    at.order = piece->guide_order;
    for (int axis = 0; axis < MAX_AXES; axis++)
        at = moved(at, axis, axis == edge->wall / 2 ? 0 : 2 * column.along[axis]);
    add_equation(l, &guided, on_polynomial(&guided, lower_term(l, piece->guide->residual, at)));
    linearise(l, &guided.system);
    if (!guided.system.is_linear)
        return plain;
    newton_step(l, &guided.system, &guided.points[1], guided.points);
    // Past a corner the guide is read outside the domain, where its formula may have no value.
    return ir_select(l->ir, is_finite(l, guided.points[0]), piece_at(&guided, point), plain);
}

// A ghost beside this point's own belongs to a neighbour's equations. It is taken to differ from the own one
// as their estimates do, so that a difference along the wall compares like with like.
const IrExpr *read_on_polynomial(const Piece *piece, const IrExpr *read) {
    Ir *ir = piece->l->ir;
    const Edge *edge = piece->edge;
    const int point = point_read(edge, read);
    if (read->kind != IR_LOAD || read->array != edge->supply->array)
        return read;
    if (read == ir_load(ir, read->array, in_column(edge, piece->column, point)))
        return piece_at(piece, point);
    if (point >= 0)
        return read;
    const IrExpr *change = ir_subtract(ir, estimate_ghost(piece, read->offset, point),
                                       estimate_ghost(piece, piece->column, point));
    return ir_add(ir, piece_at(piece, point), change);
}

// Wider differences of differences would feel the kink in a mirrored map.
static bool must_be_compact(const Piece *piece, const Constraint *constraint) {
    return piece->keeps_slopes && constraint->order > 1;
}

static int stencil_order(const Piece *piece, const Constraint *constraint) {
    const Lowering *l = piece->l;
    if (must_be_compact(piece, constraint))
        return wall_order(l);
    // The other field takes the slope of any error in the value, so that is read off the polynomial exactly.
    if (piece->is_raised)
        return piece->count + 1;
    // The stencils must be wide enough to tell the unknowns apart.
    int order = wall_order(l) > 2 * piece->unknown_count ? wall_order(l) : 2 * piece->unknown_count;
    // They use all of a spare degree too, as far as the model's order allows.
    while (order + 2 <= piece->count && order + 2 <= l->model->order)
        order += 2;
    return order;
}

static void choose_polynomial(Piece *piece, const Condition *condition) {
    const Edge *edge = piece->edge;
    int highest = condition->order_read;
    EACH (constraint, condition->constraints) {
        piece->unknown_count += !constraint_fixes_point(constraint, edge->supply->quantity, edge->wall);
        highest = constraint->order > highest ? constraint->order : highest;
    }
    piece->first_unknown = -piece->unknown_count;
    piece->keeps_slopes = highest > (piece->unknown_count ? 1 : 0) && is_mirrored(piece->l, edge->wall / 2);
    // A wave's other field is extrapolated by a quartic. Against a cubic for this one, a mode would grow.
    piece->is_raised = condition->bounds_wave && highest == 0;
    piece->count = 1 + degree_for(piece->l, edge, piece->unknown_count, highest) + piece->is_raised;
}

static const Constraint *lowest_for_ghosts(const Edge *edge, const Condition *condition) {
    const Constraint *lowest = NULL;
    EACH (constraint, condition->constraints)
        if (!constraint_fixes_point(constraint, edge->supply->quantity, edge->wall) &&
            (!lowest || constraint->order < lowest->order))
            lowest = constraint;
    return lowest;
}

Piece ghost_piece(Lowering *l, const Edge *edge, const Condition *condition, IrArray *store) {
    Piece piece = {.l = l, .edge = edge, .system.span = condition->span};
    choose_polynomial(&piece, condition);
    for (int i = 0; i < piece.count; i++)
        piece.points[i] = ir_load(l->ir, i < piece.unknown_count ? store : edge->supply->array,
                                  edge_offset(edge, piece.first_unknown + i));
    At at = at_wall(l, edge->supply->stagger, edge->wall);
    const Constraint *lowest = lowest_for_ghosts(edge, condition);
    EACH (constraint, condition->constraints) {
        piece.guide_order = at.order = stencil_order(&piece, constraint);
        at.is_compact = must_be_compact(&piece, constraint);
        piece.guide = constraint == lowest ? NULL : lowest;
        if (!constraint_fixes_point(constraint, edge->supply->quantity, edge->wall))
            add_equation(l, &piece, on_polynomial(&piece, lower_term(l, constraint->residual, at)));
    }
    piece.guide = NULL;
    piece.where = where_of(l, condition, at);
    return piece;
}

// As far as a condition yields to the flow, its ghosts are drawn toward an extrapolation.
static const IrExpr *ghost_of(Lowering *l, Piece *piece, int point) {
    Ir *ir = l->ir;
    const IrExpr *held = piece_at(piece, point);
    if (!piece->hold)
        return held;
    const IrExpr *hold = ir_convert(ir, on_polynomial(piece, piece->hold), ir->real);
    const IrExpr *loose = extrapolate(l, piece->edge, 0, wall_order(l) - 1, point);
    return ir_select(ir, ir_less(ir, hold, ir_number(ir, 1)),
                     ir_accumulate(ir, loose, hold, ir_subtract(ir, held, loose)), held);
}

void apply_conditions(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts) {
    Pieces pieces = {0};
    EACH (condition, edge->supply->quantity->conditions) {
        if ((*condition)->wall != edge->wall)
            continue;
        Piece piece = ghost_piece(l, edge, *condition, edge->supply->array);
        if ((*condition)->yields_to_outflow)
            piece.hold = hold_against_flow(l, edge, (*condition)->constraints.items);
        join_partners(l, &piece);
        linearise(l, &piece.system);
        PUSH(l->arena, pieces, piece);
    }
    EACH (piece, pieces)
        prepare_piece(l, piece);
    EACH (piece, pieces) {
        solve(l, piece);
        for (int i = 0; i < width; i++)
            ghosts[i] = ir_select(l->ir, piece->where, ghost_of(l, piece, -1 - i), ghosts[i]);
    }
}

// ---- Points on the wall ----

const Constraint *value_constraint(const Quantity *quantity, const Condition *condition) {
    EACH (constraint, condition->constraints)
        if (constraint_fixes_point(constraint, quantity, condition->wall))
            return constraint;
    return NULL;
}

static bool lies_on_pole(const Lowering *l, const Quantity *quantity, int wall) {
    return (quantity->place.stagger & axis_bit(wall / 2)) && l->grid->axes[wall / 2].is_pole[wall % 2];
}

bool has_fixed_points(const Lowering *l, const Quantity *quantity) {
    bool found = is_given_on_staircase(quantity) || has_pins(quantity);
    EACH (condition, quantity->conditions)
        found |= value_constraint(quantity, *condition) != NULL;
    for (int wall = 0; wall < FIRST_HOLE; wall++)
        found |= lies_on_pole(l, quantity, wall);
    return found;
}

static const IrExpr *is_on_end(Lowering *l, int wall) {
    return ir_equal(l->ir, ir_index(l->ir, wall / 2),
                    wall % 2 ? cell_count(l, wall / 2) : ir_integer(l->ir, 0));
}

const IrExpr *is_fixed(Lowering *l, const Quantity *quantity) {
    if (quantity->pins.count)
        return is_pinned(l, quantity);
    const IrExpr *fixed = is_fixed_on_staircase(l, quantity);
    EACH (condition, quantity->conditions)
        if (value_constraint(quantity, *condition))
            fixed = ir_or(l->ir, fixed,
                          ir_and(l->ir, is_on_end(l, (*condition)->wall),
                                 where_of(l, *condition, at_quantity(l, quantity))));
    for (int wall = 0; wall < FIRST_HOLE; wall++)
        if (lies_on_pole(l, quantity, wall))
            fixed = ir_or(l->ir, fixed, is_on_end(l, wall));
    return fixed;
}

Piece point_piece(Lowering *l, const Edge *edge, const Condition *condition, IrArray *store) {
    At at = at_wall(l, edge->supply->stagger, edge->wall);
    at.home = (int)edge->supply->stagger;
    Piece piece = {.l = l,
                   .edge = edge,
                   .where = where_of(l, condition, at),
                   .system.span = condition->span,
                   .unknown_count = 1,
                   .count = 1,
                   .points = {ir_load(l->ir, store, edge_offset(edge, 0))}};
    Rewriter in_store = {.ir = l->ir};
    ir_replace(&in_store, edge_point(l, edge, 0), piece.points[0]);
    const Term *residual = value_constraint(edge->supply->quantity, condition)->residual;
    add_equation(l, &piece, ir_rewrite(&in_store, lower_term(l, residual, at)));
    return piece;
}

static void restore_value(Lowering *l, Supply *supply, const Condition *condition) {
    const Edge edge = edge_of(l, supply, condition->wall, (Reach){0});
    Piece piece = point_piece(l, &edge, condition, supply->array);
    join_partners(l, &piece);
    linearise(l, &piece.system);
    // From 0, one step gives a plain value exactly.
    for (int i = 0; i < piece.system.size && piece.system.is_linear; i++)
        piece.system.guesses[i] = ir_number(l->ir, 0);
    prepare_piece(l, &piece);
    solve(l, &piece);
    IrSweep sweep = {0};
    add_store(l, &sweep, supply->array, edge_offset(&edge, 0),
              ir_select(l->ir, piece.where, piece.points[0], edge_point(l, &edge, 0)));
    emit_edge_sweep(l, &edge, sweep);
}

// Where two walls meet, the later condition has the last word.
void restore_fixed(Lowering *l, Supply *supply) {
    const Quantity *quantity = supply->quantity;
    if (courant_set_of(supply->stagger)) {
        restore_pins(l, supply);
        return;
    }
    restore_staircase(l, supply);
    for (int wall = 0; wall < FIRST_HOLE; wall++) {
        const Edge edge = edge_of(l, supply, wall, (Reach){0});
        if (lies_on_pole(l, quantity, wall))
            restore_pole(l, &edge);
    }
    EACH (condition, quantity->conditions)
        if (value_constraint(quantity, *condition))
            restore_value(l, supply, *condition);
    supply->fills.count = 0;
}
