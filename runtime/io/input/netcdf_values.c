// The numbers of a NetCDF variable, which may be packed or missing.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runtime/io/input/netcdf_source.h"

enum { MOST_MARKS = 8 };

bool netcdf_check(const NetcdfSource *source, int status) {
    if (status == NC_ENOMEM || status == ENOMEM)
        return fail_for_memory(source->error);
    return status == NC_NOERR || fail(source->error, STATUS_RUN_FAILED,
                                      "it is damaged, or of a kind that this NetCDF library lacks: %s",
                                      source->library->nc_strerror(status));
}

// ---- Attributes ----

AttributeText netcdf_text(const NetcdfSource *source, int id, const char *name) {
    const NetcdfLibrary *library = source->library;
    AttributeText found = {""};
    nc_type type = NC_NAT;
    size_t length = 0;
    char *string = NULL;
    if (library->nc_inq_att(source->group, id, name, &type, &length) != NC_NOERR)
        return found;
    if (type == NC_CHAR && length < sizeof found.text)
        library->nc_get_att(source->group, id, name, found.text);
    if (type == NC_STRING && length == 1 &&
        library->nc_get_att(source->group, id, name, (void *)&string) == NC_NOERR) {
        snprintf(found.text, sizeof found.text, "%s", string ? string : "");
        library->nc_free_string(1, &string);
    }
    return found;
}

// Gives how many there are; none if they are too many.
static size_t get_numbers(const NetcdfSource *source, int id, const char *name, double *numbers,
                          size_t most) {
    size_t count = 0;
    const bool has_them = source->library->nc_inq_att(source->group, id, name, NULL, &count) == NC_NOERR &&
                          count <= most &&
                          source->library->nc_get_att_double(source->group, id, name, numbers) == NC_NOERR;
    return has_them ? count : 0;
}

// ---- Packing ----

typedef struct Packing {
    double scale, offset;
    double period;   // of a signed type that stands for an unsigned one; or 0
    double valid[2]; // as stored, like the marks
    double marks[1 + MOST_MARKS];
    size_t mark_count;
} Packing;

// What the library leaves where nothing was written. Whole numbers of up to 16 bits may well mean theirs.
static double usual_fill(nc_type type) {
    switch (type) {
    case NC_INT: return NC_FILL_INT;
    case NC_INT64: return (double)NC_FILL_INT64;
    case NC_FLOAT: return NC_FILL_FLOAT;
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return NAN;
    }
}

static double without_sign(const Packing *packing, double stored) {
    return stored < 0 && isfinite(stored) ? stored + packing->period : stored;
}

static Packing packing_of(const NetcdfSource *source, int id, nc_type type) {
    Packing packing = {.scale = 1, .valid = {-INFINITY, INFINITY}, .marks = {usual_fill(type)}};
    if ((type == NC_BYTE || type == NC_SHORT || type == NC_INT) &&
        strcasecmp(netcdf_text(source, id, "_Unsigned").text, "true") == 0)
        packing.period = ldexp(1, type == NC_INT ? 32 : 8 * (1 + (type == NC_SHORT)));
    get_numbers(source, id, "scale_factor", &packing.scale, 1);
    get_numbers(source, id, "add_offset", &packing.offset, 1);
    get_numbers(source, id, "_FillValue", packing.marks, 1);
    packing.mark_count = 1 + get_numbers(source, id, "missing_value", packing.marks + 1, MOST_MARKS);
    for (size_t i = 0; type == NC_FLOAT && i < packing.mark_count; i++)
        packing.marks[i] = (float)packing.marks[i];
    static const char *const limits[] = {"valid_range", "valid_min", "valid_max"};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        nc_type own = NC_NAT; // a limit of another type is in unpacked units, against the conventions
        if (source->library->nc_inq_att(source->group, id, limits[i], &own, NULL) == NC_NOERR && own == type)
            get_numbers(source, id, limits[i], packing.valid + i / 2, i ? 1 : 2);
    }
    return packing;
}

static double unpack(const Packing *packing, double stored) {
    for (size_t i = 0; i < packing->mark_count; i++)
        if (stored == packing->marks[i])
            return NAN;
    stored = without_sign(packing, stored);
    const double value = stored * packing->scale + packing->offset;
    const bool is_valid = stored >= without_sign(packing, packing->valid[0]) &&
                          stored <= without_sign(packing, packing->valid[1]);
    return is_valid && isfinite(value) ? value : NAN;
}

bool netcdf_get(const NetcdfSource *source, int id, const size_t *start, const size_t *count,
                double *values) {
    nc_type type = NC_NAT;
    int rank = 0;
    if (!netcdf_check(source,
                      source->library->nc_inq_var(source->group, id, NULL, &type, &rank, NULL, NULL)) ||
        !netcdf_check(source, source->library->nc_get_vara_double(source->group, id, start, count, values)))
        return false;
    const Packing packing = packing_of(source, id, type);
    size_t total = 1;
    for (int i = 0; i < rank; i++)
        total *= count[i];
    for (size_t n = 0; n < total; n++)
        values[n] = unpack(&packing, values[n]);
    return true;
}
