// How firmly a condition holds where the flow leaves.
//
// There it can act only through a layer as thick as diffusivity over speed. If the grid cannot resolve that
// layer, a high-degree polynomial through the condition feeds the nearest point back on itself, and a mode
// grows. The solution outside the layer knows nothing of the condition, and so is extrapolated instead.
#include "compiler/lower/walls.h"

// A condition holds in full up to this cell Péclet number, and not at all from twice that.
static const double FIRM_PECLET = 4;

// The factors of a quantity's derivatives across the wall in a term, frozen at one point.
typedef struct Symbol {
    Lowering *l;
    const Edge *edge;
    At at;
    Table known;
} Symbol;

static const IrExpr *factor_in(Symbol *symbol, const Term *term, int order);

// The operation is differentiated on stand-ins, so that only the arguments which matter are lowered.
static const IrExpr *partial_of(const Symbol *symbol, const Term *term, int index) {
    Ir *ir = symbol->l->ir;
    const IrExpr *stand_ins[MAX_ARITY] = {0};
    for (int i = 0; i < MAX_ARITY; i++)
        stand_ins[i] = ir_slot(ir, i);
    const IrExpr *partial = ir_derivative(ir, ir_apply(ir, term->op, stand_ins), stand_ins[index]);
    if (!partial)
        return ir_number(ir, 0);
    Rewriter rewriter = {.ir = ir};
    for (int i = 0; i < term->arity && i < MAX_ARITY; i++)
        if (ir_contains(ir, partial, stand_ins[i]))
            ir_replace(&rewriter, stand_ins[i], lower_term(symbol->l, term->arguments[i], symbol->at));
    return ir_rewrite(&rewriter, partial);
}

static const IrExpr *factor_in_operation(Symbol *symbol, const Term *term, int order) {
    Ir *ir = symbol->l->ir;
    if (term->op == OP_SELECT) {
        const IrExpr *then = factor_in(symbol, term->arguments[1], order);
        const IrExpr *otherwise = factor_in(symbol, term->arguments[2], order);
        return then == otherwise
                   ? then
                   : ir_select(ir, lower_term(symbol->l, term->arguments[0], symbol->at), then, otherwise);
    }
    const IrExpr *sum = ir_number(ir, 0);
    for (int i = 0; i < term->arity && !term->is_truth; i++) {
        const IrExpr *inner = factor_in(symbol, term->arguments[i], order);
        if (!ir_is_number(inner, 0))
            sum = ir_add(ir, sum, ir_multiply(ir, partial_of(symbol, term, i), inner));
    }
    return sum;
}

static const IrExpr *factor_in_kind(Symbol *symbol, const Term *term, int order) {
    Ir *ir = symbol->l->ir;
    switch (term->kind) {
    case TERM_OPERATION: return factor_in_operation(symbol, term, order);
    case TERM_QUANTITY:
        if (term->quantity->kind == QUANTITY_LET)
            return factor_in(symbol, term->quantity->definition, order);
        return ir_number(ir, term->quantity == symbol->edge->supply->quantity && order == 0);
    case TERM_DERIVATIVE:
        return factor_in(symbol, term->arguments[0],
                         term->axis == symbol->edge->wall / 2 ? order - term->count : -1);
    case TERM_SHIFT:
    case TERM_STORED:
    case TERM_FLUX: return factor_in(symbol, term->arguments[0], order);
    default: return ir_number(ir, 0);
    }
}

static const IrExpr *factor_in(Symbol *symbol, const Term *term, int order) {
    if (order < 0 || !term->place.is_anchored)
        return ir_number(symbol->l->ir, 0);
    const int key[] = {term->id, order};
    const IrExpr *factor = table_get(&symbol->known, key, sizeof key);
    if (!factor) {
        factor = factor_in_kind(symbol, term, order);
        table_put(symbol->l->arena, &symbol->known, key, sizeof key, factor);
    }
    return factor;
}

static const IrExpr *factor_at(Lowering *l, const Edge *edge, const Term *term, At at, int order) {
    Symbol symbol = {.l = l, .edge = edge, .at = at};
    return factor_in(&symbol, term, order);
}

static const IrExpr *inward(Lowering *l, const Edge *edge) {
    return ir_number(l->ir, edge->wall % 2 ? -1 : 1);
}

// The mean of the speeds on the wall and beside it is that of a shock between them, which the condition may
// be sending in. The flow leaves only if the nearer speed says so too.
static const IrExpr *outward_speed(Lowering *l, const Edge *edge, At wall, At beside) {
    Ir *ir = l->ir;
    const Term *rate = edge->supply->quantity->rate;
    const IrExpr *inner = ir_multiply(ir, inward(l, edge), factor_at(l, edge, rate, beside, 1));
    const IrExpr *outer = ir_multiply(ir, inward(l, edge), factor_at(l, edge, rate, wall, 1));
    return ir_binary(ir, OP_MIN, inner, ir_multiply(ir, ir_number(ir, 0.5), ir_add(ir, inner, outer)));
}

// With opposite signs for the value and the outward slope, a condition may set diffusion against the flow so
// that nothing leaves. No layer can absorb that.
static const IrExpr *may_dam_flow(Lowering *l, const Edge *edge, const Constraint *constraint, At wall) {
    Ir *ir = l->ir;
    if (!constraint->order || !constraint->reads_value)
        return ir_truth(ir, false);
    const IrExpr *product = ir_multiply(ir, factor_at(l, edge, constraint->residual, wall, 0),
                                        factor_at(l, edge, constraint->residual, wall, 1));
    return ir_less(ir, ir_number(ir, 0), ir_multiply(ir, inward(l, edge), product));
}

const IrExpr *hold_against_flow(Lowering *l, const Edge *edge, const Constraint *constraint) {
    Ir *ir = l->ir;
    const IrExpr *zero = ir_number(ir, 0);
    const At wall = at_wall(l, edge->supply->stagger, edge->wall);
    const At beside = moved(wall, edge->wall / 2, edge->wall % 2 ? -1 : 1);
    const IrExpr *flow =
        ir_multiply(ir, outward_speed(l, edge, wall, beside), cell_width(l, edge->wall / 2, beside));
    const IrExpr *diffusivity = ir_abs(ir, factor_at(l, edge, edge->supply->quantity->rate, beside, 2));
    const IrExpr *firm = ir_multiply(ir, ir_number(ir, FIRM_PECLET), diffusivity);
    const IrExpr *is_dammed =
        ir_and(ir, may_dam_flow(l, edge, constraint, wall), ir_less(ir, zero, diffusivity));
    const IrExpr *fading = ir_subtract(ir, ir_number(ir, 2), ir_divide(ir, flow, firm));
    return ir_select(ir, ir_and(ir, ir_less(ir, firm, flow), ir_not(ir, is_dammed)),
                     ir_binary(ir, OP_MAX, fading, zero), ir_number(ir, 1));
}
