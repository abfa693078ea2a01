#include <stdlib.h>
#include <string.h>

#include "runtime/base/formula.h"
#include "runtime/host/host.h"
#include "runtime/run/params.h"

enum { MOST_THREADS = 1024 };

const char host_overrides_help[] = "  --set NAME=VALUE    replace a param\n"
                                   "  --to T              integrate to T in place of the model's end\n"
                                   "  --step H            take steps of H in place of the model's\n";

const char host_options_help[] =
    "  --sweep NAME=A,B,C  run once for each value, each in a folder of its own\n"
    "  --out DIR           write files into DIR, not the current folder\n"
    "  --threads N         use at most N threads (default: one for each core)\n"
    "  --backend NAME      cpu (the default), or opencl for a GPU\n"
    "  --device D          the OpenCL device: its number, or a part of its name (default: the first GPU)\n"
    "  --checkpoint FILE   keep the whole state in FILE: at intervals, at the end, and when interrupted\n"
    "  --checkpoint-every SECONDS\n"
    "                      the interval, by the clock on the wall (default: a minute or more)\n"
    "  --resume FILE       go on from that checkpoint, and continue the data files\n"
    "  --stats             show the steps, the solvers' work and where the time went\n"
    "  --quiet             show no progress and no notes\n";

const char host_statuses_help[] =
    "exit status: 0 done, 1 an expect failed, 2 the model or the call is wrong, 3 the run failed,\n"
    "130 interrupted\n";

bool host_take_value(const char *flag, const char **value, int argc, char *const *argv, int *index,
                     Error *error) {
    const char *argument = argv[*index];
    const size_t length = strlen(flag);
    if (strncmp(argument, flag, length) != 0 || (argument[length] != '\0' && argument[length] != '='))
        return false;
    ++*index;
    if (argument[length] == '=')
        *value = argument + length + 1;
    else
        *value = *index < argc ? argv[(*index)++] : "";
    if (**value == '\0')
        fail(error, STATUS_BAD_INPUT, "%s needs a value", flag);
    return true;
}

static void take_threads(RunOptions *options, const char *value, Error *error) {
    char *end = NULL;
    const long threads = strtol(value, &end, 10);
    if (*end == '\0' && threads >= 1 && threads <= MOST_THREADS)
        options->plan.threads = (int)threads;
    else
        fail(error, STATUS_BAD_INPUT, "--threads needs a whole number from 1 to %d, not '%s'", MOST_THREADS,
             value);
}

static void take_interval(RunOptions *options, const char *value, Error *error) {
    double *seconds = &options->plan.checkpoint_seconds;
    if (!formula_read(value, 0, NULL, seconds) || !(*seconds > 0))
        fail(error, STATUS_BAD_INPUT, "--checkpoint-every needs a number of seconds above 0, not '%s'",
             value);
}

static void take_sweep(RunOptions *options, const char *sweep, Error *error) {
    const char *sign = strchr(sweep, '=');
    if (!sign || sign == sweep || !sign[1] || sign[1] == ',' || strstr(sign, ",,") ||
        sign[strlen(sign + 1)] == ',')
        fail(error, STATUS_BAD_INPUT, "--sweep takes name=a,b,c, not '%s'", sweep);
    options->sweeps.items[options->sweeps.count++] = sweep;
}

static void take_backend(RunOptions *options, const char *value, Error *error) {
    static const char *const names[] = {"cpu", "opencl"};
    const char *name = names[strcmp(value, "cpu") != 0];
    if (strcmp(value, name) == 0)
        options->plan.backend = name;
    else
        fail(error, STATUS_BAD_INPUT, "--backend takes cpu or opencl, not '%s'", value);
}

bool host_uses_opencl(const Plan *plan) {
    return plan->backend ? strcmp(plan->backend, "opencl") == 0 : plan->device != NULL;
}

bool host_check_backend(const Plan *plan, Error *error) {
    return !plan->device || host_uses_opencl(plan) ||
           fail(error, STATUS_BAD_INPUT,
                "--device chooses an OpenCL device, and so does not go with --backend cpu");
}

bool host_take_override(Overrides *overrides, int argc, char *const *argv, int *index, Error *error) {
    const char *setting = NULL;
    if (host_take_value("--set", &setting, argc, argv, index, error)) {
        overrides->settings.items[overrides->settings.count++] = setting;
        return true;
    }
    return host_take_value("--to", &overrides->to, argc, argv, index, error) ||
           host_take_value("--step", &overrides->step, argc, argv, index, error) ||
           host_take_value("--method", &overrides->method, argc, argv, index, error);
}

bool host_take_option(RunOptions *options, int argc, char *const *argv, int *index, Error *error) {
    const bool is_quiet = strcmp(argv[*index], "--quiet") == 0;
    if (is_quiet || strcmp(argv[*index], "--stats") == 0) {
        *(is_quiet ? &options->quiet : &options->stats) = true;
        ++*index;
        return true;
    }
    static const struct {
        const char *flag;
        void (*take)(RunOptions *options, const char *value, Error *error);
    } checked[] = {{"--threads", take_threads},
                   {"--checkpoint-every", take_interval},
                   {"--sweep", take_sweep},
                   {"--backend", take_backend}};
    for (size_t i = 0; i < sizeof checked / sizeof *checked; i++) {
        const char *value = NULL;
        if (host_take_value(checked[i].flag, &value, argc, argv, index, error)) {
            checked[i].take(options, value, error);
            return true;
        }
    }
    Plan *plan = &options->plan;
    return host_take_value("--out", &plan->out, argc, argv, index, error) ||
           host_take_value("--checkpoint", &plan->checkpoint, argc, argv, index, error) ||
           host_take_value("--device", &plan->device, argc, argv, index, error) ||
           host_take_value("--resume", &plan->resume, argc, argv, index, error) ||
           host_take_override(&plan->overrides, argc, argv, index, error);
}

static bool is_set_by_any(const char *sweep, Words others) {
    for (int i = 0; i < others.count; i++)
        if (others.items[i] != sweep && params_are_same(sweep, others.items[i]))
            return true;
    return false;
}

bool host_check_options(const RunOptions *options, Error *error) {
    const Plan *plan = &options->plan;
    for (int i = 0; i < options->sweeps.count; i++) {
        const char *sweep = options->sweeps.items[i];
        if (is_set_by_any(sweep, plan->overrides.settings) || is_set_by_any(sweep, options->sweeps))
            return fail(error, STATUS_BAD_INPUT, "--sweep %s: another option sets the same param", sweep);
    }
    if (!host_check_backend(plan, error))
        return false;
    if (options->sweeps.count && plan->checkpoint)
        return fail(error, STATUS_BAD_INPUT,
                    "a checkpoint holds one run, and --sweep makes several; start each with --set");
    return plan->checkpoint || plan->checkpoint_seconds == 0 ||
           fail(error, STATUS_BAD_INPUT, "--checkpoint-every needs --checkpoint FILE");
}
