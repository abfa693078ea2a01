// `courant verify`: rerun a model with finer cells and finer steps, and estimate its error.
#include <errno.h>
#include <string.h>

#include "compiler/commands/commands.h"
#include "compiler/commands/verify/report.h"
#include "runtime/base/formula.h"

typedef struct Job {
    int argc;
    char **argv;
    const char *path;
    Study study;
} Job;

static void take_refinement(double *refinement, const char *value, Error *error) {
    const bool is_number = formula_read(value, 0, NULL, refinement);
    if (!is_number ||
        !((*refinement >= 0.125 && *refinement <= 0.8) || (*refinement >= 1.25 && *refinement <= 64)))
        fail(error, STATUS_BAD_INPUT,
             "--refine needs a factor from 1.25 to 64, or for coarser grids from 1/8 to 0.8, not '%s'",
             value);
}

static bool is_for_run_alone(const RunOptions *options) {
    const Plan *plan = &options->plan;
    return options->sweeps.count || options->stats || plan->out || plan->checkpoint || plan->resume ||
           plan->checkpoint_seconds > 0;
}

static void take_argument(Job *job, int *index, Error *error) {
    RunOptions *options = &job->study.bench.options;
    const char *word = job->argv[*index];
    const char *value = NULL;
    if (host_take_value("--refine", &value, job->argc, job->argv, index, error))
        take_refinement(&job->study.refinement, value, error);
    else if (!host_take_value("--only", &job->study.only, job->argc, job->argv, index, error) &&
             !host_take_option(options, job->argc, job->argv, index, error))
        take_model(&job->path, job->argv, index, error);
    if (is_for_run_alone(options))
        fail(error, STATUS_BAD_INPUT, "'%.*s' is an option of 'run' alone", (int)strcspn(word, "="), word);
}

static Status read_arguments(Arena *arena, Job *job) {
    Bench *bench = &job->study.bench;
    bench->options.plan.overrides.settings.items = NEW_ARRAY(arena, const char *, job->argc);
    bench->options.sweeps.items = NEW_ARRAY(arena, const char *, job->argc);
    Error error = {0};
    for (int i = 1; i < job->argc && !error.status;)
        take_argument(job, &i, &error);
    if (error.status || !host_check_backend(&bench->options.plan, &error))
        return (Status)usage_error("%s", error.message);
    if (!job->path)
        return (Status)usage_error("which model? Give a .pde file, or - for standard input");
    bench->request = (Request){.source = read_model(arena, job->path),
                               .overrides = bench->options.plan.overrides,
                               .uses_opencl = host_uses_opencl(&bench->options.plan),
                               .only_checks = true};
    return bench->request.source ? STATUS_DONE : STATUS_BAD_INPUT;
}

static void keep_model(Model *model, void *place) {
    *(Model **)place = model;
}

// The model's warnings are shown here, once.
static Status take_outline(Bench *bench) {
    Model *model = NULL;
    Request request = bench->request;
    request.revise = keep_model;
    request.revise_context = (void *)&model;
    Compilation compilation;
    const Status status = compile(bench->arena, &request, &compilation);
    if (!status)
        bench->outline = outline_of(model, compilation.program);
    return status;
}

static Status verify(Arena *arena, void *context) {
    Job *job = context;
    job->study.bench = (Bench){.arena = arena};
    Status status = read_arguments(arena, job);
    status = status ? status : take_outline(&job->study.bench);
    status = status ? status : study_run(&job->study);
    if (status)
        return status;
    const bool is_verified = report_print(&job->study);
    if (fflush(stdout) == 0)
        return is_verified ? STATUS_DONE : STATUS_EXPECT_FAILED;
    fprintf(stderr, "courant: error: cannot write to standard output: %s\n", strerror(errno));
    return STATUS_RUN_FAILED;
}

int command_verify(int argc, char **argv) {
    return (int)with_arena(verify, &(Job){.argc = argc, .argv = argv});
}
