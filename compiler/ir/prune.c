#include "compiler/ir/prune.h"

#include "compiler/ir/effects.h"

typedef struct Pruner {
    Ir *ir;
    Table wanted;
} Pruner;

static void want(Pruner *p, IrHome home) {
    const int key = ir_home_key(home);
    table_add(p->ir->arena, &p->wanted, &key, sizeof key);
}

static bool is_wanted(const Pruner *p, IrHome home) {
    const int key = ir_home_key(home);
    return table_get(&p->wanted, &key, sizeof key) != NULL;
}

static IrBlock wanted_part(Pruner *p, const IrBlock *block, bool keeps_reports);

// A loop that is kept keeps its test for giving up.
static bool keep_wanted(Pruner *p, const IrStmt *stmt, bool keeps_reports, IrStmt *kept) {
    Arena *arena = p->ir->arena;
    *kept = *stmt;
    kept->sets = (IrSetList){0};
    kept->sweep = (IrSweep){.extent = stmt->sweep.extent, .is_on_wall = stmt->sweep.is_on_wall};
    EACH (set, stmt->sets)
        if (is_wanted(p, (IrHome){.slot = set->slot}))
            PUSH(arena, kept->sets, *set);
    EACH (store, stmt->sweep.stores)
        if (is_wanted(p, (IrHome){.array = store->array}))
            PUSH(arena, kept->sweep.stores, *store);
    EACH (reduction, stmt->sweep.reductions)
        if (is_wanted(p, (IrHome){.slot = reduction->slot}))
            PUSH(arena, kept->sweep.reductions, *reduction);
    kept->body = wanted_part(p, &stmt->body, keeps_reports);
    kept->otherwise =
        wanted_part(p, &stmt->otherwise, stmt->kind == IR_LOOP ? kept->body.count > 0 : keeps_reports);
    return kept->sets.count || kept->sweep.stores.count || kept->sweep.reductions.count || kept->body.count ||
           kept->otherwise.count || (stmt->array && is_wanted(p, (IrHome){.array = stmt->array})) ||
           (stmt->report && keeps_reports);
}

// Also comes to want what that part reads.
static IrBlock wanted_part(Pruner *p, const IrBlock *block, bool keeps_reports) {
    IrBlock backward = {0};
    for (int i = block->count - 1; i >= 0; i--) {
        IrStmt kept;
        if (!keep_wanted(p, block->items[i], keeps_reports, &kept))
            continue;
        const Effects effects = effects_of(p->ir, ir_append(p->ir, &backward, kept));
        EACH (effect, effects.list)
            want(p, (*effect)->home);
    }
    IrBlock forward = {0};
    for (int i = backward.count - 1; i >= 0; i--)
        PUSH(p->ir->arena, forward, backward.items[i]);
    return forward;
}

void ir_prune(Ir *ir, IrBlock *block, const IrHome *wanted, int count) {
    Pruner p = {.ir = ir};
    for (int i = 0; i < count; i++)
        want(&p, wanted[i]);
    IrBlock part = {0};
    size_t before = 0;
    do {
        before = p.wanted.count;
        part = wanted_part(&p, block, false);
    } while (p.wanted.count > before);
    *block = part;
}
