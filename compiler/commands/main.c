#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/base/arena.h"
#include "compiler/base/spelling.h"
#include "compiler/commands/commands.h"
#include "compiler/commands/exhaustion.h"
#include "runtime/cluster/launcher.h"

typedef struct Command {
    const char *name;
    int (*run)(int argc, char **argv);
} Command;

static const Command commands[] = {
    {"run", command_run},         {"check", command_check},   {"test", command_test},
    {"explain", command_explain}, {"verify", command_verify}, {"build", command_build},
    {"fmt", command_fmt},         {"lsp", command_lsp},       {"devices", command_devices},
};

static int has_flag(int argc, char **argv, const char *flag) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], flag) == 0)
            return 1;
    return 0;
}

static bool is_run(int argc, char **argv) {
    if (argc < 2 || has_flag(argc, argv, "--help") || has_flag(argc, argv, "-h") ||
        has_flag(argc, argv, "--version"))
        return false;
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run == command_run;
    return argv[1][0] == '-' || strpbrk(argv[1], "./") || access(argv[1], F_OK) == 0;
}

// Only a run is shared among the copies that a launcher starts. All else is for the first of them, as if
// alone.
static bool is_spare_copy(int argc, char **argv) {
    if (launcher_size() <= 1 || is_run(argc, argv))
        return false;
    const bool is_spare = launcher_rank() > 0;
    setenv("COURANT_MPI", "off", 1); // NOLINT(concurrency-mt-unsafe): there is one thread so far
    return is_spare;
}

// The first priority that a program may use, since LLVM's own constructors allocate.
__attribute__((constructor(101))) static void before_all_else(void) {
    exit_on_exhaustion();
}

int main(int argc, char **argv) {
    if (is_spare_copy(argc, argv))
        return 0;
    if (argc < 2)
        return usage_error("what should be done? For example: courant run model.pde");
    const char *word = argv[1];
    if (strcmp(word, "test") != 0 &&
        (strcmp(word, "help") == 0 || has_flag(argc, argv, "--help") || has_flag(argc, argv, "-h")))
        return print_help();
    if (has_flag(argc, argv, "--version"))
        return puts("courant " COURANT_VERSION) < 0;
    Speller speller = {.wrong = word};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        speller_offer(&speller, commands[i].name);
    }
    if (is_run(argc, argv))
        return command_run(argc, argv);
    return speller.best ? usage_error("unknown command '%s'; did you mean '%s'?", word, speller.best)
                        : usage_error("unknown command '%s'", word);
}
