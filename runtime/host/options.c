#include <stdlib.h>
#include <string.h>

#include "runtime/host/host.h"

enum { MOST_THREADS = 1024 };

const char host_options_help[] =
    "  --out DIR           write files into DIR, not the current folder\n"
    "  --threads N         use at most N threads (default: one for each core)\n"
    "  --stats             show the steps, the solvers' work and where the time went\n"
    "  --quiet             show no progress and no notes\n";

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
        options->threads = (int)threads;
    else
        fail(error, STATUS_BAD_INPUT, "--threads needs a whole number from 1 to %d, not '%s'", MOST_THREADS,
             value);
}

bool host_take_option(RunOptions *options, int argc, char *const *argv, int *index, Error *error) {
    const bool is_quiet = strcmp(argv[*index], "--quiet") == 0;
    if (is_quiet || strcmp(argv[*index], "--stats") == 0) {
        *(is_quiet ? &options->quiet : &options->stats) = true;
        ++*index;
        return true;
    }
    const char *threads = NULL;
    if (host_take_value("--threads", &threads, argc, argv, index, error)) {
        take_threads(options, threads, error);
        return true;
    }
    return host_take_value("--out", &options->out, argc, argv, index, error);
}
