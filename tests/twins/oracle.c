// The generator and the evaluator of tests/property, for twins_test.py.
//
//   oracle write SEED      prints that seed's model
//   oracle evaluate FILE   ends as its run does; or prints where compiled code and the evaluator part
#include <stdlib.h>
#include <string.h>

#include "compiler/base/source.h"
#include "tests/property/generator.h"
#include "tests/property/lockstep.h"

enum { STATUS_FAULT = 70 };

static int evaluate(Arena *arena, const char *path) {
    const char *reason = NULL;
    const Source *source = source_read(arena, path, &reason);
    const Verdict verdict =
        source ? run_in_lockstep(arena, source->text, (Setting){.threads = 1}) : (Verdict){.fault = reason};
    if (verdict.fault) {
        fprintf(stderr, "%s\n", verdict.fault);
        return STATUS_FAULT;
    }
    return (int)(verdict.refusal ? STATUS_BAD_INPUT : verdict.status);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    int status = STATUS_FAULT;
    if (argc == 3 && strcmp(argv[1], "write") == 0)
        status = fputs(generate_twin(&arena, strtoull(argv[2], NULL, 10)), stdout) < 0;
    else if (argc == 3 && strcmp(argv[1], "evaluate") == 0)
        status = evaluate(&arena, argv[2]);
    else
        fputs("usage: oracle write SEED | oracle evaluate FILE\n", stderr);
    arena_free(&arena);
    return status;
}
