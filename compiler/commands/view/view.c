#include "compiler/commands/view/view.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler/commands/view/routes.h"

enum { HIGHEST_PORT = 65535, WATCH_MS = 50 };

// ---- Options ----

bool view_take_option(ViewOptions *view, int argc, char *const *argv, int *index, Error *error) {
    if (strcmp(argv[*index], "--view") == 0) {
        view->is_wanted = true;
        ++*index;
        return true;
    }
    const char *value = NULL;
    if (!host_take_value("--port", &value, argc, argv, index, error))
        return false;
    char *end = NULL;
    const long port = strtol(value, &end, 10);
    if (*end == '\0' && port >= 1 && port <= HIGHEST_PORT)
        view->port = (int)port;
    else
        fail(error, STATUS_BAD_INPUT, "--port needs a whole number from 1 to %d, not '%s'", HIGHEST_PORT,
             value);
    return true;
}

bool view_check_options(const ViewOptions *view, const RunOptions *options, Error *error) {
    if (!view->is_wanted)
        return !view->port || fail(error, STATUS_BAD_INPUT, "--port needs --view");
    if (options->sweeps.count)
        return fail(error, STATUS_BAD_INPUT,
                    "--view shows one run, and --sweep makes several; the page has a slider for each param");
    if (options->plan.checkpoint || options->plan.resume)
        return fail(error, STATUS_BAD_INPUT,
                    "--view does not go with %s: a restart from the page would write over %s",
                    options->plan.checkpoint ? "--checkpoint" : "--resume",
                    options->plan.checkpoint ? "the checkpoint" : "the files that the checkpoint continues");
    return true;
}

// ---- The browser ----

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

// It has a session of its own, so that Ctrl-C does not reach it. The address has been printed, so a failure
// needs no message.
static void open_browser(const char *address) {
    if (!isatty(STDERR_FILENO) || !(is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")))
        return;
    posix_spawnattr_t attributes;
    if (posix_spawnattr_init(&attributes) != 0)
        return;
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *const words[] = {"sh", "-c", "xdg-open \"$0\" </dev/null >/dev/null 2>&1 &", (char *)address, NULL};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", NULL, &attributes, words, environ) == 0)
        waitpid(child, NULL, 0);
    posix_spawnattr_destroy(&attributes);
}

// ---- From start to end ----

typedef struct Visit {
    const ViewOptions *view;
    const char *path;
    const Source *source;
} Visit;

static Status attend(void *context, const Listener *console, const RunOptions *options) {
    const Visit *visit = context;
    Studio studio;
    studio_open(&studio, visit->path, visit->source, options, console);
    Server server = {.answer = routes_answer, .context = &studio};
    Error error = {0};
    if (!server_start(&server, visit->view->port, &error)) {
        fprintf(stderr, "courant: error: %s\n", error.message);
        studio_close(&studio);
        return error.status;
    }
    if (server.port_errno)
        fprintf(stderr, "courant: warning: cannot use port %d (%s), so the view is on port %d\n",
                visit->view->port, strerror(server.port_errno), server.port);
    fprintf(stderr, "courant: the view is at %s (Ctrl-C ends it)\n", server.address);
    if (!options->quiet)
        open_browser(server.address);
    studio_restart(&studio);
    while (!*console->interrupted) {
        nanosleep(&(struct timespec){.tv_nsec = WATCH_MS * 1000000L}, NULL);
        studio_watch_files(&studio);
    }
    const Status status = studio_finish(&studio);
    server_stop(&server);
    studio_close(&studio);
    return status;
}

Status view_run(const ViewOptions *view, const char *path, const Source *source, const RunOptions *options) {
    RunOptions viewed = *options;
    viewed.is_viewed = true;
    json_object_seed(0); // before there are threads
    return host_attend(&viewed, attend, &(Visit){view, path, source});
}
