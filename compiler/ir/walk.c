#include "compiler/ir/walk.h"

enum { USUAL_PAIRS = 32 }; // that a point is in

static void list_nodes(Ir *ir, const IrExpr *expr, int *count) {
    if (ir->visited.items[expr->id] == ir->walk_count)
        return;
    spend(STEPS_FOR_NODE);
    ir->visited.items[expr->id] = ir->walk_count;
    for (int i = 0; i < expr->arity; i++)
        list_nodes(ir, expr->arguments[i], count);
    ir->listed.items[(*count)++] = expr;
}

static int walk(Ir *ir, const IrExpr *const *roots, int root_count) {
    int count = 0;
    ir->walk_count++;
    for (int i = 0; i < root_count; i++)
        list_nodes(ir, roots[i], &count);
    return count;
}

IrExprList ir_nodes(Ir *ir, const IrExpr *const *roots, int root_count) {
    const int count = walk(ir, roots, root_count);
    const size_t size = (size_t)count * sizeof(const IrExpr *);
    return (IrExprList){(const IrExpr **)arena_copy(ir->arena, (const void *)ir->listed.items, size), count,
                        count};
}

int ir_cost(IrExprList nodes) {
    int cost = 0;
    EACH (node, nodes) {
        if (!(*node)->varies)
            continue;
        const int repeats =
            (*node)->varies & (VARIES_WITH_OTHER | turn_bit(INNERMOST_LEVEL)) ? USUAL_PAIRS : 1;
        cost += repeats * ((*node)->kind == IR_OPERATION ? operations[(*node)->op].cost : 1);
    }
    return cost;
}

bool ir_contains(Ir *ir, const IrExpr *expr, const IrExpr *part) {
    walk(ir, &expr, 1);
    return ir->visited.items[part->id] == ir->walk_count;
}

void ir_replace(Rewriter *rewriter, const IrExpr *old, const IrExpr *replacement) {
    Ir *ir = rewriter->ir;
    table_put(ir->arena, &rewriter->done, &old->id, sizeof old->id, ir_convert(ir, replacement, old->type));
}

const IrExpr *ir_rewrite(Rewriter *rewriter, const IrExpr *expr) {
    const IrExpr *result = table_get(&rewriter->done, &expr->id, sizeof expr->id);
    if (result)
        return result;
    IrExpr copy = *expr;
    bool changed = false;
    for (int i = 0; i < expr->arity; i++) {
        copy.arguments[i] = ir_rewrite(rewriter, expr->arguments[i]);
        changed |= copy.arguments[i] != expr->arguments[i];
    }
    result = expr;
    if (changed)
        result = (rewriter->is_verbatim ? ir_rebuild_verbatim : ir_rebuild)(rewriter->ir, &copy);
    if (expr->array && rewriter->rewrite_read)
        result = rewriter->rewrite_read(rewriter, result);
    ir_replace(rewriter, expr, result);
    return ir_convert(rewriter->ir, result, expr->type);
}
