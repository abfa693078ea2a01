#include "compiler/ir/effects.h"
#include "compiler/optimize/optimize.h"

// Past this many results, one more pass over memory costs less than the spills and the compile time.
enum { MOST_UNRELATED_RESULTS = 16 };

// Whether the two may run point by point instead of one after the other. On a set, the second may store over
// what the first did, as pins do.
static bool may_interleave(const Effects *first, const Effects *second, bool is_on_set) {
    EACH (effect, second->list) {
        const unsigned earlier = access_to(first, (*effect)->home);
        const unsigned both = earlier | (*effect)->access;
        if (earlier && (both & WRITES) &&
            ((both & READS_ELSEWHERE) ||
             ((earlier & (*effect)->access & WRITES) && !(is_on_set && (*effect)->home.array))))
            return false;
    }
    return true;
}

static int result_count(const IrSweep *sweep) {
    return sweep->stores.count + sweep->reductions.count;
}

static bool should_merge(const IrStmt *first, const Effects *earlier, IrStmt *second, const Effects *later) {
    if (first->kind != IR_SWEEP || first->sweep.is_on_wall ||
        !extent_equals(&first->sweep.extent, &second->sweep.extent))
        return false;
    const bool is_small =
        result_count(&first->sweep) + result_count(&second->sweep) <= MOST_UNRELATED_RESULTS;
    second->sweep.is_too_wide_to_fuse |= !is_small && !effects_conflict(earlier, later);
    return (is_small || effects_conflict(earlier, later)) &&
           may_interleave(earlier, later, first->sweep.extent.set != COURANT_GRID);
}

static void take_store(Ir *ir, IrSweep *sweep, IrStore later) {
    EACH (store, sweep->stores)
        if (store->array == later.array) {
            *store =
                (IrStore){later.array, later.offset, later.value, later.watch ? later.watch : store->watch};
            return;
        }
    PUSH(ir->arena, sweep->stores, later);
}

static void merge(Ir *ir, IrSweep *first, IrSweep *second) {
    Rewriter forward = {.ir = ir, .is_verbatim = true};
    EACH (store, first->stores)
        ir_replace(&forward, ir_load(ir, store->array, store->offset), store->value);
    ir_rewrite_sweep(&forward, second);
    EACH (store, second->stores)
        take_store(ir, first, *store);
    EACH (reduction, second->reductions)
        PUSH(ir->arena, first->reductions, *reduction);
    first->fused_count++;
}

static const IrExpr *read_before_swap(Rewriter *rewriter, const IrExpr *read) {
    const IrStmt *swap = rewriter->context;
    IrExpr copy = *read;
    copy.array = read->array == swap->array ? swap->other : read->array;
    return ir_rebuild_verbatim(rewriter->ir, &copy);
}

// A sweep over a set may go before the swap that ends an earlier statement, if it reads the new values where
// they are until then. A grid has its tiles for that.
static bool pass_swap(Ir *ir, const IrStmt *swap, IrStmt *sweep, Effects *own) {
    if (swap->kind != IR_SWAP || !sweep->sweep.extent.set || access_to(own, (IrHome){.array = swap->other}) ||
        (access_to(own, (IrHome){.array = swap->array}) & WRITES))
        return false;
    const IrSweep before = sweep->sweep;
    sweep->sweep.stores = (IrSweep){0}.stores;
    sweep->sweep.reductions = (IrSweep){0}.reductions;
    EACH (store, before.stores)
        PUSH(ir->arena, sweep->sweep.stores, *store);
    EACH (reduction, before.reductions)
        PUSH(ir->arena, sweep->sweep.reductions, *reduction);
    ir_rewrite_sweep(
        &(Rewriter){.ir = ir, .rewrite_read = read_before_swap, .context = (void *)swap, .is_verbatim = true},
        &sweep->sweep);
    *own = effects_of(ir, sweep);
    return true;
}

