// Once all derivatives are taken, the operations that steered them are only their values.
//
// A stand-in for 0 is the variable of a Taylor series, so whatever it multiplies goes too. The general rules
// of simplification would keep such a product, for the sake of a NaN in the other factor.
#include "compiler/optimize/optimize.h"

typedef struct Stripper {
    Rewriter rewriter;
    Table vanished; // the nodes that are 0 because of such a variable
} Stripper;

static bool has_vanished(const Stripper *s, const IrExpr *expr) {
    return table_get(&s->vanished, &expr->id, sizeof expr->id);
}

static bool vanishes(const Stripper *s, const IrExpr *expr) {
    const IrExpr *const *parts = expr->arguments;
    if (expr->kind != IR_OPERATION)
        return expr->kind == IR_CONVERT && has_vanished(s, parts[0]);
    switch (expr->op) {
    case OP_STAND_IN: return ir_is_number(parts[0], 0);
    case OP_SLOPED:
    case OP_NUDGED:
    case OP_NEGATE:
    case OP_ABS:
    case OP_DIVIDE: return has_vanished(s, parts[0]);
    case OP_ADD:
    case OP_SUBTRACT: return has_vanished(s, parts[0]) && has_vanished(s, parts[1]);
    case OP_MULTIPLY: return has_vanished(s, parts[0]) || has_vanished(s, parts[1]);
    case OP_MULTIPLY_ADD:
        return (has_vanished(s, parts[0]) || has_vanished(s, parts[1])) && has_vanished(s, parts[2]);
    default: return false;
    }
}

// What the operation comes to, in terms of its own arguments; or null if it stays.
static const IrExpr *remainder_of(Stripper *s, const IrExpr *expr) {
    const IrExpr *const *parts = expr->arguments;
    if (operation_only_steers(expr->op))
        return parts[0];
    switch (expr->op) {
    case OP_ADD:
    case OP_SUBTRACT:
        if (has_vanished(s, parts[1]))
            return parts[0];
        return expr->op == OP_ADD && has_vanished(s, parts[0]) ? parts[1] : NULL;
    case OP_MULTIPLY_ADD: return has_vanished(s, parts[0]) || has_vanished(s, parts[1]) ? parts[2] : NULL;
    default: return NULL;
    }
}

static void strip_node(Stripper *s, const IrExpr *expr) {
    Ir *ir = s->rewriter.ir;
    if (vanishes(s, expr)) {
        table_add(ir->arena, &s->vanished, &expr->id, sizeof expr->id);
        ir_replace(&s->rewriter, expr, ir_number(ir, 0));
        return;
    }
    const IrExpr *remainder = expr->kind == IR_OPERATION ? remainder_of(s, expr) : NULL;
    if (remainder)
        ir_replace(&s->rewriter, expr, ir_rewrite(&s->rewriter, remainder));
}

static void strip_stmt(void *context, IrStmt *stmt) {
    Stripper s = {.rewriter = {.ir = context, .is_verbatim = true}};
    const IrExprList nodes = ir_stmt_nodes(context, stmt);
    bool steers = false;
    EACH (node, nodes) {
        steers |= operation_only_steers((*node)->op);
        if (steers)
            strip_node(&s, *node);
    }
    if (!steers)
        return;
    EACH (set, stmt->sets)
        set->value = ir_rewrite(&s.rewriter, set->value);
    ir_rewrite_sweep(&s.rewriter, &stmt->sweep);
    if (stmt->condition)
        stmt->condition = ir_rewrite(&s.rewriter, stmt->condition);
}

void strip_steering(Program *program) {
    ir_each_stmt(program, strip_stmt, &program->ir);
}
