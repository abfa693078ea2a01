// A model's text, through the formatter, and through the front end to verified IR.
#include <stdlib.h>
#include <string.h>

#include "compiler/format/format.h"
#include "compiler/lower/lower.h"
#include "compiler/model/check.h"
#include "compiler/optimize/optimize.h"
#include "compiler/syntax/parse.h"
#include "tests/fuzz/support.h"

// Whatever parses can be formatted, and only once.
static void try_formatting(Arena *arena, const Source *source) {
    Diagnostics said = {.arena = arena};
    const char *once = format_source(arena, source, &said);
    REQUIRE(once);
    const char *twice = format_source(arena, source_from_text(arena, source->path, once), &said);
    REQUIRE(twice && strcmp(once, twice) == 0);
}

static void try_passes(Program *program) {
    for (const Pass *pass = passes; pass->name; pass++) {
        if (pass->run)
            pass->run(program);
        const char *broken = ir_verify(program);
        if (broken)
            fuzz_fail(broken, pass->name, 0);
    }
}

typedef struct Attempt {
    const Source *source;
    Diagnostics said;
} Attempt;

static void try_compiling(void *context) {
    Attempt *attempt = context;
    Diagnostics *said = &attempt->said;
    const SyntaxTree *tree = parse_file(attempt->source, said);
    tally("parse", !tree->damaged);
    if (!tree->damaged)
        try_formatting(said->arena, attempt->source);
    Model *model = check_model(tree, &(Overrides){0}, said);
    tally("check", model);
    Program *program = model ? lower_model(model, said) : NULL;
    if (model)
        tally("lower and optimize", program);
    diagnostics_write(said, false, stderr);
    REQUIRE((program != NULL) == (said->error_count == 0));
    if (program)
        try_passes(program);
}

// A large model costs as much as thousands of small ones, and shows no more.
void fuzz_prepare(void) {
    setenv("COURANT_BUDGET", "0.05", 1);
}

bool fuzz_try(Specimen specimen) {
    Arena arena = {0};
    const char *reason = NULL;
    put_file("model.pde", specimen.bytes, specimen.size);
    const Source *source = source_read(&arena, "model.pde", &reason);
    REQUIRE(source || reason);
    Attempt attempt = {source, {.arena = &arena}};
    if (source && !within_budget(&attempt.said, try_compiling, &attempt))
        diagnostics_write(&attempt.said, false, stderr);
    arena_free(&arena);
    return source && attempt.said.error_count == 0;
}