// Joins the nearest of the first `count` statements that the sweep can move up to, if there is one.
static bool join_partner(Ir *ir, const IrBlock *block, Effects *effects, int count, IrStmt *stmt,
                         Effects own) {
    IrStmt moved = *stmt;
    for (int i = count - 1; i >= 0; i--) {
        if (should_merge(block->items[i], &effects[i], &moved, &own)) {
            merge(ir, &block->items[i]->sweep, &moved.sweep);
            effects[i] = effects_of(ir, block->items[i]);
            return true;
        }
        if (effects_conflict(&effects[i], &own) && !pass_swap(ir, block->items[i], &moved, &own))
            break;
    }
    stmt->sweep.is_too_wide_to_fuse = moved.sweep.is_too_wide_to_fuse;
    return false;
}

static bool has_pairs(Ir *ir, const IrStmt *stmt) {
    const IrExprList nodes = ir_stmt_nodes(ir, stmt);
    EACH (node, nodes)
        if ((*node)->kind == IR_NEAR)
            return true;
    return false;
}

// What a sum over pairs needs of the others goes before any such sum that it does not depend on, so that the
// two can meet.
static int find_room(Ir *ir, const IrBlock *block, const Effects *effects, int count, const IrStmt *stmt,
                     const Effects *own) {
    while (count > 0 && stmt->kind == IR_SWEEP && block->items[count - 1]->kind == IR_SWEEP &&
           !effects_conflict(&effects[count - 1], own) && has_pairs(ir, block->items[count - 1]) &&
           !has_pairs(ir, stmt))
        count--;
    return count;
}

static void fuse_block(void *context, IrBlock *block) {
    Ir *ir = context;
    Effects *effects = NEW_ARRAY(ir->arena, Effects, block->count);
    int kept = 0;
    EACH (entry, *block) {
        IrStmt *stmt = *entry;
        const Effects own = effects_of(ir, stmt);
        const bool may_move = stmt->kind == IR_SWEEP && !stmt->sweep.is_on_wall;
        if (may_move && join_partner(ir, block, effects, kept, stmt, own))
            continue;
        const int room = find_room(ir, block, effects, kept, stmt, &own);
        for (int i = kept++; i > room; i--) {
            effects[i] = effects[i - 1];
            block->items[i] = block->items[i - 1];
        }
        effects[room] = own;
        block->items[room] = stmt;
    }
    block->count = kept;
}

typedef struct Usage {
    Ir *ir;
    bool *is_read; // by array id
} Usage;

static void note_reads(void *context, IrStmt *stmt) {
    const Usage *usage = context;
    const Effects effects = effects_of(usage->ir, stmt);
    EACH (effect, effects.list)
        if ((*effect)->home.array && ((*effect)->access & READS))
            usage->is_read[(*effect)->home.array->id] = true;
}

static bool is_needed(const Usage *usage, const IrStore *store) {
    const IrArray *array = store->array;
    return array->is_persistent || array->outlives_procedure || usage->is_read[array->id];
}

static void drop_dead_stores(void *context, IrBlock *block) {
    int kept = 0;
    EACH (entry, *block) {
        IrSweep *sweep = &(*entry)->sweep;
        int live = 0;
        EACH (store, sweep->stores)
            if (is_needed(context, store))
                sweep->stores.items[live++] = *store;
        sweep->stores.count = live;
        if ((*entry)->kind != IR_SWEEP || result_count(sweep))
            block->items[kept++] = *entry;
    }
    block->count = kept;
}

void drop_unread_stores(Program *program) {
    Ir *ir = &program->ir;
    Usage usage = {ir, NEW_ARRAY(ir->arena, bool, ir->array_count)};
    ir_inspect_stmts(program, note_reads, &usage);
    ir_each_block(program, drop_dead_stores, &usage);
}

void fuse_sweeps(Program *program) {
    ir_each_block(program, fuse_block, &program->ir);
    drop_unread_stores(program);
}
