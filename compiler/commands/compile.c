#include "compiler/commands/compile.h"

#include <string.h>
#include <time.h>

#include "compiler/base/spelling.h"
#include "compiler/lower/lower.h"
#include "compiler/optimize/optimize.h"
#include "compiler/syntax/parse.h"
#include "runtime/host/host.h"

typedef struct Stopwatch {
    bool is_on;
    struct timespec last;
} Stopwatch;

static void lap(Stopwatch *watch, const char *name) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (watch->is_on && name)
        fprintf(stderr, "%-8s %8.2f ms\n", name,
                ((double)(now.tv_sec - watch->last.tv_sec) * 1e3) +
                    ((double)(now.tv_nsec - watch->last.tv_nsec) * 1e-6));
    watch->last = now;
}

static Program *translate(const Request *request, Compilation *compilation, Stopwatch *watch) {
    Diagnostics *diagnostics = &compilation->diagnostics;
    const SyntaxTree *tree = parse_file(request->source, diagnostics);
    lap(watch, "parse");
    Model *model = check_model(tree, &request->overrides, diagnostics);
    lap(watch, "check");
    if (!model)
        return NULL;
    if (request->is_for_viewing)
        model_add_looks(model);
    compilation->model = model;
    compilation->imports = model->imports;
    compilation->depends_on_data = model->depends_on_data;
    if (request->revise)
        request->revise(model, request->revise_context);
    return lower_model(model, diagnostics);
}

static Status internal_error(const char *stage, const char *what) {
    fprintf(stderr,
            "courant: internal error after '%s': %s\nThis is a fault in Courant, not in the model; please "
            "report it.\n",
            stage, what);
    return STATUS_RUN_FAILED;
}

typedef struct Pipeline {
    const Request *request;
    Compilation *compilation;
    Stopwatch watch;
    const char *last_pass, *broken; // the rule of the IR that it broke, if any
} Pipeline;

static void make_program(void *context) {
    Pipeline *p = context;
    const char *dump_after = p->request->dump_after;
    Program *program = translate(p->request, p->compilation, &p->watch);
    for (const Pass *pass = passes; program && pass->name && !p->broken; pass++) {
        if (pass->run)
            pass->run(program);
        p->broken = ir_verify(program);
        p->last_pass = pass->name;
        lap(&p->watch, pass->name);
        if (dump_after && strcmp(dump_after, pass->name) == 0)
            break;
    }
    p->compilation->program = program;
}

static Status finish(Pipeline *p) {
    const Request *request = p->request;
    Program *program = p->compilation->program;
    const bool dumps = request->dump_after && strcmp(request->dump_after, p->last_pass) == 0;
    if (dumps)
        ir_print(program, stdout);
    if (dumps || p->broken)
        return p->broken ? internal_error(p->last_pass, p->broken) : STATUS_DONE;
    program->omits_reserve = request->omits_reserve;
    program->is_for_building = request->is_for_viewing;
    const char *error =
        request->only_checks
            ? NULL
            : emit_object(program, request->form,
                          (Target){.uses_opencl = request->uses_opencl, .may_split = request->may_split},
                          &p->compilation->object);
    lap(&p->watch, "codegen");
    return error ? internal_error("codegen", error) : STATUS_DONE;
}

const Source *read_model(Arena *arena, const char *path) {
    const char *reason = NULL;
    const Source *source = source_read(arena, path, &reason);
    if (!source)
        fprintf(stderr, "courant: error: cannot read '%s': %s\n", path, reason);
    return source;
}

bool is_pass(const char *name) {
    for (const Pass *pass = passes; pass->name; pass++)
        if (strcmp(pass->name, name) == 0)
            return true;
    return false;
}

Status compile(Arena *arena, const Request *request, Compilation *compilation) {
    Pipeline pipeline = {request, compilation, .watch.is_on = request->times_passes};
    lap(&pipeline.watch, NULL);
    *compilation = (Compilation){.diagnostics = {.arena = arena}};
    within_budget(&compilation->diagnostics, make_program, &pipeline);
    const Program *program = compilation->program;
    if (!request->is_mute && (!program || !request->is_rehearsal))
        diagnostics_print(&compilation->diagnostics, stderr);
    if (program)
        return finish(&pipeline);
    const Diagnostics *said = &compilation->diagnostics;
    return said->data_error_count == said->error_count ? STATUS_RUN_FAILED : STATUS_BAD_INPUT;
}

static bool refuse_option(const char *word, Error *error) {
    static const char *const options[] = {
        "--set",     "--sweep",  "--to",    "--step",       "--method",           "--out",
        "--threads", "--quiet",  "--stats", "--checkpoint", "--checkpoint-every", "--resume",
        "--backend", "--device", "--view",  "--port"};
    Speller speller = {.wrong = word};
    for (int i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(word, options[i]) == 0)
            return fail(error, STATUS_BAD_INPUT, "'%s' is an option of 'run' alone", word);
        speller_offer(&speller, options[i]);
    }
    return speller.best
               ? fail(error, STATUS_BAD_INPUT, "unknown option '%s'; did you mean '%s'?", word, speller.best)
               : fail(error, STATUS_BAD_INPUT, "unknown option '%s'", word);
}

bool take_model(const char **path, char *const *argv, int *index, Error *error) {
    const char *word = argv[(*index)++];
    if (word[0] == '-' && word[1])
        return refuse_option(word, error);
    if (*path)
        return fail(error, STATUS_BAD_INPUT, "one model at a time: here are '%s' and '%s'", *path, word);
    *path = word;
    return true;
}

static Status guard(Arena *arena, Status (*work)(Arena *arena, void *context), void *context) {
    jmp_buf out_of_memory;
    arena->out_of_memory = &out_of_memory;
    volatile Status status = STATUS_RUN_FAILED;
    if (setjmp(out_of_memory) == 0)
        status = work(arena, context);
    else
        fputs("courant: error: out of memory\n", stderr);
    arena->out_of_memory = NULL;
    return status;
}

Status with_arena(Status (*work)(Arena *arena, void *context), void *context) {
    Arena arena = {0};
    const Status status = guard(&arena, work, context);
    arena_free(&arena);
    return status;
}
