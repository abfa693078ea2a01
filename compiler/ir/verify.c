// The rules that every pass may rely on, and must keep.
#include "compiler/ir/program.h"

#include <string.h>

typedef struct Verifier {
    Ir *ir;
    bool *written; // by array id
    const char *broken;
} Verifier;

static void require(Verifier *v, bool holds, const char *rule) {
    if (!holds && !v->broken)
        v->broken = rule;
}

static void require_written(Verifier *v, const IrArray *array) {
    require(v, !array || array->is_persistent || v->written[array->id],
            "an array is read before it is written");
}

static void forget_writes(Verifier *v) {
    memset(v->written, 0, (size_t)v->ir->array_count * sizeof *v->written);
}

static bool share_memory(const IrArray *a, const IrArray *b) {
    return a == b || (a->buffer != COURANT_NONE && a->buffer == b->buffer);
}

// A wall's rule reads inner points of the array whose outer ones it stores.
static void verify_independence(Verifier *v, const IrSweep *sweep, const IrExpr *read) {
    if (sweep->is_on_wall || (read->kind == IR_LOAD && offset_is_zero(read->offset)))
        return;
    EACH (store, sweep->stores)
        require(v, !share_memory(store->array, read->array), "a sweep reads what it stores at another point");
}

static void verify_expressions(Verifier *v, const IrStmt *stmt) {
    const IrExprList nodes = ir_stmt_nodes(v->ir, stmt);
    EACH (node, nodes) {
        require(v, stmt->kind == IR_SWEEP || !(*node)->varies,
                "a value that has a place is used outside a sweep");
        require_written(v, (*node)->array);
        if ((*node)->array)
            verify_independence(v, &stmt->sweep, *node);
    }
    EACH (store, stmt->sweep.stores)
        require(v, store->value->varies <= VARIES_WITH_POINT, "a pair's value is used outside its loop");
    EACH (set, stmt->sets)
        require(v, set->value->type == IR_F64, "a slot is set to another type than f64");
    require(v, !stmt->condition || stmt->condition->type == IR_BOOL, "a condition is not a truth value");
}

static bool hits_same_point(const IrStore *a, const IrStore *b) {
    return share_memory(a->array, b->array) && memcmp(&a->offset, &b->offset, sizeof a->offset) == 0;
}

static void verify_results(Verifier *v, const IrSweep *sweep) {
    EACH (store, sweep->stores) {
        require(v, store->value->type == v->ir->real, "a store's type is not its array's");
        require(v, sweep->is_on_wall || offset_is_zero(store->offset), "a sweep stores at another point");
        for (const IrStore *earlier = sweep->stores.items; earlier < store; earlier++)
            require(v, !hits_same_point(earlier, store), "a sweep stores twice to one point");
        v->written[store->array->id] = true;
    }
    bool has_maximum = false;
    EACH (reduction, sweep->reductions) {
        has_maximum |= reduction->kind == COURANT_REDUCE_MAX;
        require(v, reduction->value->type == IR_F64, "a reduction is not in f64");
        require(v, has_maximum || reduction->kind != COURANT_REDUCE_WITNESS, "a witness follows no maximum");
    }
}

static void verify_block(Verifier *v, const IrBlock *block);

static bool changes_arrays(const IrBlock *block) {
    EACH (stmt, *block)
        if ((*stmt)->sweep.stores.count || (*stmt)->kind == IR_CALL || changes_arrays(&(*stmt)->body) ||
            changes_arrays(&(*stmt)->otherwise))
            return true;
    return false;
}

// For a block that may not run. Gives what would be written after it, and leaves `v` as it was.
static const bool *verify_optional(Verifier *v, const IrBlock *block) {
    bool *before = v->written;
    bool *after = v->written = arena_copy(v->ir->arena, before, (size_t)v->ir->array_count * sizeof *before);
    verify_block(v, block);
    v->written = before;
    return after;
}

static void verify_branches(Verifier *v, const IrStmt *stmt) {
    if (!changes_arrays(&stmt->body) && !changes_arrays(&stmt->otherwise)) {
        verify_block(v, &stmt->body);
        verify_block(v, &stmt->otherwise);
        return;
    }
    const bool *after_then = verify_optional(v, &stmt->body);
    verify_block(v, &stmt->otherwise);
    spend(v->ir->array_count / 2);
    for (int id = 0; id < v->ir->array_count; id++)
        v->written[id] &= after_then[id];
}

static void verify_stmt(Verifier *v, const IrStmt *stmt) {
    if (stmt->kind != IR_IF)
        verify_block(v, &stmt->body);
    verify_expressions(v, stmt);
    require_written(v, stmt->array);
    require_written(v, stmt->other);
    EACH (loan, stmt->loans)
        require_written(v, loan->lender);
    for (int i = 0; stmt->output && i < stmt->output->home_count; i++)
        require_written(v, stmt->output->homes[i].array);
    verify_results(v, &stmt->sweep);
    if (stmt->kind == IR_IF)
        verify_branches(v, stmt);
    if (stmt->kind == IR_LOOP)
        verify_optional(v, &stmt->otherwise);
    if (stmt->kind == IR_CALL) // the callee draws on the same spare buffers
        forget_writes(v);
}

static void verify_block(Verifier *v, const IrBlock *block) {
    EACH (stmt, *block) {
        const ArenaMark mark = arena_mark(v->ir->arena);
        verify_stmt(v, *stmt);
        arena_rewind(v->ir->arena, mark);
    }
}

const char *ir_verify(Program *program) {
    Verifier v = {.ir = &program->ir};
    v.written = NEW_ARRAY(v.ir->arena, bool, v.ir->array_count);
    EACH (procedure, program->procedures) {
        forget_writes(&v);
        verify_block(&v, &(*procedure)->body);
    }
    return v.broken;
}
