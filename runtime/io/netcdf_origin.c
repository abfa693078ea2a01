#include "runtime/io/netcdf_origin.h"

#include <stdio.h>
#include <string.h>

static const char prefix[] = "param_";

// Those written here, and those that tell a reader how to understand the file.
static const char *const taken_names[] = {"Conventions",        "source",  "model",       "model_imports",
                                          "model_file",         "options", "coordinates", "featureType",
                                          "external_variables", NULL};
// CF wants text in these.
static const char *const text_names[] = {"title", "history", "institution", "comment", "references", NULL};

static bool is_among(const char *name, const char *const names[]) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

// `param_model` must make way for `model` in its turn. NetCDF keeps a leading underscore for itself.
static bool needs_prefix(const FrameParam *param) {
    const char *name = param->name;
    while (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    const bool may_describe = param->text && name == param->name;
    return *name == '_' || is_among(name, taken_names) || (is_among(name, text_names) && !may_describe);
}

// One whose name NetCDF cannot hold is still in the model's text.
static int put_param(const NetcdfLibrary *library, int file, const FrameParam *param) {
    char name[NC_MAX_NAME + 1];
    if (snprintf(name, sizeof name, "%s%s", needs_prefix(param) ? prefix : "", param->name) > NC_MAX_NAME)
        return NC_NOERR;
    const int status =
        param->text
            ? library->nc_put_att(file, NC_GLOBAL, name, NC_CHAR, strlen(param->text), param->text)
            : library->nc_put_att(file, NC_GLOBAL, name, NC_DOUBLE, (size_t)param->count, param->numbers);
    return status == NC_EBADNAME || status == NC_EMAXNAME ? NC_NOERR : status;
}

int netcdf_put_origin(const NetcdfLibrary *library, int file, const Origin *origin) {
    origin = origin ? origin : &(const Origin){0};
    const struct {
        const char *name, *text;
    } texts[] = {{"Conventions", "CF-1.8"},    {"source", "Courant"},
                 {"model_file", origin->path}, {"options", origin->overrides},
                 {"model", origin->text},      {"model_imports", origin->imported_text}};
    int status = NC_NOERR;
    for (size_t i = 0; i < sizeof texts / sizeof *texts && status == NC_NOERR; i++)
        if (texts[i].text && *texts[i].text)
            status = library->nc_put_att(file, NC_GLOBAL, texts[i].name, NC_CHAR, strlen(texts[i].text),
                                         texts[i].text);
    for (int i = 0; i < origin->param_count && status == NC_NOERR; i++)
        status = put_param(library, file, &origin->params[i]);
    return status;
}
