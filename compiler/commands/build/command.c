// `courant build`: a model as a native program or a library.
#include <string.h>
#include <sys/stat.h>

#include "compiler/commands/build/products.h"
#include "compiler/commands/commands.h"
#include "compiler/commands/compile.h"
#include "runtime/base/processor.h"
#include "runtime/host/host.h"
#include "runtime/io/disk.h"

typedef struct Job {
    int argc;
    char **argv;
    const char *path, *output, *cpu;
    Request request;
    Order order;
} Job;

static bool take_own_flag(Job *job, int *index, Error *error) {
    if (strcmp(job->argv[*index], "--lib") == 0) {
        job->order.is_library = true;
        (*index)++;
        return true;
    }
    return host_take_value("-o", &job->output, job->argc, job->argv, index, error) ||
           host_take_value("--cpu", &job->cpu, job->argc, job->argv, index, error);
}

static int level_named(const char *name) {
    int level = HIGHEST_PROCESSOR_LEVEL;
    while (level > 0 && strcmp(name, processor_levels[level].name) != 0)
        level--;
    return level;
}

static bool choose_levels(const char *cpu, Order *order, Error *error) {
    const int own = processor_level();
    order->lowest_level = order->highest_level = own;
    if (!cpu && own > 0) {
        order->lowest_level = USUAL_PROCESSOR_LEVEL;
        order->highest_level = HIGHEST_PROCESSOR_LEVEL;
    }
    if (!cpu || strcmp(cpu, "native") == 0)
        return true;
    order->lowest_level = order->highest_level = own > 0 ? level_named(cpu) : 0;
    return order->lowest_level > 0 ||
           fail(error, STATUS_BAD_INPUT, "--cpu takes %snative, not '%s'",
                own > 0 ? "x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or " : "only ", cpu);
}

static const char *leaf_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool choose_name(Arena *arena, Job *job, Error *error) {
    Order *order = &job->order;
    const char *output = job->output ? job->output : "";
    order->name = leaf_of(output);
    order->folder = arena_text(arena, output, (size_t)(order->name - output));
    if (text_ends_with(order->name, ".pde"))
        return fail(error, STATUS_BAD_INPUT, "-o %s: that is the name of a model", output);
    if (*order->name)
        return true;
    const char *leaf = leaf_of(job->path);
    if (!text_ends_with(leaf, ".pde") || leaf[0] == '.')
        return fail(error, STATUS_BAD_INPUT, "what should it be called? Give -o NAME");
    order->name = arena_text(arena, leaf, strlen(leaf) - strlen(".pde"));
    return true;
}

static bool read_arguments(Arena *arena, Job *job, Error *error) {
    job->request.overrides.settings.items = NEW_ARRAY(arena, const char *, job->argc);
    for (int i = 1; i < job->argc && !error->status;)
        if (!host_take_override(&job->request.overrides, job->argc, job->argv, &i, error) &&
            !take_own_flag(job, &i, error))
            take_model(&job->path, job->argv, &i, error);
    if (error->status)
        return false;
    if (!job->path)
        return fail(error, STATUS_BAD_INPUT, "which model? Give a .pde file, or - for standard input");
    return choose_levels(job->cpu, &job->order, error) && choose_name(arena, job, error);
}

static bool is_same_file(const char *path, const struct stat *facts) {
    struct stat own;
    return stat(path, &own) == 0 && own.st_dev == facts->st_dev && own.st_ino == facts->st_ino;
}

static bool is_source(const Job *job, const Compilation *compilation, const struct stat *facts) {
    EACH (import, compilation->imports)
        if (is_same_file(import->identity, facts))
            return true;
    return is_same_file(job->path, facts);
}

static bool may_replace(const Job *job, const Compilation *compilation, const char *path, Error *error) {
    struct stat facts;
    Error reason = {0};
    if (stat(path, &facts) != 0)
        return disk_check(path, &reason) ||
               fail(error, STATUS_RUN_FAILED, "cannot write '%s': %s", path, reason.message);
    if (is_source(job, compilation, &facts))
        return fail(error, STATUS_BAD_INPUT, "'%s' is the model's own text; give another -o", path);
    return S_ISREG(facts.st_mode) ||
           fail(error, STATUS_RUN_FAILED, "cannot write '%s': it is not a plain file%s", path,
                S_ISDIR(facts.st_mode) ? "; to build into a folder, end its name with /" : "");
}

static bool make_products(Arena *arena, const Job *job, const Compilation *compilation, Error *error) {
    const Strings names = products_named(arena, &job->order);
    EACH (name, names)
        if (!may_replace(job, compilation, arena_format(arena, "%s%s", job->order.folder, *name), error))
            return false;
    return products_make(compilation->program, &job->order, error);
}

static Status build(Arena *arena, void *context) {
    Job *job = context;
    Error error = {0};
    if (!read_arguments(arena, job, &error))
        return (Status)usage_error("%s", error.message);
    job->request.source = read_model(arena, job->path);
    Compilation compilation = {0};
    const Status status =
        job->request.source ? compile(arena, &job->request, &compilation) : STATUS_BAD_INPUT;
    if (status || make_products(arena, job, &compilation, &error))
        return status;
    fprintf(stderr, "courant: error: %s\n", error.message);
    return error.status;
}

int command_build(int argc, char **argv) {
    return (int)with_arena(build, &(Job){.argc = argc, .argv = argv, .request = {.only_checks = true}});
}
