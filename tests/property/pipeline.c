#include "tests/property/pipeline.h"

#include "compiler/lower/lower.h"
#include "compiler/model/check.h"
#include "compiler/optimize/optimize.h"
#include "compiler/syntax/parse.h"

Program *lower_text(Arena *arena, const char *text, const char **refusal) {
    Diagnostics *diagnostics = NEW(arena, Diagnostics);
    diagnostics->arena = arena;
    const SyntaxTree *tree = parse_file(source_from_text(arena, "model.pde", text), diagnostics);
    Model *model = check_model(tree, NEW(arena, Overrides), diagnostics);
    Program *program = model ? lower_model(model, diagnostics) : NULL;
    for (int i = diagnostics->list.count - 1; i >= 0; i--)
        if (diagnostics->list.items[i].severity == SEVERITY_ERROR)
            *refusal = diagnostics->list.items[i].message;
    return program;
}

const char *optimize_program(Program *program) {
    for (const Pass *pass = passes; pass->name; pass++) {
        if (pass->run)
            pass->run(program);
        const char *broken = ir_verify(program);
        if (broken)
            return arena_format(program->ir.arena, "after '%s', %s", pass->name, broken);
    }
    return NULL;
}

const char *load_program(Program *program, int vector_bytes, LoadedModel *loaded) {
    ObjectFile object = {0};
    const char *error = emit_object(program, FORM_OBJECT, (Target){.vector_bytes = vector_bytes}, &object);
    return error ? error : load_object(program->ir.arena, object, loaded);
}

static void ignore_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    (void)self, (void)kind, (void)site, (void)text;
}

static bool ignore_progress(void *self, const Progress *progress, Error *error) {
    (void)self, (void)progress, (void)error;
    return true;
}

Listener listener_for(void *self, bool (*print)(void *self, const char *line, Error *error)) {
    static const atomic_bool never = false;
    return (Listener){.self = self,
                      .message = ignore_message,
                      .print = print,
                      .progress = ignore_progress,
                      .interrupted = &never};
}
