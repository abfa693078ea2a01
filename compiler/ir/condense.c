#include "compiler/ir/condense.h"

#include "compiler/ir/walk.h"

// ±factor × value. The factor is the same at every point.
typedef struct Summand {
    const IrExpr *factor, *value;
    bool is_negative;
} Summand;
typedef LIST(Summand) Summands;

typedef struct Condenser {
    Ir *ir;
    Table once, shared; // the nodes with one user, and with more: taking those apart would repeat their work
} Condenser;

static void count_use(Condenser *c, const IrExpr *expr) {
    if (!table_add(c->ir->arena, &c->once, &expr->id, sizeof expr->id))
        table_add(c->ir->arena, &c->shared, &expr->id, sizeof expr->id);
}

static bool is_own(const Condenser *c, const IrExpr *expr, Operation op) {
    return expr->kind == IR_OPERATION && expr->op == op && expr->varies && expr->type >= IR_F64 &&
           !table_get(&c->shared, &expr->id, sizeof expr->id);
}

static bool is_sum(const Condenser *c, const IrExpr *expr) {
    return is_own(c, expr, OP_ADD) || is_own(c, expr, OP_SUBTRACT);
}

// Which argument is scaled by a factor that is the same at every point; or -1.
static int scaled_argument(const Condenser *c, const IrExpr *expr) {
    if (is_own(c, expr, OP_MULTIPLY) && !expr->arguments[0]->varies)
        return 1;
    return (is_own(c, expr, OP_MULTIPLY) || is_own(c, expr, OP_DIVIDE)) && !expr->arguments[1]->varies ? 0
                                                                                                       : -1;
}

static bool is_all_scaled(const Condenser *c, const IrExpr *expr) {
    if (is_sum(c, expr))
        return is_all_scaled(c, expr->arguments[0]) && is_all_scaled(c, expr->arguments[1]);
    return scaled_argument(c, expr) >= 0;
}

static void take_apart(const Condenser *c, Summand whole, Summands *summands) {
    const IrExpr *expr = whole.value;
    const int scaled = scaled_argument(c, expr);
    if (scaled >= 0) {
        const IrExpr *factor = ir_binary(c->ir, expr->op, whole.factor, expr->arguments[!scaled]);
        take_apart(c, (Summand){factor, expr->arguments[scaled], whole.is_negative}, summands);
    } else if (is_own(c, expr, OP_NEGATE)) {
        take_apart(c, (Summand){whole.factor, expr->arguments[0], !whole.is_negative}, summands);
    } else if (is_sum(c, expr) && (ir_is_number(whole.factor, 1) || is_all_scaled(c, expr))) {
        const bool subtracts = expr->op == OP_SUBTRACT;
        take_apart(c, (Summand){whole.factor, expr->arguments[0], whole.is_negative}, summands);
        take_apart(c, (Summand){whole.factor, expr->arguments[1], whole.is_negative != subtracts}, summands);
    } else {
        PUSH(c->ir->arena, *summands, whole);
    }
}

static const IrExpr *signed_value(Ir *ir, const Summand *summand) {
    return summand->is_negative ? ir_unary(ir, OP_NEGATE, summand->value) : summand->value;
}

static const IrExpr *signed_factor(Ir *ir, const Summand *summand) {
    return summand->is_negative ? ir_unary(ir, OP_NEGATE, summand->factor) : summand->factor;
}

// Whether both are `op`, with one argument in common that is the same at every point.
static bool share_factor(const IrExpr *a, const IrExpr *b, Operation op, int argument) {
    return a->kind == IR_OPERATION && b->kind == IR_OPERATION && a->op == op && b->op == op &&
           a->arguments[argument] == b->arguments[argument] && !a->arguments[argument]->varies;
}

// (p + k u) + (q + k u) is (p + q) + 2k u: the second differences along two axes share their centre.
static const IrExpr *add_alike(Ir *ir, const IrExpr *a, const IrExpr *b) {
    if (!share_factor(a, b, OP_MULTIPLY_ADD, 0) || a->arguments[1] != b->arguments[1])
        return ir_add(ir, a, b);
    return ir_accumulate(ir, ir_add(ir, a->arguments[2], b->arguments[2]),
                         ir_add(ir, a->arguments[0], a->arguments[0]), a->arguments[1]);
}

static bool share_weights(const IrExpr *a, const IrExpr *b) {
    return share_factor(a, b, OP_MULTIPLY, 0) ||
           (share_factor(a, b, OP_MULTIPLY_ADD, 0) && share_weights(a->arguments[2], b->arguments[2]));
}

static const IrExpr *join_weighted(Ir *ir, Operation op, const IrExpr *a, const IrExpr *b) {
    if (!share_weights(a, b))
        return op == OP_ADD ? add_alike(ir, a, b) : ir_subtract(ir, a, b);
    const IrExpr *rest =
        a->op == OP_MULTIPLY_ADD ? join_weighted(ir, op, a->arguments[2], b->arguments[2]) : NULL;
    return ir_accumulate(ir, rest, a->arguments[0], join_weighted(ir, op, a->arguments[1], b->arguments[1]));
}

const IrExpr *ir_join_differences(Ir *ir, Operation op, const IrExpr *a, const IrExpr *b) {
    if (!share_factor(a, b, OP_MULTIPLY, 1))
        return join_weighted(ir, op, a, b);
    return ir_multiply(ir, join_weighted(ir, op, a->arguments[0], b->arguments[0]), a->arguments[1]);
}

static Summands gather_alike(Ir *ir, Summands summands) {
    Summands groups = {0};
    EACH (summand, summands) {
        int i = 0;
        while (i < groups.count && groups.items[i].factor != summand->factor)
            i++;
        if (i == groups.count) {
            PUSH(ir->arena, groups, *summand);
            continue;
        }
        Summand *group = &groups.items[i];
        group->value = (group->is_negative == summand->is_negative ? add_alike : ir_subtract)(
            ir, group->value, summand->value);
    }
    return groups;
}

static const IrExpr *condense(const Condenser *c, const IrExpr *root) {
    Ir *ir = c->ir;
    Summands summands = {0};
    take_apart(c, (Summand){ir_number(ir, 1), root, false}, &summands);
    const Summands groups = gather_alike(ir, summands);
    const IrExpr *sum = NULL;
    // What needs no multiplication starts the sum, so that every product has something to fuse with.
    EACH (group, groups)
        if (ir_is_number(group->factor, 1))
            sum = sum ? ir_accumulate(ir, sum, signed_factor(ir, group), group->value)
                      : signed_value(ir, group);
    EACH (group, groups)
        if (!ir_is_number(group->factor, 1))
            sum = ir_accumulate(ir, sum, signed_factor(ir, group), group->value);
    return sum;
}

void ir_condense(Ir *ir, const IrExpr **roots, int count) {
    Condenser c = {.ir = ir};
    const IrExprList nodes = ir_nodes(ir, roots, count);
    EACH (node, nodes)
        for (int i = 0; i < (*node)->arity; i++)
            count_use(&c, (*node)->arguments[i]);
    for (int i = 0; i < count; i++)
        count_use(&c, roots[i]);
    for (int i = 0; i < count; i++)
        roots[i] = condense(&c, roots[i]);
}
