// `courant run`: compile a model, load it, and run it, once or for each value of a sweep.
#include <string.h>

#include "compiler/commands/cache/cache.h"
#include "compiler/commands/commands.h"
#include "compiler/commands/compile.h"
#include "runtime/base/resources.h"
#include "runtime/base/subnormals.h"
#include "runtime/host/host.h"

typedef struct Job {
    int argc;
    char **argv;
    const char *path;
    Request request;
    RunOptions options;
    Cache cache;
    LIST(const char *) sweeps; // name=a,b,c
    LoadedModel loaded, complete;
} Job;

static bool take_pending(char *const *argv, const int *index, Error *error) {
    static const char *const flags[] = {"--backend", "--checkpoint", "--resume", "--view"};
    const size_t length = strcspn(argv[*index], "=");
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (strlen(flags[i]) == length && strncmp(argv[*index], flags[i], length) == 0)
            return !fail(error, STATUS_BAD_INPUT, "%s is not supported yet", flags[i]);
    return false;
}

static bool take_sweep(Arena *arena, Job *job, int *index, Error *error) {
    const char *sweep = NULL;
    if (!host_take_value("--sweep", &sweep, job->argc, job->argv, index, error))
        return false;
    const char *sign = sweep ? strchr(sweep, '=') : NULL;
    if (sweep && (!sign || sign == sweep || !sign[1] || sign[1] == ',' || strstr(sign, ",,") ||
                  sweep[strlen(sweep) - 1] == ','))
        fail(error, STATUS_BAD_INPUT, "--sweep takes name=a,b,c, not '%s'", sweep);
    PUSH(arena, job->sweeps, sweep);
    return true;
}

static Status read_arguments(Arena *arena, Job *job) {
    Error error = {0};
    for (int i = 1; i < job->argc && !error.status;)
        if (!take_override(arena, &job->request.overrides, job->argc, job->argv, &i, &error) &&
            !host_take_option(&job->options, job->argc, job->argv, &i, &error) &&
            !take_sweep(arena, job, &i, &error) && !take_pending(job->argv, &i, &error))
            take_model(&job->path, job->argv, &i, &error);
    if (error.status || !job->path)
        return (Status)usage_error(
            "%s", error.status ? error.message : "which model? Give a .pde file, or - for standard input");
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
static Status run_once(Job *job) {
    const double start = wall_seconds();
    Loading loading = {job->request, &job->cache, &job->loaded};
    loading.request.omits_reserve = true;
    Status status = with_arena(compile_and_load, &loading);
    if (!status && job->options.stats)
        fprintf(stderr, "courant: stats: compiling: %.3f s\n", wall_seconds() - start);
    job->options.compile_stiff_step = compile_stiff_step;
    job->options.context = job;
    if (!status)
        status = host_run(job->loaded.model, &job->options);
    unload_object(&job->complete);
    unload_object(&job->loaded);
    return status;
}

// ---- Sweeps ----

// Up to the next comma that is not inside a vector, a call or a string.
static size_t value_length(const char *values) {
    size_t length = 0;
    bool is_quoted = false;
    for (int depth = 0; values[length] && (depth || is_quoted || values[length] != ','); length++) {
        const char letter = values[length];
        is_quoted ^= letter == '"';
        if (!is_quoted)
            depth += (letter == '[' || letter == '(') - (letter == ']' || letter == ')');
    }
    return length;
}

static const char *folder_for(Arena *arena, const char *parent, const char *setting) {
    char *name = arena_format(arena, "%s", setting);
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
    return parent ? arena_format(arena, "%s/%s", parent, name) : name;
}

static Status check_quietly(Arena *arena, void *context) {
    Request request = ((const Job *)context)->request;
    request.only_checks = request.is_rehearsal = true;
    return compile(arena, &request, &(Compilation){0});
}

static Status check_combination(Job *job) {
    const Status status = with_arena(check_quietly, job);
    if (status)
        fprintf(stderr, "courant: note: found while checking %s; nothing was run\n", job->options.out);
    return status;
}

static Status run_combination(Job *job) {
    if (!job->options.quiet)
        fprintf(stderr, "courant: running %s\n", job->options.out);
    return run_once(job);
}

typedef struct Visit {
    Status (*combination)(Job *job);
    Status ends_at; // the least status that ends the sweep
    Status worst;
} Visit;

static void visit_combinations(Arena *arena, Job *job, int level, Visit *visit) {
    if (level == job->sweeps.count) {
        const Status status = visit->combination(job);
        if (status > visit->worst)
            visit->worst = status;
        return;
    }
    const char *sweep = job->sweeps.items[level];
    const int name_length = (int)strcspn(sweep, "=");
    const char *parent = job->options.out;
    for (const char *value = sweep + name_length; *value && visit->worst < visit->ends_at;
         value += value_length(value)) {
        value++;
        const char *setting =
            arena_format(arena, "%.*s=%.*s", name_length, sweep, (int)value_length(value), value);
        PUSH(arena, job->request.overrides.settings, setting);
        job->options.out = folder_for(arena, parent, setting);
        visit_combinations(arena, job, level + 1, visit);
        job->request.overrides.settings.count--;
    }
    job->options.out = parent;
}

static bool sets_same_param(const char *a, const char *b) {
    const size_t length = strcspn(a, " =");
    return length == strcspn(b, " =") && strncmp(a, b, length) == 0;
}

// A sweep of a param that another option gives too; or null.
static const char *contested_sweep(const Job *job) {
    EACH (sweep, job->sweeps) {
        EACH (setting, job->request.overrides.settings)
            if (sets_same_param(*sweep, *setting))
                return *sweep;
        EACH (other, job->sweeps)
            if (other != sweep && sets_same_param(*sweep, *other))
                return *sweep;
    }
    return NULL;
}

// A mistake in the last value shows before the first run. After that every combination runs, whatever
// becomes of the others, and the status is the worst.
static Status run_sweeps(Arena *arena, Job *job) {
    const char *contested = contested_sweep(job);
    if (contested)
        return (Status)usage_error("--sweep %s: another option sets the same param", contested);
    Visit checks = {check_combination, STATUS_BAD_INPUT, STATUS_DONE};
    visit_combinations(arena, job, 0, &checks);
    if (checks.worst)
        return checks.worst;
    Visit runs = {run_combination, STATUS_INTERRUPTED, STATUS_DONE};
    visit_combinations(arena, job, 0, &runs);
    return runs.worst;
}

static Status run(Arena *arena, void *context) {
    Job *job = context;
    const Status status = read_arguments(arena, job);
    if (status)
        return status;
    job->cache = cache_open(arena);
    return job->sweeps.count ? run_sweeps(arena, job) : run_once(job);
}

int command_run(int argc, char **argv) {
    return (int)with_arena(run, &(Job){.argc = argc, .argv = argv});
}
