// `courant explain`: what a model's equations are, how they are solved, and what that costs.
#include <errno.h>
#include <string.h>

#include "compiler/commands/commands.h"
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "runtime/base/formula.h"
#include "runtime/base/modes.h"
#include "runtime/host/host.h"

typedef struct Job {
    int argc;
    char **argv;
    const char *path, *time;
    RunOptions options;
    Explanation explanation;
} Job;

static bool is_flag(const char *argument, const char *flag) {
    const char *rest = text_after(argument, flag);
    return rest && (*rest == '\0' || *rest == '=');
}

// Of `run`'s options, these change what there is to explain.
static bool take_option(Job *job, int *index, Error *error) {
    const char *word = job->argv[*index];
    if (is_flag(word, "--threads") || is_flag(word, "--backend"))
        return host_take_option(&job->options, job->argc, job->argv, index, error);
    return host_take_value("--at", &job->time, job->argc, job->argv, index, error) ||
           host_take_override(&job->options.plan.overrides, job->argc, job->argv, index, error);
}

static Status read_arguments(Arena *arena, Job *job) {
    Explanation *explanation = &job->explanation;
    *explanation = (Explanation){.arena = arena, .time = NAN};
    job->options.plan.overrides.settings.items = NEW_ARRAY(arena, const char *, job->argc);
    Error error = {0};
    for (int i = 1; i < job->argc && !error.status;)
        if (!take_option(job, &i, &error))
            take_model(&job->path, job->argv, &i, &error);
    if (!error.status && job->time &&
        !(formula_read(job->time, 0, NULL, &explanation->time) && isfinite(explanation->time)))
        fail(&error, STATUS_BAD_INPUT, "--at needs a time, not '%s'", job->time);
    if (error.status || !job->path)
        return (Status)usage_error(
            "%s", error.status ? error.message : "which model? Give a .pde file, or - for standard input");
    explanation->uses_opencl = host_uses_opencl(&job->options.plan);
    explanation->source = read_model(arena, job->path);
    return explanation->source ? STATUS_DONE : STATUS_BAD_INPUT;
}

// The model as `run` would compile it gives the messages, the memory and the passes.
static Status compile_as_written(Job *job) {
    Explanation *explanation = &job->explanation;
    Request *request = &explanation->specimen.request;
    *request = (Request){.source = explanation->source, .overrides = job->options.plan.overrides};
    Request plain = *request;
    plain.only_checks = true;
    Compilation compilation;
    const Status status = compile(explanation->arena, &plain, &compilation);
    if (status)
        return status;
    explanation->program = compilation.program;
    const Model *model = compilation.model;
    const Schedule *schedule = &model->schedule;
    if (explanation->time < schedule->start->value || explanation->time > schedule->end->value)
        return (Status)usage_error("--at %s is outside the run, which goes from %g to %g", job->time,
                                   schedule->start->value, schedule->end->value);
    explanation->never_advances = schedule->stepping == COURANT_STEPS_NONE && model->unknowns.count;
    if (explanation->never_advances)
        request->overrides.to = "1";
    return STATUS_DONE;
}

static void tell_grid(const Explanation *explanation) {
    static const char *const geometries[] = {"Cartesian", "polar", "cylindrical", "spherical"};
    const Grid *grid = &explanation->specimen.model->grid;
    int cells[COURANT_MAX_AXES] = {0};
    bool is_stretched = false;
    for (int axis = 0; axis < grid->axis_count; axis++) {
        cells[axis] = (int)grid->axes[axis].cells->value;
        is_stretched |= grid->axes[axis].map != NULL;
    }
    printf("%s", explanation->source->path);
    if (grid->axis_count)
        printf(", on a %s%s grid of %s cells", is_stretched ? "stretched " : "", geometries[grid->geometry],
               words_for_cells(explanation->arena, cells, grid->axis_count));
    if (!isnan(explanation->time) && specimen_is_alive(&explanation->specimen))
        printf(", at t = %g", run_time(&explanation->specimen.course.run));
    putchar('\n');
}

// The steps that show the solvers come after all that is measured at the state before them.
static void tell_all(Explanation *explanation) {
    tell_grid(explanation);
    const Limit limit = measure_limit(explanation);
    if (specimen_is_alive(&explanation->specimen))
        specimen_step_on(&explanation->specimen);
    explain_equations(explanation);
    explain_walls(explanation);
    explain_sets(explanation);
    explain_steps(explanation, &limit);
    explain_solves(explanation);
    explain_memory(explanation);
    explain_sweeps(explanation);
}

static Status study(Job *job) {
    Explanation *explanation = &job->explanation;
    Specimen *specimen = &explanation->specimen;
    specimen->arena = explanation->arena;
    specimen->plan.threads = job->options.plan.threads;
    Modes modes;
    if (!modes_enter(&modes))
        arena_run_out(explanation->arena);
    const Status opening = specimen_open(specimen, explanation->time);
    if (specimen->has_course)
        tell_all(explanation);
    const Status closing = specimen_close(specimen);
    modes_leave(&modes);
    return opening ? opening : closing;
}

static Status explain(Arena *arena, void *context) {
    Job *job = context;
    Status status = read_arguments(arena, job);
    status = status ? status : compile_as_written(job);
    status = status ? status : study(job);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "courant: error: cannot write to standard output: %s\n", strerror(errno));
    return STATUS_RUN_FAILED;
}

int command_explain(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (is_flag(argv[i], "--emit"))
            return command_emit(argc, argv);
    return (int)with_arena(explain, &(Job){.argc = argc, .argv = argv});
}
