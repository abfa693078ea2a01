#include <string.h>

#include "compiler/codegen/opencl/writer.h"
#include "runtime/opencl/sources.h"

typedef struct Translator {
    Program *program;
    DeviceCode code;
    Letters source;
    Table names; // of kernels, by their text
    const IrProcedure *procedure;
} Translator;

static const char *shared_kernel(Translator *t, const char *kind, const char *text) {
    Arena *arena = t->program->ir.arena;
    const char *name = table_get(&t->names, text, strlen(text));
    if (name)
        return name;
    // Oclgrind charges a kernel with the local memory of all those whose names start with its own.
    name = arena_format(arena, "%s_%03zu", kind, t->names.count);
    table_put(arena, &t->names, text, strlen(text), name);
    letters_add(arena, &t->source, "\n// First used in '%s'.\nkernel void %s%s", t->procedure->name, name,
                text);
    return name;
}

static void add_launch(Translator *t, IrStmt *const *stmts, int wall_count) {
    Arena *arena = t->program->ir.arena;
    DeviceLaunch *launch = NEW(arena, DeviceLaunch);
    Writer w = {.program = t->program, .arena = arena, .launch = launch};
    if (wall_count)
        write_walls(&w, stmts, wall_count);
    else
        write_sweep(&w, stmts[0]);
    launch->statement_count = wall_count ? wall_count : 1;
    launch->abi.kernel = shared_kernel(t, wall_count ? "walls" : "sweep", kernel_text(&w, !wall_count));
    if (launch->numbers.count > t->code.most_numbers)
        t->code.most_numbers = launch->numbers.count;
    table_put(arena, &t->code.launches, (const void *)stmts, sizeof *stmts, launch);
}

static void translate_block(Translator *t, const IrBlock *block) {
    Ir *ir = &t->program->ir;
    for (int i = 0; i < block->count;) {
        const IrStmt *stmt = block->items[i];
        const int wall_count = count_walls(ir, block->items + i, block->count - i);
        if (wall_count || (stmt->kind == IR_SWEEP && !needs_host(device_nodes(ir, stmt))))
            add_launch(t, block->items + i, wall_count);
        translate_block(t, &stmt->body);
        translate_block(t, &stmt->otherwise);
        i += wall_count ? wall_count : 1;
    }
}

DeviceCode opencl_translate(Program *program) {
    Translator t = {.program = program};
    EACH (procedure, program->procedures) {
        t.procedure = *procedure;
        if (ir_is_wanted(program, *procedure))
            translate_block(&t, &(*procedure)->body);
    }
    t.code.source = letters_text(program->ir.arena, t.source);
    return t.code;
}

const DeviceLaunch *opencl_launch_at(const DeviceCode *code, const IrStmt *stmt) {
    return table_get(&code->launches, (const void *)&stmt, sizeof stmt);
}

const char *opencl_whole_source(Program *program) {
    const Heading heading = opencl_heading(program->abi.axis_count, program->abi.single_precision);
    return arena_format(program->ir.arena, "%s%s%s", heading.text, opencl_prelude,
                        opencl_translate(program).source);
}
