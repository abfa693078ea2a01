// --sweep: a run for each combination of values.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cluster/launcher.h"
#include "runtime/host/exhaustion.h"
#include "runtime/host/host.h"

typedef struct Visit {
    const Runner *runner;
    bool only_checks;
    Status worst;
} Visit;

// Up to the next comma that is not inside a vector, a call or a string.
static int value_length(const char *values) {
    int length = 0;
    bool is_quoted = false;
    for (int depth = 0; values[length] && (depth || is_quoted || values[length] != ','); length++) {
        const char letter = values[length];
        is_quoted ^= letter == '"';
        if (!is_quoted)
            depth += (letter == '[' || letter == '(') - (letter == ']' || letter == ')');
    }
    return length;
}

static char *folder_for(const char *parent, const char *setting) {
    char *folder = NULL;
    if (asprintf(&folder, "%s%s%s", parent ? parent : "", parent ? "/" : "", setting) < 0)
        host_exit_for_memory();
    for (char *letter = folder + strlen(folder) - strlen(setting); *letter; letter++)
        if (*letter == '/')
            *letter = '_';
    return folder;
}

static void note_status(Visit *visit, Status status) {
    if (status > visit->worst)
        visit->worst = status;
}

static void visit_combination(Visit *visit, const RunOptions *options) {
    const Runner *runner = visit->runner;
    if (!cluster_is_sound(options->plan.cluster)) {
        fprintf(stderr, "courant: warning: %s was not run, since a rank has failed alone\n",
                options->plan.out);
        return;
    }
    if (!visit->only_checks && !options->quiet)
        fprintf(stderr, "courant: running %s\n", options->plan.out);
    const Status status = visit->only_checks
                              ? launcher_meet(options->plan.cluster, runner->check(runner->context, options))
                              : runner->run(runner->context, options);
    if (status && visit->only_checks)
        fprintf(stderr, "courant: note: found while checking %s; nothing was run\n", options->plan.out);
    note_status(visit, status);
}

static void visit_from(Visit *visit, const RunOptions *options, int level);

static void visit_value(Visit *visit, RunOptions options, int level, const char *value) {
    const char *sweep = options.sweeps.items[level];
    char *setting = NULL;
    if (asprintf(&setting, "%.*s=%.*s", (int)strcspn(sweep, "="), sweep, value_length(value), value) < 0)
        host_exit_for_memory();
    char *folder = folder_for(options.plan.out, setting);
    Words *settings = &options.plan.overrides.settings;
    settings->items[settings->count++] = setting;
    options.plan.out = folder;
    visit_from(visit, &options, level + 1);
    free(folder);
    free(setting);
}

static void visit_from(Visit *visit, const RunOptions *options, int level) {
    if (level == options->sweeps.count) {
        visit_combination(visit, options);
        return;
    }
    const Status ends_at = visit->only_checks ? STATUS_BAD_INPUT : STATUS_INTERRUPTED;
    const char *value = strchr(options->sweeps.items[level], '=');
    for (; *value && visit->worst < ends_at; value += value_length(value))
        visit_value(visit, *options, level, ++value);
}

// The first value that comes again, or null.
static const char *repeated_value(const char *sweep) {
    for (const char *mark = strchr(sweep, '='); *mark; mark += 1 + value_length(mark + 1)) {
        const int length = value_length(mark + 1);
        for (const char *later = mark + 1 + length; *later; later += 1 + value_length(later + 1))
            if (value_length(later + 1) == length && strncmp(mark + 1, later + 1, (size_t)length) == 0)
                return mark + 1;
    }
    return NULL;
}

// `a=0,1,0,2` is most likely two numbers with decimal commas.
static void warn_of_repeats(Words sweeps) {
    for (int i = 0; i < sweeps.count; i++) {
        const char *value = repeated_value(sweeps.items[i]);
        if (value)
            fprintf(stderr,
                    "courant: warning: --sweep %s runs '%.*s' more than once, in one folder; commas part the "
                    "values, and a number has a decimal point\n",
                    sweeps.items[i], value_length(value), value);
    }
}

// A mistake in the last value shows before the first run. After that every combination runs, whatever
// becomes of the others, and the status is the worst.
Status host_sweep(const RunOptions *options, const Runner *runner) {
    const Status status = host_check_unison(options);
    if (status)
        return status;
    if (!options->sweeps.count)
        return runner->run(runner->context, options);
    warn_of_repeats(options->sweeps);
    Visit visit = {runner, true, STATUS_DONE};
    visit_from(&visit, options, 0);
    visit.only_checks = false;
    if (!visit.worst)
        visit_from(&visit, options, 0);
    return visit.worst;
}
