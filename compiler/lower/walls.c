// Boundary conditions as rules for an array's points on and beyond a wall.
//
// A condition is discretised on the wall like any other expression. The ghosts that it then reads lie on one
// polynomial through the nearest points, with as many ghosts left unknown as there are equations.
#include "compiler/lower/lowering.h"
#include "compiler/lower/weights.h"

enum { MOST_NEWTON_STEPS = 100 };

// One condition's part of a wall.
typedef struct Piece {
    Lowering *l;
    const Edge *edge;
    const IrExpr *where;
    System system;
    int first_unknown;                        // the unknowns are the points from here inward
    int count;                                // of the points that the polynomial goes through
    const IrExpr *points[MAX_STENCIL_POINTS]; // from the first unknown on
} Piece;
typedef LIST(Piece) Pieces;

static bool fixes_point(const Edge *edge, const Constraint *constraint) {
    return edge->is_staggered && constraint->order == 0;
}

static const IrExpr *where_of(Lowering *l, const Condition *condition, At at) {
    return condition->where ? ir_convert(l->ir, lower_term(l, condition->where, at), IR_BOOL)
                            : ir_truth(l->ir, true);
}

// ---- Solving ----

static const IrExpr *guess_for(Lowering *l, const Piece *piece) {
    if (piece->first_unknown < 0)
        return edge_point(l, piece->edge, 0);
    // From 0, one step gives a plain value exactly.
    return piece->system.is_linear ? ir_number(l->ir, 0) : edge_point(l, piece->edge, 0);
}

static void store_unknowns(Lowering *l, IrSweep *sweep, const Piece *piece, const IrExpr *const *values) {
    for (int i = 0; i < piece->system.size; i++)
        add_store(l, sweep, piece->edge->supply->array, edge_offset(piece->edge, piece->first_unknown + i),
                  ir_select(l->ir, piece->where, values[i], piece->system.unknowns[i]));
}

// Gives the slot that says by how much the step exceeded rounding, at the worst point.
static int emit_newton_sweep(Lowering *l, const Piece *piece) {
    Ir *ir = l->ir;
    const IrExpr *next[MOST_CONSTRAINTS];
    newton_step(l, &piece->system, piece->system.unknowns, next);
    const IrExpr *size = ir_add(ir, ir_abs(ir, next[0]), ir_abs(ir, edge_point(l, piece->edge, 0)));
    // Convergence is quadratic, so after a step this small the error is at the level of rounding.
    const IrExpr *allowed = ir_multiply(ir, ir_number(ir, ir->real == IR_F32 ? 1e-4 : 1e-9), size);
    const IrExpr *excess =
        ir_subtract(ir, ir_abs(ir, ir_subtract(ir, next[0], piece->system.unknowns[0])), allowed);
    IrSweep sweep = {0};
    store_unknowns(l, &sweep, piece, next);
    const int slot = add_reduction(
        l, &sweep, COURANT_REDUCE_MAX,
        ir_select(ir, ir_and(ir, piece->where, is_finite(l, excess)), excess, ir_number(ir, 0)));
    emit_edge_sweep(l, piece->edge, sweep);
    return slot;
}

// A value that is not finite ends the iteration too, and is then found in the state that reads it.
static void iterate(Lowering *l, const Piece *piece, const IrExpr *const *guesses) {
    Ir *ir = l->ir;
    IrSweep start = {0};
    store_unknowns(l, &start, piece, guesses);
    emit_edge_sweep(l, piece->edge, start);
    const int count = ir_new_slot(ir);
    emit_set(l, count, ir_number(ir, 0));

    IrStmt *loop = emit(l, (IrStmt){.kind = IR_LOOP});
    IrBlock *outer = enter_block(l, &loop->body);
    loop->condition = ir_less(ir, ir_number(ir, 0), ir_slot(ir, emit_newton_sweep(l, piece)));
    l->block = &loop->otherwise;
    emit_set(l, count, ir_add(ir, ir_slot(ir, count), ir_number(ir, 1)));
    Message message = {0};
    say(l, &message, "Newton's method finds no value that meets this condition", NULL);
    emit_report_if(l, ir_less(ir, ir_number(ir, MOST_NEWTON_STEPS), ir_slot(ir, count)),
                   COURANT_REPORT_FAILURE, piece->system.span, &message);
    l->block = outer;
}

// Replaces the unknowns among the piece's points by their solution.
static void solve(Lowering *l, Piece *piece) {
    if (!piece->system.size)
        return;
    const IrExpr *guesses[MOST_CONSTRAINTS] = {0};
    for (int i = 0; i < piece->system.size; i++)
        guesses[i] = guess_for(l, piece);
    if (piece->system.is_linear)
        newton_step(l, &piece->system, guesses, piece->points);
    else
        iterate(l, piece, guesses);
}

