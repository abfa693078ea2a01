#include "compiler/commands/test/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/commands/paths.h"

enum { COULD_NOT_EXECUTE = 127 }; // as in a shell

static bool redirect(int stream, const char *path, int flags) {
    const int file = open(path, flags | O_CLOEXEC, 0600);
    return file >= 0 && dup2(file, stream) >= 0;
}

_Noreturn static void become_child(char *const *argv, const char *printed_path, const char *said_path,
                                   unsigned seconds_allowed) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    // An alarm outlives exec and kills by default, so the parent need only wait.
    signal(SIGALRM, SIG_DFL);
    alarm(seconds_allowed);
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        redirect(STDOUT_FILENO, printed_path, O_WRONLY | O_CREAT) &&
        redirect(STDERR_FILENO, said_path, O_WRONLY | O_CREAT))
        execv("/proc/self/exe", argv);
    perror("courant: cannot start a run");
    _exit(COULD_NOT_EXECUTE);
}

static char *const *make_argv(Arena *arena, Strings arguments) {
    LIST(const char *) argv = {0};
    PUSH(arena, argv, "courant");
    EACH (argument, arguments)
        PUSH(arena, argv, *argument);
    PUSH(arena, argv, NULL);
    return (char *const *)argv.items; // exec changes none of them
}

static const char *text_of(Arena *arena, const char *path) {
    const FileData bytes = path_read(arena, path);
    return bytes.data ? bytes.data : "";
}

Outcome child_run(Arena *arena, Strings arguments, const char *scratch, unsigned seconds_allowed) {
    const char *printed_path = arena_format(arena, "%s/stdout", scratch);
    const char *said_path = arena_format(arena, "%s/stderr", scratch);
    char *const *argv = make_argv(arena, arguments);

    const pid_t child = fork();
    if (child == 0)
        become_child(argv, printed_path, said_path, seconds_allowed);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return (Outcome){.ending = ENDING_NOT_STARTED, .code = errno, .printed = "", .said = ""};

    Outcome outcome = {.printed = text_of(arena, printed_path), .said = text_of(arena, said_path)};
    if (WIFEXITED(status)) {
        outcome.ending = ENDING_EXITED;
        outcome.code = WEXITSTATUS(status);
    } else {
        outcome.ending = WTERMSIG(status) == SIGALRM ? ENDING_TIMED_OUT : ENDING_CRASHED;
        outcome.code = WTERMSIG(status);
    }
    return outcome;
}
