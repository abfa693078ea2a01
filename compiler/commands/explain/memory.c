// The memory that a run takes.
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "runtime/base/resources.h"
#include "runtime/base/wording.h"

static void mark(bool *is_used, const Program *program, const IrArray *array) {
    if (array && array->buffer != COURANT_NONE && array->buffer < program->abi.buffer_count)
        is_used[array->buffer] = true;
}

static void mark_written(bool *is_used, const Program *program, const IrBlock *block) {
    EACH (entry, *block) {
        const IrStmt *stmt = *entry;
        EACH (store, stmt->sweep.stores)
            mark(is_used, program, store->array);
        mark(is_used, program, stmt->array);
        mark_written(is_used, program, &stmt->body);
        mark_written(is_used, program, &stmt->otherwise);
    }
}

// A buffer takes no memory until it is written. Except under GSL, the rates alone are found only on samples.
static int count_used(Arena *arena, const Program *program) {
    bool *is_used = NEW_ARRAY(arena, bool, program->abi.buffer_count);
    EACH (entry, program->procedures) {
        const IrProcedure *procedure = *entry;
        const bool only_samples =
            procedure == program->entries.rates && program->abi.stepping < COURANT_STEPS_ADAPTIVE;
        if (!only_samples && !procedure->is_reserve && !procedure->is_for_building)
            mark_written(is_used, program, &procedure->body);
    }
    EACH (input, program->inputs)
        mark(is_used, program, input->array);
    int count = 0;
    for (int i = 0; i < program->abi.buffer_count; i++)
        count += is_used[i];
    return count;
}

static int count_fields(const Program *program) {
    int count = 0;
    EACH (state, program->states)
        count += state->value.array != NULL;
    return count;
}

void explain_memory(const Explanation *explanation) {
    Arena *arena = explanation->arena;
    const Program *program = explanation->program;
    const Run *run = &explanation->specimen.course.run;
    if (!run_has_fields(run) || !run->storage.point_size)
        return;
    const int used = count_used(arena, program), fields = count_fields(program);
    const double arrays = storage_bytes(&run->storage, &run->domain, used);
    const double own = storage_bytes(&run->storage, &run->domain, run->model->buffer_count);
    const double others =
        program->problems.count || program->abi.until_steady || program->abi.stepping == COURANT_STEPS_GSL
            ? fmax(0, run->reserved_bytes - own)
            : 0;
    page_section("Memory");
    page_entry(arena, "arrays",
               "%s%s: %d of %s each, in %s precision; %d for the fields and %d for values on the way",
               run->domain.set_count ? "at most " : "", wording_bytes(arrays).text, used,
               wording_bytes(arrays / fmax(1, used)).text,
               program->abi.single_precision ? "single" : "double", fields, used - fields);
    if (others > 0.01 * arrays) {
        page_entry(arena, "solvers", "%s, with what the method keeps", wording_bytes(others).text);
        page_entry(arena, "in all", "%s", wording_bytes(arrays + others).text);
    }
}
