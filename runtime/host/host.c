#include "runtime/host/host.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/cluster/launcher.h"
#include "runtime/host/message.h"
#include "runtime/host/progress_bar.h"
#include "runtime/time/simulate.h"

// ---- Signals ----

// A handler can reach nothing but globals.
static atomic_bool interrupted, insisted;
static atomic_llong first_signal_ms;

// Only a second Ctrl-C insists. `timeout` and its like send a signal twice at once, to the process and to its
// group, and a batch system may send several before it kills.
static void note_interruption(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long ms = (1000LL * now.tv_sec) + (now.tv_nsec / 1000000);
    if (!interrupted)
        first_signal_ms = ms;
    else if (number == SIGINT && ms - first_signal_ms > 500)
        insisted = true;
    interrupted = true;
}

// Ignoring the last two turns them into failed writes, after which the files are closed like after any other.
static const struct {
    int number;
    void (*handler)(int);
} handled[] = {
    {SIGINT, note_interruption},
    {SIGTERM, note_interruption},
    {SIGPIPE, SIG_IGN},
    {SIGXFSZ, SIG_IGN},
};

enum { HANDLED_COUNT = sizeof handled / sizeof *handled };

static void take_signals(struct sigaction before[HANDLED_COUNT]) {
    interrupted = insisted = false;
    for (int i = 0; i < HANDLED_COUNT; i++) {
        struct sigaction action = {.sa_handler = handled[i].handler, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        sigaction(handled[i].number, &action, &before[i]);
    }
}

static void give_back_signals(const struct sigaction before[HANDLED_COUNT]) {
    for (int i = 0; i < HANDLED_COUNT; i++)
        sigaction(handled[i].number, &before[i], NULL);
}

// ---- The standard streams ----

typedef struct Console {
    bool quiet, in_colour, shows_progress;
    int output_errno; // of the first write to standard output that failed
    ProgressBar bar;
    const RunOptions *options;
} Console;

static void flush_output(Console *console) {
    if (fflush(stdout) != 0 && console->output_errno == 0)
        console->output_errno = errno;
}

static bool check_output(const Console *console, Error *error) {
    return console->output_errno == 0 || fail(error, STATUS_RUN_FAILED, "cannot write to standard output: %s",
                                              strerror(console->output_errno));
}

static void show_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    Console *console = self;
    if (kind == MESSAGE_NOTE && console->quiet)
        return;
    progress_bar_clear(&console->bar);
    flush_output(console);                                // the two streams may go to one file
    launcher_forget_said(console->options->plan.cluster); // a rank that fails alone adds only its last word
    host_write_message(stderr, console->in_colour, kind, site, text);
}

static bool show_line(void *self, const char *line, Error *error) {
    Console *console = self;
    progress_bar_clear(&console->bar);
    if (puts(line) == EOF && console->output_errno == 0)
        console->output_errno = errno;
    return check_output(console, error);
}

// Prints are flushed here, so that a pipe sees them promptly without a system call for each.
static bool show_progress(void *self, const Progress *progress, Error *error) {
    Console *console = self;
    flush_output(console);
    if (console->shows_progress)
        progress_bar_update(&console->bar, progress);
    return check_output(console, error);
}

static CourantProcedure *compile_stiff_step(void *self) {
    const RunOptions *options = ((const Console *)self)->options;
    return options->compile_stiff_step ? options->compile_stiff_step(options->context) : NULL;
}

static Console open_console(const RunOptions *options) {
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    const bool is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (Console){
        .options = options,
        .quiet = options->quiet,
        .in_colour = is_terminal && !(no_colour && *no_colour),
        .shows_progress = is_terminal && !options->quiet && !options->is_viewed,
    };
}

static Status close_console(Console *console, Status status) {
    progress_bar_clear(&console->bar);
    flush_output(console);
    Error error;
    if (status > STATUS_EXPECT_FAILED || check_output(console, &error))
        return status;
    show_message(console, MESSAGE_ERROR, &(CourantSite){0}, error.message);
    return error.status;
}

static Listener listener_of(Console *console) {
    return (Listener){
        .self = console,
        .message = show_message,
        .print = show_line,
        .progress = show_progress,
        .interrupted = &interrupted,
        .insisted = &insisted,
        .compile_stiff_step = compile_stiff_step,
        .wants_statistics = console->options->stats,
    };
}

Status host_attend(const RunOptions *options, Attendee *attendee, void *context) {
    struct sigaction before[HANDLED_COUNT];
    take_signals(before);
    Console console = open_console(options);
    const Listener listener = listener_of(&console);
    const Status own = close_console(&console, attendee(context, &listener, options));
    const Status status = launcher_meet(options->plan.cluster, own); // where ranks without a part have waited
    give_back_signals(before);
    return status;
}

static Status run_through(void *model, const Listener *console, const RunOptions *options) {
    return simulate(model, console, &options->plan);
}

Status host_run(const CourantModel *model, const RunOptions *options) {
    return host_attend(options, run_through, (void *)model);
}

static void show_error(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    if (kind == MESSAGE_ERROR)
        show_message(self, kind, site, text);
}

Status host_rehearse(const CourantModel *model, const RunOptions *options) {
    Console console = open_console(options);
    Listener listener = listener_of(&console);
    listener.message = show_error;
    return rehearse(model, &listener, &options->plan);
}
