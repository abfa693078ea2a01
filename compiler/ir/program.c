#include "compiler/ir/program.h"

int ir_home_number(IrHome home) {
    return home.array ? home.array->buffer : home.slot;
}

IrExprList ir_stmt_nodes(Ir *ir, const IrStmt *stmt) {
    IrExprList roots = {0};
    EACH (set, stmt->sets)
        PUSH(ir->arena, roots, set->value);
    EACH (store, stmt->sweep.stores)
        PUSH(ir->arena, roots, store->value);
    EACH (reduction, stmt->sweep.reductions)
        PUSH(ir->arena, roots, reduction->value);
    if (stmt->condition)
        PUSH(ir->arena, roots, stmt->condition);
    return ir_nodes(ir, roots.items, roots.count);
}

void ir_rewrite_sweep(Rewriter *rewriter, IrSweep *sweep) {
    EACH (store, sweep->stores)
        store->value = ir_rewrite(rewriter, store->value);
    EACH (reduction, sweep->reductions)
        reduction->value = ir_rewrite(rewriter, reduction->value);
}

static void visit_blocks(IrBlock *block, void (*visit)(void *, IrBlock *), void *context) {
    if (!block->count)
        return;
    EACH (stmt, *block) {
        visit_blocks(&(*stmt)->body, visit, context);
        visit_blocks(&(*stmt)->otherwise, visit, context);
    }
    visit(context, block);
}

void ir_each_block(Program *program, void (*visit)(void *context, IrBlock *block), void *context) {
    EACH (procedure, program->procedures)
        visit_blocks(&(*procedure)->body, visit, context);
}

typedef struct StmtVisitor {
    void (*visit)(void *context, IrStmt *stmt);
    void *context;
} StmtVisitor;

static void visit_statements(void *context, IrBlock *block) {
    const StmtVisitor *visitor = context;
    EACH (stmt, *block)
        visitor->visit(visitor->context, *stmt);
}

void ir_each_stmt(Program *program, void (*visit)(void *context, IrStmt *stmt), void *context) {
    ir_each_block(program, visit_statements, &(StmtVisitor){visit, context});
}

bool offset_is_zero(Offset offset) {
    return !offset.along[0] && !offset.along[1] && !offset.along[2];
}

Offset offset_along(int axis, int distance) {
    Offset offset = {0};
    offset.along[axis] = distance;
    return offset;
}

static bool bound_equals(CourantBound a, CourantBound b) {
    return a.offset == b.offset && a.from_end == b.from_end;
}

bool extent_equals(const CourantExtent *a, const CourantExtent *b) {
    for (int axis = 0; axis < MAX_AXES; axis++)
        if (!bound_equals(a->low[axis], b->low[axis]) || !bound_equals(a->high[axis], b->high[axis]))
            return false;
    return true;
}
