// The `main` of a built program.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cluster/launcher.h"
#include "runtime/host/exhaustion.h"
#include "runtime/host/host.h"

enum { COMMENT_COLUMN = 22 };

static void print_param(const CourantParam *param) {
    const int width = printf("  %s = %s", param->name, param->value);
    if (*param->comment || param->is_fixed)
        printf("%*s%s%s", width < COMMENT_COLUMN - 2 ? COMMENT_COLUMN - width : 2, "", param->comment,
               param->is_fixed ? &" (fixed when this was built)"[!*param->comment] : "");
    putchar('\n');
}

static void print_help(const char *name, const CourantModel *model) {
    printf("usage: %s [options]\n\nRuns the model %s.\n\n", name, model->path);
    puts(model->param_count ? "params:" : "It has no params.");
    for (int32_t i = 0; i < model->param_count; i++)
        print_param(&model->params[i]);
    printf("\noptions:\n%s%s\n%s", host_overrides_help, host_options_help, host_statuses_help);
}

// Gives whether there was such a flag. Of the copies that a launcher starts, the first answers.
static bool answer_question(const CourantProgram *program, int argc, char *const *argv) {
    const CourantModel *model = program->variants[0].model; // whose description any processor can read
    for (int i = 1; i < argc; i++) {
        const bool wants_help = strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0;
        if (!wants_help && strcmp(argv[i], "--version") != 0)
            continue;
        if (launcher_rank() > 0)
            return true;
        if (wants_help)
            print_help(argv[0], model);
        else
            printf("%s, built with courant %s\n", model->path, COURANT_VERSION);
        return true;
    }
    return false;
}

static bool read_options(RunOptions *options, int argc, char *const *argv, Error *error) {
    for (int i = 1; i < argc && !error->status;)
        if (strcmp(argv[i], "--view") == 0)
            fail(error, STATUS_BAD_INPUT, "--view needs the compiler; give it to 'courant run'");
        else if (!host_take_option(options, argc, argv, &i, error))
            fail(error, STATUS_BAD_INPUT,
                 argv[i][0] == '-' ? "unknown option '%s'" : "'%s' is no option; the model is built in",
                 argv[i]);
    return !error->status && host_check_options(options, error);
}

static Status check(void *model, const RunOptions *options) {
    return host_rehearse(model, options);
}

static Status run(void *model, const RunOptions *options) {
    return host_run(model, options);
}

static Status choose_model(const CourantProgram *program, RunOptions *options, int argc, char *const *argv,
                           const CourantModel **model) {
    Error error = {0};
    if (!read_options(options, argc, argv, &error))
        fprintf(stderr, "courant: error: %s\nSee '%s --help'.\n", error.message, argv[0]);
    if (error.status)
        return error.status;
    *model = host_choose_variant(program, &options->plan, &error);
    if (!*model)
        fprintf(stderr, "courant: error: %s\n", error.message);
    return error.status;
}

static Status run_program(const CourantProgram *program, RunOptions *options, int argc, char *const *argv) {
    Status status = STATUS_DONE;
    Cluster *cluster = options->plan.cluster = launcher_join(&status);
    const CourantModel *model = NULL;
    if (!status)
        status = launcher_meet(cluster, choose_model(program, options, argc, argv, &model));
    if (!status)
        status = host_sweep(options, &(Runner){check, run, (void *)model});
    return launcher_leave(cluster, status);
}

static const char *own_folder(char path[static PATH_MAX]) {
    if (!realpath("/proc/self/exe", path))
        return "";
    strrchr(path, '/')[1] = '\0';
    return path;
}

int32_t courant_main(const CourantProgram *program, int32_t argc, char **argv) {
    host_catch_exhaustion();
    if (answer_question(program, argc, argv))
        return STATUS_DONE;
    const char **words = (const char **)calloc((2 * (size_t)argc) + 1, sizeof *words);
    if (!words)
        host_exit_for_memory();
    char home[PATH_MAX];
    RunOptions options = {.plan = {.overrides = {.settings = {words}},
                                   .picture_formats = program->picture_formats,
                                   .input_readers = program->input_readers,
                                   .home = own_folder(home)},
                          .sweeps = {words + argc}};
    const Status status = run_program(program, &options, argc, argv);
    free((void *)words);
    return (int32_t)status;
}
