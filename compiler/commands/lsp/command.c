// `courant lsp`: a language server, on standard input and output.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "compiler/commands/commands.h"
#include "compiler/commands/lsp/server.h"

// Editors add these by themselves.
static bool is_usual_flag(const char *word) {
    return strcmp(word, "--stdio") == 0 ||
           strncmp(word, "--clientProcessId=", strlen("--clientProcessId=")) == 0;
}

int command_lsp(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (!is_usual_flag(argv[i]))
            return usage_error("'courant lsp' takes no '%s': an editor starts it, and sends it the files",
                               argv[i]);
    if (isatty(STDIN_FILENO))
        fputs("courant: note: this is a language server, for an editor to start; Ctrl-D ends it\n", stderr);

    // The protocol gets descriptors of its own, out of reach of whatever a library prints or a model imports.
    Channel channel = {.input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                       .output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    if (channel.input < 0 || channel.output < 0 || !freopen("/dev/null", "r", stdin) ||
        (dup2(STDERR_FILENO, STDOUT_FILENO) < 0 && !freopen("/dev/null", "w", stdout))) {
        perror("courant: error: cannot use standard input and output");
        return 1;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // were it ignored, as a parent may leave it, no child could be waited for
    const int status = serve_editor(&channel);
    inbox_free(&channel.inbox);
    return status;
}
