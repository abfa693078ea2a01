// `courant test`: finds models, tries each, and counts.
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/commands/commands.h"
#include "compiler/commands/paths.h"
#include "compiler/commands/test/trial.h"
#include "runtime/host/host.h"

enum { DEFAULT_SECONDS = 120, LINES_OF_MESSAGES = 12 };

static const char help[] =
    "usage: courant test PATH... [OPTIONS]\n"
    "\n"
    "Runs each .pde file under the paths, and checks its `expect`s, its comments and its golden output.\n"
    "\n"
    "  --golden DIR        every model has a golden output DIR/NAME.golden; without this,\n"
    "                      a model may have one beside it\n"
    "  --update            write the golden outputs that are missing or disagree\n"
    "  --timeout SECONDS   the time allowed for each model (default 120)\n"
    "  --backend NAME, --device D\n"
    "                      as for `courant run`\n"
    "\n"
    "Comments that a model may have, each at the start of a line:\n"
    "\n"
    "  # exit: N           the exit status (default 0)\n"
    "  # prints: TEXT      standard output holds TEXT\n"
    "  # says: TEXT        standard error holds TEXT\n"
    "  # never says: TEXT  standard error does not\n"
    "  # errors: N         exactly N lines of standard error hold \"error:\"\n"
    "  # golden within: X  the relative tolerance of the golden output (default 1e-6)\n"
    "  # test with: WORDS  options for the run, such as --set n=32\n"
    "  # test: skip        not a test; other models import it\n";

typedef struct Request {
    Strings paths;
    TrialOptions options;
    bool wants_help;
} Request;

typedef struct Tally {
    int passed, failed;
} Tally;

// ---- What to test ----

static void read_seconds(const char *text, unsigned *seconds, Error *error) {
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > INT_MAX)
        fail(error, STATUS_BAD_INPUT, "--timeout takes a whole number of seconds, not '%s'", text);
    *seconds = (unsigned)value;
}

static bool read_request(Arena *arena, int argc, char **argv, Request *request, Error *error) {
    const char *seconds = NULL;
    for (int index = 1; index < argc && !error->status;) {
        if (host_take_value("--golden", &request->options.golden_folder, argc, argv, &index, error) ||
            host_take_value("--backend", &request->options.backend, argc, argv, &index, error) ||
            host_take_value("--device", &request->options.device, argc, argv, &index, error) ||
            host_take_value("--timeout", &seconds, argc, argv, &index, error))
            continue;
        const char *word = argv[index++];
        if (strcmp(word, "--update") == 0)
            request->options.update = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            request->wants_help = true;
        else if (word[0] == '-')
            fail(error, STATUS_BAD_INPUT, "unknown option '%s'; `courant test --help` lists them", word);
        else
            PUSH(arena, request->paths, word);
    }
    if (seconds && !error->status)
        read_seconds(seconds, &request->options.seconds_allowed, error);
    return !error->status;
}

// Every path must bring a model, or a misspelt one would pass for a success.
static bool find_models(Arena *arena, Strings paths, Strings *models, Error *error) {
    if (paths.count == 0)
        return fail(error, STATUS_BAD_INPUT, "name the models to test, or their folders");
    EACH (path, paths) {
        Strings files = {0};
        if (!path_find_files(arena, *path, &files))
            return fail(error, STATUS_BAD_INPUT, "cannot read '%s': %s", *path, strerror(errno));
        const int count_before = models->count;
        EACH (file, files)
            if (text_ends_with(*file, ".pde"))
                PUSH(arena, *models, *file);
        if (models->count == count_before)
            return fail(error, STATUS_BAD_INPUT, "no .pde models in '%s'", *path);
    }
    return true;
}

// A golden folder is flat, so that a model has the same file there by whichever path it is named.
static bool prepare_golden_folder(Strings models, const TrialOptions *options, Error *error) {
    if (!options->golden_folder)
        return true;
    EACH (model, models)
        for (const char *const *other = models.items; other < model; other++)
            if (strcmp(basename(*model), basename(*other)) == 0 && strcmp(*model, *other) != 0)
                return fail(error, STATUS_BAD_INPUT, "'%s' and '%s' would share a golden output; rename one",
                            *other, *model);
    if (options->update && mkdir(options->golden_folder, 0777) != 0 && errno != EEXIST)
        return fail(error, STATUS_RUN_FAILED, "cannot make '%s': %s", options->golden_folder,
                    strerror(errno));
    return true;
}

// ---- Testing ----

static void report(Arena *arena, const char *model, const Trial *trial) {
    if (trial->updated)
        printf("%s: wrote %s\n", model, trial->updated);
    EACH (fault, trial->faults)
        printf("%s: %s\n", model, *fault);
    const Strings said = text_split(arena, trial->faults.count > 0 ? trial->said : "", '\n');
    for (int i = 0; i < said.count && i < LINES_OF_MESSAGES; i++)
        printf("    %s\n", said.items[i]);
    fflush(stdout);
}

// Ctrl-C reaches the running model too. Holding it back here lets the scratch folder be removed first.
static void hold_interrupts(void) {
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

static bool was_interrupted(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) == 1;
}

static void test_model(Arena *arena, const char *model, const TrialOptions *options, Tally *tally) {
    const Trial trial = trial_run(arena, model, options);
    if (trial.was_skipped || was_interrupted())
        return;
    report(arena, model, &trial);
    if (trial.faults.count == 0)
        tally->passed++;
    else
        tally->failed++;
}

static Status test_models(Arena *arena, Strings models, const TrialOptions *options, Error *error) {
    Tally tally = {0};
    hold_interrupts();
    for (int i = 0; i < models.count && !was_interrupted(); i++)
        test_model(arena, models.items[i], options, &tally);
    printf("%d passed, %d failed\n", tally.passed, tally.failed);
    if (was_interrupted())
        return STATUS_INTERRUPTED;
    if (tally.passed + tally.failed == 0)
        fail(error, STATUS_BAD_INPUT, "every model says `# test: skip`");
    return tally.failed > 0 ? STATUS_EXPECT_FAILED : error->status;
}

static Status serve(Arena *arena, int argc, char **argv, Error *error) {
    Request request = {.options.seconds_allowed = DEFAULT_SECONDS};
    if (!read_request(arena, argc, argv, &request, error))
        return error->status;
    if (request.wants_help) {
        fputs(help, stdout);
        return STATUS_DONE;
    }
    Strings models = {0};
    if (!find_models(arena, request.paths, &models, error) ||
        !prepare_golden_folder(models, &request.options, error))
        return error->status;
    return test_models(arena, models, &request.options, error);
}

static Status serve_within_memory(Arena *arena, int argc, char **argv, Error *error) {
    if (setjmp(*arena->out_of_memory) == 0)
        return serve(arena, argc, argv, error);
    fail_for_memory(error);
    return error->status;
}

int command_test(int argc, char **argv) {
    // Tests leave nothing in the user's home, so their runs use a cache only if one is named.
    const char *cache = getenv("COURANT_CACHE");
    if (!cache || !*cache)
        setenv("COURANT_CACHE", "off", true);
    jmp_buf out_of_memory;
    Arena arena = {.out_of_memory = &out_of_memory};
    Error error = {0};
    const Status status = serve_within_memory(&arena, argc, argv, &error);
    if (error.status)
        fprintf(stderr, "courant: error: %s\n", error.message);
    arena_free(&arena);
    return (int)status;
}