// Supplying another array may overwrite this one's ghosts, so it comes before any of them is solved for.
static void prepare_piece(Lowering *l, const Piece *piece) {
    const IrExpr *roots[MOST_CONSTRAINTS + 1] = {piece->where};
    for (int i = 0; i < piece->system.size; i++)
        roots[i + 1] = piece->system.residuals[i];
    prepare_reads(l, ir_nodes(l->ir, roots, piece->system.size + 1), &piece->edge->extent,
                  piece->edge->supply->array, piece->edge->wall);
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

// The condition sees only the polynomial, even where its stencil reaches points farther in.
// A ghost beside this point's own belongs to a neighbour's equations, and is extrapolated instead.
static const IrExpr *read_on_polynomial(Rewriter *rewriter, const IrExpr *read) {
    const Piece *piece = rewriter->context;
    Lowering *l = piece->l;
    const Edge *edge = piece->edge;
    const int axis = edge->wall / 2;
    const int point =
        edge->wall % 2 ? edge->is_staggered - read->offset.along[axis] : read->offset.along[axis];
    if (read->kind != IR_LOAD || read->array != edge->supply->array)
        return read;
    if (read == edge_point(l, edge, point))
        return polynomial_at(l, piece->points, piece->first_unknown, piece->count, point);
    if (point >= 0)
        return read;
    const IrExpr *beside[MAX_STENCIL_POINTS] = {0};
    for (int i = 0; i <= wall_order(l); i++) {
        Offset offset = read->offset;
        offset.along[axis] = edge_offset(edge, i).along[axis];
        beside[i] = ir_load(l->ir, read->array, offset);
    }
    return polynomial_at(l, beside, 0, wall_order(l) + 1, point);
}

static Piece ghost_piece(Lowering *l, const Edge *edge, const Condition *condition) {
    Piece piece = {.l = l, .edge = edge, .system.span = condition->span};
    int highest = condition->order_read;
    EACH (constraint, condition->constraints) {
        piece.first_unknown -= !fixes_point(edge, constraint);
        highest = constraint->order > highest ? constraint->order : highest;
    }
    if (highest > 1 && is_mirrored(l, edge->wall / 2))
        diagnose(l->diagnostics, SEVERITY_ERROR, condition->span,
                 "at order 2 a stretched axis takes conditions on values and first derivatives only; add "
                 "'option order = 4', or name the second derivative with a let and give that the condition");
    piece.count = 1 + degree_for(l, edge, -piece.first_unknown, highest);
    for (int i = 0; i < piece.count; i++)
        piece.points[i] = edge_point(l, edge, piece.first_unknown + i);

    // The stencils must be wide enough to tell the unknowns apart.
    At at = at_wall(l, edge->supply->stagger, edge->wall);
    at.order = at.order > -2 * piece.first_unknown ? at.order : -2 * piece.first_unknown;
    // They use all of a spare degree too, as far as the model's order allows.
    while (at.order + 2 <= piece.count && at.order + 2 <= l->model->order)
        at.order += 2;
    Rewriter rewriter = {.ir = l->ir, .rewrite_read = read_on_polynomial, .context = &piece};
    piece.where = where_of(l, condition, at);
    EACH (constraint, condition->constraints) {
        if (fixes_point(edge, constraint))
            continue;
        piece.system.unknowns[piece.system.size] = piece.points[piece.system.size];
        piece.system.residuals[piece.system.size++] =
            ir_rewrite(&rewriter, lower_term(l, constraint->residual, at));
    }
    linearise(l, &piece.system);
    return piece;
}

void apply_conditions(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts) {
    Pieces pieces = {0};
    EACH (condition, edge->supply->quantity->conditions)
        if ((*condition)->wall == edge->wall)
            PUSH(l->arena, pieces, ghost_piece(l, edge, *condition));
    EACH (piece, pieces)
        prepare_piece(l, piece);
    EACH (piece, pieces) {
        solve(l, piece);
        for (int i = 0; i < width; i++)
            ghosts[i] = ir_select(l->ir, piece->where,
                                  polynomial_at(l, piece->points, piece->first_unknown, piece->count, -1 - i),
                                  ghosts[i]);
    }
}

// ---- Points on the wall ----

static const Constraint *value_constraint(const Quantity *quantity, const Condition *condition) {
    if (condition->wall >= FIRST_HOLE || !(quantity->place.stagger & axis_bit(condition->wall / 2)))
        return NULL;
    EACH (constraint, condition->constraints)
        if (constraint->order == 0)
            return constraint;
    return NULL;
}

static bool lies_on_pole(const Lowering *l, const Quantity *quantity, int wall) {
    return (quantity->place.stagger & axis_bit(wall / 2)) && l->grid->axes[wall / 2].is_pole[wall % 2];
}

bool has_fixed_points(const Lowering *l, const Quantity *quantity) {
    bool found = is_given_on_staircase(quantity);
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

static void restore_value(Lowering *l, Supply *supply, const Condition *condition,
                          const Constraint *constraint) {
    const Edge edge = edge_of(l, supply, condition->wall, (Reach){0});
    At at = at_wall(l, supply->stagger, condition->wall);
    at.home = (int)supply->stagger;
    const IrExpr *point = edge_point(l, &edge, 0);
    Piece piece = {.l = l,
                   .edge = &edge,
                   .where = where_of(l, condition, at),
                   .points = {point},
                   .system = {.span = condition->span,
                              .size = 1,
                              .unknowns = {point},
                              .residuals = {lower_term(l, constraint->residual, at)}}};
    linearise(l, &piece.system);
    prepare_piece(l, &piece);
    solve(l, &piece);
    IrSweep sweep = {0};
    store_unknowns(l, &sweep, &piece, piece.points);
    emit_edge_sweep(l, &edge, sweep);
}

// Where two walls meet, the later condition has the last word.
void restore_fixed(Lowering *l, Supply *supply) {
    const Quantity *quantity = supply->quantity;
    restore_staircase(l, supply);
    for (int wall = 0; wall < FIRST_HOLE; wall++) {
        const Edge edge = edge_of(l, supply, wall, (Reach){0});
        if (lies_on_pole(l, quantity, wall))
            restore_pole(l, &edge);
    }
    EACH (condition, quantity->conditions)
        if (value_constraint(quantity, *condition))
            restore_value(l, supply, *condition, value_constraint(quantity, *condition));
    supply->fills.count = 0;
}
