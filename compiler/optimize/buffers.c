#include "compiler/ir/effects.h"
#include "compiler/optimize/optimize.h"

#include <limits.h>

// ---- Updates in place ----
//
// Lowering changes a state by computing a new array and swapping the two. Where the old values are read
// only at the point being stored, and not again before the swap, the state's own buffer can take the new.

// Statements are counted from 1, on through all blocks.
typedef struct Touches {
    int first, last; // within the latest block that touches the array
    unsigned last_access;
} Touches;

typedef struct History {
    Ir *ir;
    Touches *by_array;
    int now, block_start, last_barrier;
} History;

// Whether, from the first statement that touches the fresh array up to the swap, only that one reads the
// state, and only at its own point.
static bool old_values_die(const History *history, const IrStmt *swap) {
    const int first = history->by_array[swap->other->id].first;
    const Touches old = history->by_array[swap->array->id];
    return first > history->block_start && history->last_barrier <= first &&
           (old.last < first || (old.last == first && old.last_access == READS_HERE));
}

static void record_touches(History *history, const IrStmt *stmt) {
    const ArenaMark mark = arena_mark(history->ir->arena);
    const Effects effects = effects_of(history->ir, stmt);
    const int now = ++history->now;
    if (effects.is_barrier)
        history->last_barrier = now;
    EACH (effect, effects.list) {
        if (!(*effect)->home.array)
            continue;
        Touches *touches = &history->by_array[(*effect)->home.array->id];
        *touches =
            (Touches){touches->first > history->block_start ? touches->first : now, now, (*effect)->access};
    }
    arena_rewind(history->ir->arena, mark);
}

static void update_in_place(void *context, IrBlock *block) {
    History *history = context;
    history->block_start = history->now;
    EACH (entry, *block) {
        if ((*entry)->kind == IR_SWAP && old_values_die(history, *entry))
            (*entry)->other->buffer = (*entry)->array->buffer;
        record_touches(history, *entry);
    }
    int kept = 0;
    EACH (entry, *block)
        if ((*entry)->kind != IR_SWAP || (*entry)->other->buffer != (*entry)->array->buffer)
            block->items[kept++] = *entry;
    block->count = kept;
}

// ---- Sharing ----

typedef struct Lifetime {
    IrArray *array;
    int first, last;  // the statements, counted through the procedure, that first and last touch it
    bool ends_softly; // the last only reads it at its own point, so may store another array over it
} Lifetime;

typedef struct Timeline {
    Ir *ir;
    LIST(Lifetime *) lifetimes; // in the order in which they begin
    Lifetime **by_array;
    int now;
} Timeline;

static void touch(Timeline *timeline, IrArray *array, unsigned access) {
    Lifetime **lifetime = &timeline->by_array[array->id];
    if (!*lifetime) {
        *lifetime = NEW(timeline->ir->arena, Lifetime);
        **lifetime = (Lifetime){.array = array, .first = timeline->now};
        PUSH(timeline->ir->arena, timeline->lifetimes, *lifetime);
    }
    (*lifetime)->last = array->outlives_procedure ? INT_MAX : timeline->now;
    (*lifetime)->ends_softly = access == READS_HERE;
}

// What a loop uses from before its start is needed again on each turn.
static void extend_through_loop(Timeline *timeline, int start) {
    timeline->now++;
    EACH (entry, timeline->lifetimes) {
        Lifetime *lifetime = *entry;
        if (lifetime->first <= start && lifetime->last > start)
            touch(timeline, lifetime->array, READS_ELSEWHERE);
    }
}

