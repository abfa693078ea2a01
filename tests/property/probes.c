#include "tests/property/probes.h"

#include <stdlib.h>

#include "runtime/device/arrays.h"

enum { PROBE_MARK = '@' };

// ---- Inserting ----

static IrStmt *probe_for(Probes *probes, const IrStmt *watched) {
    Arena *arena = probes->arena;
    CourantPiece *piece = NEW(arena, CourantPiece);
    *piece = (CourantPiece){.text = arena_format(arena, "%c%d", PROBE_MARK, probes->watched.count),
                            .slot = COURANT_NONE};
    PUSH(arena, probes->watched, watched);
    CourantReport *report = NEW(arena, CourantReport);
    *report = (CourantReport){.kind = COURANT_REPORT_PRINT, .text = {piece, 1}};
    return arena_copy(arena, &(IrStmt){.kind = IR_REPORT, .report = report}, sizeof(IrStmt));
}

static void probe_block(void *context, IrBlock *block) {
    Probes *probes = context;
    IrBlock probed = {0};
    EACH (entry, *block) {
        IrStmt *stmt = *entry;
        if (stmt->report || stmt->output)
            PUSH(probes->arena, probed, probe_for(probes, stmt));
        if (!stmt->output)
            PUSH(probes->arena, probed, stmt);
        if (stmt->sweep.reductions.count)
            PUSH(probes->arena, probed, probe_for(probes, stmt));
    }
    *block = probed;
}

Probes insert_probes(Program *program) {
    Probes probes = {.arena = program->ir.arena};
    ir_each_block(program, probe_block, &probes);
    return probes;
}

// ---- Exhibits ----

Exhibits exhibits_of(Arena *arena, const IrStmt *stmt) {
    Exhibits exhibits = {0};
    for (int i = 0; stmt->report && i < stmt->report->text.count; i++)
        if (stmt->report->text.pieces[i].slot != COURANT_NONE)
            PUSH(arena, exhibits, (Exhibit){.home.slot = stmt->report->text.pieces[i].slot});
    for (int i = 0; stmt->output && i < stmt->output->home_count; i++)
        PUSH(arena, exhibits, (Exhibit){stmt->output->homes[i], stmt->output->abi.items[i].stagger});
    return exhibits;
}

const double *read_exhibit(Arena *arena, const Run *run, Exhibit exhibit, CourantBox *box) {
    const IrArray *array = exhibit.home.array;
    *box = array ? domain_points(&run->domain, exhibit.stagger) : (CourantBox){.high = {1, 1, 1}};
    double *values = NEW_ARRAY(arena, double, box_points(box));
    if (array)
        storage_read(&run->storage, &run->context.buffers[array->buffer], box, values);
    else
        values[0] = run->context.slots[exhibit.home.slot];
    return values;
}

// ---- Recording ----

typedef struct Queue {
    LIST(double) values;
    int taken;
} Queue;

static Queue *queue_of(Probes *probes, int name) {
    if (!table_get(&probes->queues, &name, sizeof name))
        table_put(probes->arena, &probes->queues, &name, sizeof name, NEW(probes->arena, Queue));
    return table_get(&probes->queues, &name, sizeof name);
}

static void record(Probes *probes, int name, double value) {
    Queue *queue = queue_of(probes, name);
    PUSH(probes->arena, queue->values, value);
}

void record_probe(Probes *probes, const Run *run, const char *line) {
    if (line[0] != PROBE_MARK)
        return;
    const IrStmt *stmt = probes->watched.items[strtol(line + 1, NULL, 10)];
    EACH (reduction, stmt->sweep.reductions)
        record(probes, reduction->slot, run->context.slots[reduction->slot]);
    const Exhibits exhibits = exhibits_of(probes->arena, stmt);
    EACH (exhibit, exhibits) {
        CourantBox box;
        const double *values = read_exhibit(probes->arena, run, *exhibit, &box);
        for (int64_t n = 0; n < box_points(&box); n++)
            record(probes, SHOWN, values[n]);
    }
}

bool take_record(Probes *probes, int queue, double *value) {
    Queue *records = queue_of(probes, queue);
    if (records->taken >= records->values.count)
        return false;
    *value = records->values.items[records->taken++];
    return true;
}
