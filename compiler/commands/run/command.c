// `courant run`: compile a model, load it, and run it, once or for each value of a sweep.
#include <string.h>

#include "compiler/commands/cache/cache.h"
#include "compiler/commands/commands.h"
#include "compiler/commands/compile.h"
#include "compiler/commands/view/view.h"
#include "runtime/base/resources.h"
#include "runtime/base/subnormals.h"
#include "runtime/cluster/launcher.h"
#include "runtime/host/exhaustion.h"
#include "runtime/host/host.h"
#include "runtime/io/format.h"
#include "runtime/io/input/reader.h"

typedef struct Job {
    int argc;
    char **argv;
    const char *path;
    Request request;
    RunOptions options;
    ViewOptions view;
    Cache cache;
    LoadedModel loaded, complete;
} Job;

static bool check_for_ranks(Job *job, Error *error) {
    job->request.may_split = job->options.plan.cluster != NULL;
    if (job->request.may_split && job->view.is_wanted)
        return fail(error, STATUS_BAD_INPUT, "--view needs one process; start it without a launcher");
    return !job->request.may_split || strcmp(job->path, "-") != 0 ||
           fail(error, STATUS_BAD_INPUT, "standard input reaches only one rank; put the model in a file");
}

static Status read_arguments(Arena *arena, Job *job) {
    RunOptions *options = &job->options;
    options->plan.overrides.settings.items = NEW_ARRAY(arena, const char *, job->argc);
    options->sweeps.items = NEW_ARRAY(arena, const char *, job->argc);
    Error error = {0};
    for (int i = 1; i < job->argc && !error.status;)
        if (!host_take_option(options, job->argc, job->argv, &i, &error) &&
            !view_take_option(&job->view, job->argc, job->argv, &i, &error))
            take_model(&job->path, job->argv, &i, &error);
    if (!error.status && host_check_options(options, &error))
        view_check_options(&job->view, options, &error);
    if (!error.status && job->path)
        check_for_ranks(job, &error);
    if (error.status || !job->path)
        return (Status)usage_error(
            "%s", error.status ? error.message : "which model? Give a .pde file, or - for standard input");
    job->request.uses_opencl = host_uses_opencl(&options->plan);
    job->request.source = read_model(arena, job->path);
    return job->request.source ? STATUS_DONE : STATUS_BAD_INPUT;
}

typedef struct Loading {
    Request request;
    const Cache *cache;
    LoadedModel *into;
} Loading;

static Status compile_and_load(Arena *arena, void *context) {
    const Loading *loading = context;
    ObjectFile object = {0};
    const Status status = cache_compile(loading->cache, arena, &loading->request, &object);
    const char *error = status ? NULL : load_object(arena, object, loading->into);
    if (error)
        fprintf(stderr, "courant: error: cannot load the compiled model: %s\n", error);
    return error ? STATUS_RUN_FAILED : status;
}

// Most runs never prove stiff, so the code for that is generated only when one does. Both object files come
// from one program, and agree on every slot and buffer, unless an imported file has changed meanwhile.
static CourantProcedure *compile_stiff_step(void *context) {
    Job *job = context;
    Loading loading = {job->request, &job->cache, &job->complete};
    loading.request.is_rehearsal = true;
    const FloatMode running_mode = subnormals_keep();
    const Status status = with_arena(compile_and_load, &loading);
    subnormals_restore(running_mode);
    const bool agrees = !status && job->complete.model->text_digest == job->loaded.model->text_digest;
    return agrees ? job->complete.model->integrate_stiff : NULL;
}

// The compiler's memory is given back before the run asks for its own.
static Status run_once(void *context, const RunOptions *given) {
    Job *job = context;
    const double start = wall_seconds();
    job->request.overrides = given->plan.overrides;
    Loading loading = {job->request, &job->cache, &job->loaded};
    loading.request.omits_reserve = true;
    Status status = launcher_meet(given->plan.cluster, with_arena(compile_and_load, &loading));
    if (!status && given->stats)
        fprintf(stderr, "courant: stats: compiling: %.3f s\n", wall_seconds() - start);
    RunOptions options = *given;
    options.plan.overrides = (Overrides){0}; // they are compiled in
    options.plan.picture_formats = courant_picture_formats;
    options.plan.input_readers = &courant_input_readers;
    options.compile_stiff_step = compile_stiff_step;
    options.context = job;
    if (!status)
        status = host_run(job->loaded.model, &options);
    unload_object(&job->complete);
    unload_object(&job->loaded);
    return status;
}

static Status compile_only(Arena *arena, void *request) {
    return compile(arena, request, &(Compilation){0});
}

static Status check_quietly(void *context, const RunOptions *options) {
    Request request = ((const Job *)context)->request;
    request.overrides = options->plan.overrides;
    request.only_checks = request.is_rehearsal = true;
    return with_arena(compile_only, &request);
}

static Status run(Arena *arena, void *context) {
    Job *job = context;
    const Status status = launcher_meet(job->options.plan.cluster, read_arguments(arena, job));
    if (status)
        return status;
    if (job->view.is_wanted)
        return view_run(&job->view, job->path, job->request.source, &job->options);
    job->cache = cache_open(arena);
    return host_sweep(&job->options, &(Runner){check_quietly, run_once, job});
}

// A rank that merely gave up here would miss a meeting, at which the others would wait for ever.
static Status run_or_exit(Arena *arena, void *context) {
    if (setjmp(*arena->out_of_memory) != 0)
        host_exit_for_memory();
    return run(arena, context);
}

int command_run(int argc, char **argv) {
    Status status = STATUS_DONE;
    Cluster *cluster = launcher_join(&status);
    if (!status)
        status = with_arena(run_or_exit, &(Job){.argc = argc, .argv = argv, .options.plan.cluster = cluster});
    return (int)launcher_leave(cluster, status);
}
