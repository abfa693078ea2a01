#include "runtime/io/format.h"

#include <stdio.h>
#include <string.h>

static const FileFormat *const data_formats[] = {&file_format_netcdf, &file_format_csv, &file_format_npy,
                                                 &file_format_pvd,    &file_format_obj, NULL};

const FileFormat *file_format_of(const char *name, const FileFormat *const *pictures, Error *error) {
    const FileFormat *const *const lists[] = {data_formats, pictures};
    const char *ending = strrchr(name, '.');
    char known[128] = "";
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const FileFormat *const *format = lists[i]; format && *format; format++) {
            if (ending && strcmp(ending, (*format)->ending) == 0)
                return *format;
            const size_t length = strlen(known);
            snprintf(known + length, sizeof known - length, " %s", (*format)->ending);
        }
    fail(error, STATUS_BAD_INPUT, "its name must end in one of%s", known);
    return NULL;
}
