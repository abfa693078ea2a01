// The rules that every pass may rely on, and must keep.
#include "compiler/ir/program.h"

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
    EACH (set, stmt->sets)
        require(v, set->value->type == IR_F64, "a slot is set to another type than f64");
    EACH (reduction, stmt->sweep.reductions)
        require(v, reduction->value->type == IR_F64, "a reduction is not in f64");
    require(v, !stmt->condition || stmt->condition->type == IR_BOOL, "a condition is not a truth value");
}

static void verify_block(Verifier *v, const IrBlock *block) {
    EACH (entry, *block) {
        const IrStmt *stmt = *entry;
        verify_block(v, &stmt->body);
        verify_expressions(v, stmt);
        verify_block(v, &stmt->otherwise);
        require_written(v, stmt->array);
        require_written(v, stmt->other);
        for (int i = 0; stmt->output && i < stmt->output->abi.item_count; i++)
            require_written(v, stmt->output->homes[i].array);
        EACH (store, stmt->sweep.stores) {
            require(v, store->value->type == v->ir->real, "a store's type is not its array's");
            require(v, stmt->sweep.is_on_wall || offset_is_zero(store->offset),
                    "a sweep stores at another point");
            v->written[store->array->id] = true;
        }
    }
}

const char *ir_verify(Program *program) {
    Verifier v = {.ir = &program->ir};
    EACH (procedure, program->procedures) {
        v.written = NEW_ARRAY(v.ir->arena, bool, v.ir->array_count);
        verify_block(&v, &(*procedure)->body);
    }
    return v.broken;
}