static void trace_block(Timeline *timeline, const IrBlock *block) {
    EACH (entry, *block) {
        const int start = timeline->now;
        if ((*entry)->kind == IR_LOOP)
            trace_block(timeline, &(*entry)->body);
        timeline->now++;
        const Effects effects = effects_of(timeline->ir, *entry);
        EACH (effect, effects.list)
            if ((*effect)->home.array && (*effect)->home.array->buffer == COURANT_NONE &&
                !(*effect)->home.array->is_borrowed)
                touch(timeline, (*effect)->home.array, (*effect)->access);
        if ((*entry)->kind != IR_LOOP)
            trace_block(timeline, &(*entry)->body);
        trace_block(timeline, &(*entry)->otherwise);
        if ((*entry)->kind == IR_LOOP)
            extend_through_loop(timeline, start);
    }
}

// Prefers a buffer that the same sweep is reading: it is in the cache already.
static int free_buffer(const Lifetime *const *holders, int count, const Lifetime *wanted) {
    int found = count;
    spend(count);
    for (int i = count - 1; i >= 0; i--) {
        if (holders[i]->last == wanted->first && holders[i]->ends_softly)
            return i;
        if (holders[i]->last < wanted->first)
            found = i;
    }
    return found;
}

// No intermediate is live across a call, so every procedure draws on the same spare buffers.
static int share_buffers(Ir *ir, const IrProcedure *procedure, int first_spare) {
    Timeline timeline = {.ir = ir, .by_array = NEW_ARRAY(ir->arena, Lifetime *, ir->array_count)};
    trace_block(&timeline, &procedure->body);
    const Lifetime **holders = NEW_ARRAY(ir->arena, const Lifetime *, timeline.lifetimes.count);
    int count = 0;
    EACH (lifetime, timeline.lifetimes) {
        const int spare = free_buffer(holders, count, *lifetime);
        holders[spare] = *lifetime;
        count += spare == count;
        (*lifetime)->array->buffer = first_spare + spare;
    }
    return first_spare + count;
}

static void keep(Program *program, IrArray *array) {
    if (array && array->is_persistent && !array->is_borrowed && array->buffer == COURANT_NONE)
        array->buffer = program->abi.buffer_count++;
}

static void keep_persistent(void *context, IrStmt *stmt) {
    Program *program = context;
    const Effects effects = effects_of(&program->ir, stmt);
    EACH (effect, effects.list)
        keep(program, (*effect)->home.array);
}

static void share_among(Program *program, bool serves_solve) {
    const int first_spare = program->abi.buffer_count;
    EACH (procedure, program->procedures) {
        if ((*procedure)->serves_solve != serves_solve)
            continue;
        const ArenaMark mark = arena_mark(program->ir.arena);
        const int needed = share_buffers(&program->ir, *procedure, first_spare);
        arena_rewind(program->ir.arena, mark);
        if (needed > program->abi.buffer_count)
            program->abi.buffer_count = needed;
    }
}

static void number_borrowed(Program *program, IrArray *array) {
    if (array && array->is_borrowed && array->buffer == COURANT_NONE)
        array->buffer = program->abi.buffer_count + program->abi.borrowed_count++;
}

static void number_borrowed_in(void *context, IrStmt *stmt) {
    Program *program = context;
    const Effects effects = effects_of(&program->ir, stmt);
    EACH (effect, effects.list)
        number_borrowed(program, (*effect)->home.array);
}

static void number_all_borrowed(Program *program) {
    if (program->problems.count)
        ir_inspect_stmts(program, number_borrowed_in, program);
    EACH (problem, program->problems) {
        for (int i = 0; i < (*problem)->abi.unknown_count; i++) {
            number_borrowed(program, (*problem)->unknowns[i].value.array);
            number_borrowed(program, (*problem)->unknowns[i].direction.array);
        }
    }
}

void assign_buffers(Program *program) {
    EACH (state, program->states) {
        keep(program, state->value.array);
        keep(program, state->next.array);
    }
    ir_inspect_stmts(program, keep_persistent, program);
    Ir *ir = &program->ir;
    ir_each_block(program, update_in_place,
                  &(History){.ir = ir, .by_array = NEW_ARRAY(ir->arena, Touches, ir->array_count)});
    share_among(program, false);
    share_among(program, true);
    number_all_borrowed(program);
}
