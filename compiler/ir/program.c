#include "compiler/ir/program.h"

int ir_home_number(IrHome home) {
    return home.array ? home.array->buffer : home.slot;
}

int ir_home_key(IrHome home) {
    return home.array ? -1 - home.array->id : home.slot;
}

const IrExpr *ir_read_home(Ir *ir, IrHome home) {
    return home.array ? ir_load(ir, home.array, (Offset){0}) : ir_slot(ir, home.slot);
}

IrHome ir_new_home_like(Ir *ir, IrHome home) {
    return home.array ? (IrHome){.array = ir_new_array(ir, home.array->name)}
                      : (IrHome){.slot = ir_new_slot(ir)};
}

IrStmt *ir_append(Ir *ir, IrBlock *block, IrStmt stmt) {
    IrStmt *copy = arena_copy(ir->arena, &stmt, sizeof stmt);
    PUSH(ir->arena, *block, copy);
    return copy;
}

void ir_append_set(Ir *ir, IrBlock *block, int slot, const IrExpr *value) {
    IrStmt *stmt = ir_append(ir, block, (IrStmt){.kind = IR_SET});
    PUSH(ir->arena, stmt->sets, (IrSet){slot, ir_convert(ir, value, IR_F64)});
}

void ir_append_fill(Ir *ir, IrBlock *block, IrArray *array, CourantExtent extent, const IrExpr *value) {
    IrStmt *stmt = ir_append(ir, block, (IrStmt){.kind = IR_SWEEP, .sweep.extent = extent});
    PUSH(ir->arena, stmt->sweep.stores, (IrStore){.array = array, .value = ir_convert(ir, value, ir->real)});
}

void ir_append_all(Ir *ir, IrBlock *block, IrBlock more) {
    EACH (stmt, more)
        PUSH(ir->arena, *block, *stmt);
}

int ir_append_sum(Ir *ir, IrBlock *block, CourantExtent extent, const IrExpr *value) {
    const int slot = ir_new_slot(ir);
    IrStmt *stmt = ir_append(ir, block, (IrStmt){.kind = IR_SWEEP, .sweep.extent = extent});
    PUSH(ir->arena, stmt->sweep.reductions,
         (IrReduction){COURANT_REDUCE_SUM, slot, ir_convert(ir, value, IR_F64)});
    return slot;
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
    Arena *scratch; // to rewind after each visit; or null
} StmtVisitor;

static void visit_statements(void *context, IrBlock *block) {
    const StmtVisitor *visitor = context;
    EACH (stmt, *block) {
        const ArenaMark mark = visitor->scratch ? arena_mark(visitor->scratch) : (ArenaMark){0};
        visitor->visit(visitor->context, *stmt);
        if (visitor->scratch)
            arena_rewind(visitor->scratch, mark);
    }
}

void ir_each_stmt(Program *program, void (*visit)(void *context, IrStmt *stmt), void *context) {
    ir_each_block(program, visit_statements, &(StmtVisitor){visit, context, NULL});
}

void ir_inspect_stmts(Program *program, void (*visit)(void *context, IrStmt *stmt), void *context) {
    ir_each_block(program, visit_statements, &(StmtVisitor){visit, context, program->ir.arena});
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
    return a->set == b->set;
}

static bool comes_before(CourantBound a, CourantBound b) {
    return a.from_end != b.from_end ? b.from_end : a.offset < b.offset;
}

CourantExtent extent_of_set(int set) {
    return (CourantExtent){.high = {{0, true}, {0, true}, {0, true}}, .set = set};
}

CourantExtent extent_hull(CourantExtent a, const CourantExtent *b) {
    for (int axis = 0; axis < MAX_AXES; axis++) {
        if (comes_before(b->low[axis], a.low[axis]))
            a.low[axis] = b->low[axis];
        if (comes_before(a.high[axis], b->high[axis]))
            a.high[axis] = b->high[axis];
    }
    return a;
}

CourantExtent extent_moved(CourantExtent extent, Offset offset) {
    for (int axis = 0; axis < MAX_AXES; axis++) {
        extent.low[axis].offset += offset.along[axis];
        extent.high[axis].offset += offset.along[axis];
    }
    return extent;
}
