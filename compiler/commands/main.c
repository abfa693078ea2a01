#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "compiler/base/arena.h"
#include "compiler/base/spelling.h"
#include "compiler/commands/commands.h"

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

int main(int argc, char **argv) {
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
    if (word[0] == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return command_run(argc, argv);
    return speller.best ? usage_error("unknown command '%s'; did you mean '%s'?", word, speller.best)
                        : usage_error("unknown command '%s'", word);
}
