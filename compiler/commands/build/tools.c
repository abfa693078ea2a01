#include "compiler/commands/build/tools.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct ToolFacts {
    const char *role, *variable, *usual, *package, *hint;
} ToolFacts;

static const ToolFacts tools[] = {
    [TOOL_LINKER] =
        {"linker", "CC", "cc", "gcc",
         "; it needs the development files of GSL, zlib and SLEEF, and for pictures of libpng and giflib"},
    [TOOL_ARCHIVER] = {"archiver", "AR", "ar", "binutils", ""},
};

// As in make, the variable may hold flags too.
static Strings command_of(Arena *arena, const ToolFacts *facts) {
    const char *chosen = getenv(facts->variable);
    const Strings words = text_words(arena, chosen ? chosen : "");
    return words.count ? words : text_words(arena, facts->usual);
}

static bool ends_well(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool tool_run(Arena *arena, Tool tool, Strings arguments, Error *error) {
    const ToolFacts *facts = &tools[tool];
    Strings command = command_of(arena, facts);
    EACH (argument, arguments)
        PUSH(arena, command, *argument);
    PUSH(arena, command, NULL);
    const char *name = command.items[0];
    pid_t child = 0;
    const int code = posix_spawnp(&child, name, NULL, NULL, (char *const *)command.items, environ);
    if (code != 0)
        return fail(error, STATUS_RUN_FAILED,
                    "building needs the %s '%s' (%s); install %s, or name another in $%s", facts->role, name,
                    strerror(code), facts->package, facts->variable);
    return ends_well(child) ||
           fail(error, STATUS_RUN_FAILED, "the %s '%s' failed%s", facts->role, name, facts->hint);
}
