// What the files that turn boundary conditions into rules share.
#pragma once

#include "compiler/lower/lowering.h"
#include "compiler/lower/weights.h"

// ---- One quantity's conditions (walls.c) ----

// One condition's part of a wall.
typedef struct Piece {
    Lowering *l;
    const Edge *edge;
    const IrExpr *where;
    const IrExpr *hold; // from hold_against_flow, if the condition yields to an outflow
    System system;      // the piece's own unknowns come first
    int first_unknown;  // they are the points from here inward
    int unknown_count;
    int count;                                // of the points that the polynomial goes through
    const IrExpr *points[MAX_STENCIL_POINTS]; // from the first unknown on
    bool keeps_slopes;                        // it is continued as continue_slopes does
    bool is_raised;                           // by a degree, as the value of a wave's field
    Offset column;                            // of its points, along the wall from the sweep's own
    // While a constraint is discretised: a lower one that holds beside it too, and the stencils' order.
    const Constraint *guide;
    int guide_order;
} Piece;
typedef LIST(Piece) Pieces;

// The equations for a condition's ghosts, and for its point on the wall. Their unknowns are kept in `store`.
Piece ghost_piece(Lowering *l, const Edge *edge, const Condition *condition, IrArray *store);
Piece point_piece(Lowering *l, const Edge *edge, const Condition *condition, IrArray *store);
const Constraint *value_constraint(const Quantity *quantity, const Condition *condition); // or null

const IrExpr *piece_at(const Piece *piece, int point);
int point_read(const Edge *edge, const IrExpr *read);
const IrExpr *extrapolate_column(const Piece *piece, Offset column, int point);
const IrExpr *read_on_polynomial(const Piece *piece, const IrExpr *read);

// ---- Conditions that read each other (partners.c) ----

// Adds to the piece's system the conditions that have to be solved with it.
void join_partners(Lowering *l, Piece *piece);

// ---- Conditions where the flow leaves (outflow.c) ----

// 1 where a condition can act on the domain, falling to 0 where the flow sweeps its effect out.
const IrExpr *hold_against_flow(Lowering *l, const Edge *edge, const Constraint *constraint);
