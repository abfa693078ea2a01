#include "runtime/io/format.h"

#include <stdio.h>
#include <string.h>

static const FileFormat *const formats[] = {
    &file_format_netcdf,
    &file_format_csv,
    &file_format_png,
    &file_format_gif,
};

enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

const FileFormat *file_format_of(const char *name, Error *error) {
    const char *ending = strrchr(name, '.');
    for (int i = 0; ending && i < FORMAT_COUNT; i++)
        if (strcmp(ending, formats[i]->ending) == 0)
            return formats[i];

    char known[128] = "";
    for (int i = 0; i < FORMAT_COUNT; i++) {
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, " %s", formats[i]->ending);
    }
    fail(error, STATUS_BAD_INPUT, "its name must end in one of%s", known);
    return NULL;
}
