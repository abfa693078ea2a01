// Conditions of several quantities that read each other's unknowns at one point of a wall, and so are solved
// as one system. Each quantity solves it for itself and keeps only its own part, so none waits for another.
#include "compiler/lower/walls.h"

// Another quantity, with all its conditions on the wall.
typedef struct Partner {
    Edge edge;
    IrArray *store; // of its unknowns; only an iteration gives it memory
    Pieces pieces;
    int first_unknown, unknown_count; // of the piece that has the most
} Partner;

typedef struct Team {
    Lowering *l;
    Piece *own;
    bool is_on_wall; // the unknowns are points on the wall, and not ghosts
    LIST(Partner *) partners;
    const IrArray *reader; // whose residual is being rewritten
} Team;

// ---- Finding them ----

static bool is_unknown(const Team *team, const Edge *edge, const IrExpr *read) {
    const int point = point_read(edge, read);
    return read == edge_point(team->l, edge, point) && (team->is_on_wall ? point == 0 : point < 0);
}

static Partner *partner_with(const Team *team, const IrArray *array) {
    EACH (partner, team->partners)
        if ((*partner)->edge.supply->array == array)
            return *partner;
    return NULL;
}

static void add_pieces(const Team *team, Partner *partner) {
    const Quantity *quantity = partner->edge.supply->quantity;
    EACH (condition, quantity->conditions) {
        if ((*condition)->wall != partner->edge.wall ||
            (team->is_on_wall && !value_constraint(quantity, *condition)))
            continue;
        const Piece piece = (team->is_on_wall ? point_piece : ghost_piece)(team->l, &partner->edge,
                                                                           *condition, partner->store);
        PUSH(team->l->arena, partner->pieces, piece);
        if (piece.unknown_count > partner->unknown_count) {
            partner->first_unknown = piece.first_unknown;
            partner->unknown_count = piece.unknown_count;
        }
    }
}

static void consider(Team *team, const IrExpr *read) {
    Lowering *l = team->l;
    const Edge *own = team->own->edge;
    Supply *supply = read->kind == IR_LOAD ? supply_of(l, read->array) : NULL;
    if (!supply || !supply->quantity || supply == own->supply || partner_with(team, read->array) ||
        ((supply->stagger ^ own->supply->stagger) & ~axis_bit(own->wall / 2)))
        return;
    const Edge edge = edge_of(l, supply, own->wall, (Reach){0});
    if (!is_unknown(team, &edge, read))
        return;
    Partner *partner = NEW(l->arena, Partner);
    *partner = (Partner){.edge = edge, .store = ir_new_array(l->ir, supply->quantity->name)};
    add_pieces(team, partner);
    if (partner->unknown_count)
        PUSH(l->arena, team->partners, partner);
}

// Adds the partners that the piece reads. Gives whether it reads the unknowns that the team is for.
static bool recruit(Team *team, const Piece *piece) {
    const IrExprList nodes = ir_nodes(team->l->ir, piece->system.residuals, piece->system.size);
    bool reads_own = false;
    EACH (node, nodes) {
        reads_own |= (*node)->kind == IR_LOAD && is_unknown(team, team->own->edge, *node);
        consider(team, *node);
    }
    return reads_own;
}

// ---- Their equations ----

// Where no condition holds, a point on the wall keeps its value and a ghost is extrapolated.
static const IrExpr *unruled(const Team *team, const Partner *partner, int point) {
    return team->is_on_wall ? edge_point(team->l, &partner->edge, point)
                            : extrapolate(team->l, &partner->edge, 0, wall_order(team->l), point);
}

static const IrExpr *read_partner(const Team *team, const Partner *partner, const IrExpr *read) {
    const int point = point_read(&partner->edge, read);
    const bool is_beside = !is_unknown(team, &partner->edge, read);
    if (is_beside && (team->is_on_wall || point >= 0))
        return read;
    const IrExpr *value = is_beside ? extrapolate_column(partner->pieces.items, read->offset, point)
                                    : unruled(team, partner, point);
    EACH (piece, partner->pieces)
        value = ir_select(team->l->ir, piece->where,
                          is_beside ? read_on_polynomial(piece, read) : piece_at(piece, point), value);
    return value;
}

static const IrExpr *read_in_team(Rewriter *rewriter, const IrExpr *read) {
    const Team *team = rewriter->context;
    if (read->kind != IR_LOAD || read->array == team->reader)
        return read;
    const Partner *partner = partner_with(team, read->array);
    if (partner)
        return read_partner(team, partner, read);
    const bool is_ghost = !team->is_on_wall && point_read(team->own->edge, read) < 0;
    return is_ghost ? read_on_polynomial(team->own, read) : read;
}

static const IrExpr *in_team(Team *team, const Piece *piece, int row) {
    team->reader = piece->edge->supply->array;
    Rewriter rewriter = {.ir = team->l->ir, .rewrite_read = read_in_team, .context = team};
    return ir_rewrite(&rewriter, piece->system.residuals[row]);
}

// Where a part of the wall has fewer unknowns than the rest, the spare ones just lie on its polynomial.
static void add_row(Team *team, const Partner *partner, int point) {
    Ir *ir = team->l->ir;
    const IrExpr *unknown = ir_load(ir, partner->store, edge_offset(&partner->edge, point));
    const IrExpr *residual = ir_subtract(ir, unknown, unruled(team, partner, point));
    EACH (piece, partner->pieces) {
        const int row = point - piece->first_unknown;
        residual =
            ir_select(ir, piece->where,
                      row >= 0 ? in_team(team, piece, row) : ir_subtract(ir, unknown, piece_at(piece, point)),
                      residual);
    }
    System *system = &team->own->system;
    system->unknowns[system->size] = unknown;
    system->guesses[system->size] = edge_point(team->l, &partner->edge, 0);
    system->residuals[system->size++] = residual;
}

void join_partners(Lowering *l, Piece *piece) {
    Team team = {.l = l, .own = piece, .is_on_wall = piece->first_unknown == 0};
    recruit(&team, piece);
    int size = piece->unknown_count;
    bool is_circle = false;
    for (int i = 0; i < team.partners.count; i++) {
        const Partner *partner = team.partners.items[i];
        size += partner->unknown_count;
        EACH (part, partner->pieces)
            is_circle |= recruit(&team, part);
    }
    // Ghosts are supplied when they are read, but points on the wall are restored in no particular order.
    if (team.is_on_wall ? !team.partners.count : !is_circle)
        return;
    if (size > MOST_UNKNOWNS) {
        diagnose(l->diagnostics, SEVERITY_ERROR, piece->system.span,
                 "%d conditions on this wall depend on each other, and at most %d can be solved together; "
                 "eliminate some",
                 size, MOST_UNKNOWNS);
        return;
    }
    piece->system.is_joint = true;
    for (int row = 0; row < piece->unknown_count; row++)
        piece->system.residuals[row] = in_team(&team, piece, row);
    EACH (partner, team.partners)
        for (int i = 0; i < (*partner)->unknown_count; i++)
            add_row(&team, *partner, (*partner)->first_unknown + i);
}
