// Which variable of a NetCDF file is meant, and what its dimensions are.
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "runtime/io/input/netcdf_source.h"

// ---- Dimensions ----

// `words` has a space before and after each.
static bool is_among(const char *word, size_t length, const char *words) {
    char spaced[NC_MAX_NAME + 3];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return strcasestr(words, spaced) != NULL;
}

static AttributeText attribute_of(const NetcdfSource *source, const NetcdfDimension *dimension,
                                  const char *name) {
    return dimension->coordinate < 0 ? (AttributeText){""} : netcdf_text(source, dimension->coordinate, name);
}

static int direction_of(const NetcdfSource *source, const NetcdfDimension *dimension, size_t stem) {
    const AttributeText axis = attribute_of(source, dimension, "axis"),
                        units = attribute_of(source, dimension, "units"),
                        standard = attribute_of(source, dimension, "standard_name");
    if (axis.text[0] >= 'X' && axis.text[0] <= 'Z')
        return axis.text[0] - 'X';
    if (is_among(units.text, strlen(units.text), " degrees_east degree_east degrees_E degree_E "))
        return 0;
    if (is_among(units.text, strlen(units.text), " degrees_north degree_north degrees_N degree_N "))
        return 1;
    if (*attribute_of(source, dimension, "positive").text)
        return 2;
    const int direction = direction_of_name(standard.text, strlen(standard.text));
    return direction >= 0 ? direction : direction_of_name(dimension->name, stem);
}

static int coordinate_of(const NetcdfSource *source, const char *name, int dimension) {
    const NetcdfLibrary *library = source->library;
    int id = -1, rank = 0, own = -1;
    nc_type type = NC_NAT;
    if (library->nc_inq_varid(source->group, name, &id) != NC_NOERR ||
        library->nc_inq_var(source->group, id, NULL, &type, &rank, NULL, NULL) != NC_NOERR || rank != 1)
        return -1;
    library->nc_inq_var(source->group, id, NULL, NULL, NULL, &own, NULL);
    return own == dimension && type != NC_CHAR && type < NC_STRING ? id : -1;
}

static bool describe_dimension(const NetcdfSource *source, int id, NetcdfDimension *dimension) {
    static const char suffix[] = "_face";
    int unlimited = -1;
    if (!netcdf_check(source,
                      source->library->nc_inq_dim(source->group, id, dimension->name, &dimension->length)) ||
        !netcdf_check(source, source->library->nc_inq_unlimdim(source->group, &unlimited)))
        return false;
    const size_t length = strlen(dimension->name),
                 stem = length > strlen(suffix) ? length - strlen(suffix) : length;
    const int coordinate = dimension->coordinate = coordinate_of(source, dimension->name, id);
    dimension->is_on_faces = strcmp(dimension->name + stem, suffix) == 0;
    dimension->direction = direction_of(source, dimension, dimension->is_on_faces ? stem : length);
    dimension->points_down = strcasecmp(attribute_of(source, dimension, "positive").text, "down") == 0 ||
                             strcasecmp(dimension->name, "depth") == 0;
    dimension->is_unlimited = id == unlimited;
    dimension->is_time =
        is_among(dimension->name, length, " t time valid_time ") ||
        (coordinate >= 0 && (strcmp(netcdf_text(source, coordinate, "axis").text, "T") == 0 ||
                             strstr(netcdf_text(source, coordinate, "units").text, " since ")));
    return true;
}

// ---- Variables ----

// One that cannot be a field gets the rank 0.
static bool describe(const NetcdfSource *source, int id, NetcdfVariable *variable) {
    const NetcdfLibrary *library = source->library;
    int dimensions[MOST_NETCDF_DIMENSIONS];
    variable->id = id;
    if (!netcdf_check(source, library->nc_inq_var(source->group, id, variable->name, &variable->type,
                                                  &variable->rank, NULL, NULL)))
        return false;
    if (variable->rank > MOST_NETCDF_DIMENSIONS || variable->type == NC_CHAR || variable->type >= NC_STRING)
        variable->rank = 0;
    bool ok = variable->rank == 0 || netcdf_check(source, library->nc_inq_var(source->group, id, NULL, NULL,
                                                                              NULL, dimensions, NULL));
    for (int i = 0; ok && i < variable->rank; i++)
        ok = describe_dimension(source, dimensions[i], &variable->dimensions[i]);
    return ok;
}

// Whether it only says where another variable's points or cells are.
static bool is_auxiliary(const NetcdfSource *source, const NetcdfVariable *variable, int count) {
    for (int id = 0; id < count; id++) {
        char others[2 * sizeof(AttributeText) + 3];
        snprintf(others, sizeof others, " %s %s ", netcdf_text(source, id, "bounds").text,
                 netcdf_text(source, id, "coordinates").text);
        if (is_among(variable->name, strlen(variable->name), others))
            return true;
    }
    return variable->rank == 1 && variable->dimensions[0].coordinate == variable->id;
}

static int space_rank(const NetcdfVariable *variable) {
    int rank = 0;
    for (int i = 0; i < variable->rank; i++)
        rank += !variable->dimensions[i].is_time && variable->dimensions[i].length > 1;
    return rank;
}

// Of those with the most dimensions, one on cells tells a grid's shape best.
static int merit_of(const NetcdfVariable *variable) {
    int merit = (MOST_NETCDF_DIMENSIONS + 1) * space_rank(variable);
    for (int i = 0; i < variable->rank; i++)
        merit -= variable->dimensions[i].is_on_faces;
    return merit;
}

typedef struct Survey {
    char names[400];
    int best, best_merit, rival_count;
} Survey;

static bool has_same_dimensions(const NetcdfVariable *a, const NetcdfVariable *b) {
    for (int i = 1; i <= a->rank && i <= b->rank; i++) {
        const NetcdfDimension *own = &a->dimensions[a->rank - i], *other = &b->dimensions[b->rank - i];
        if (own->length != other->length && !own->is_on_faces && !other->is_on_faces)
            return false;
    }
    return true;
}

// Leaves the best in `chosen`. For a grid's shape, only a field of another shape is a rival.
static bool survey_fields(const NetcdfSource *source, const Wanted *wanted, Survey *survey,
                          NetcdfVariable *chosen) {
    int count = 0;
    if (!netcdf_check(source, source->library->nc_inq_nvars(source->group, &count)))
        return false;
    for (int id = 0; id < count; id++) {
        NetcdfVariable variable;
        if (!describe(source, id, &variable))
            return false;
        if (space_rank(&variable) == 0 || is_auxiliary(source, &variable, count))
            continue;
        const size_t length = strlen(survey->names);
        snprintf(survey->names + length, sizeof survey->names - length, "%s'%.60s'", length ? ", " : "",
                 variable.name);
        const int merit = wanted->rank ? 1 + (space_rank(&variable) == wanted->rank) : merit_of(&variable);
        if (merit > survey->best_merit) {
            *chosen = variable;
            survey->best_merit = merit;
            survey->rival_count = 0;
        } else if (merit == survey->best_merit) {
            survey->rival_count += wanted->rank || !has_same_dimensions(chosen, &variable);
        }
    }
    return true;
}

// A name may start with a group's, as in "ocean/depth". Gives -1 if there is none such.
static int find_named(NetcdfSource *source, const char *name) {
    const char *slash = strrchr(name, '/');
    char group[PATH_MAX];
    snprintf(group, sizeof group, "%.*s", slash ? (int)(slash - name) : 0, name);
    int id = -1;
    if (*group && source->library->nc_inq_grp_full_ncid(source->group, group, &source->group) != NC_NOERR)
        return -1;
    return source->library->nc_inq_varid(source->group, slash ? slash + 1 : name, &id) == NC_NOERR ? id : -1;
}

bool netcdf_choose(NetcdfSource *source, const Wanted *wanted, NetcdfVariable *variable) {
    const int id = wanted->name ? find_named(source, wanted->name) : -1;
    if (id >= 0)
        return describe(source, id, variable) &&
               (variable->rank > 0 || fail(source->error, STATUS_RUN_FAILED,
                                           "its variable '%s' is not an array of numbers", variable->name));
    Survey survey = {.names = ""};
    if (!survey_fields(source, wanted, &survey, variable))
        return false;
    if (!*survey.names)
        return fail(source->error, STATUS_RUN_FAILED,
                    "it has no field; one in a group is named as \"group/name\"");
    if (wanted->name)
        return fail(source->error, STATUS_RUN_FAILED, "it has no variable '%.200s'; its fields are %s",
                    wanted->name, survey.names);
    return survey.rival_count == 0 ||
           fail(source->error, STATUS_RUN_FAILED, "it has several fields, %s; %s", survey.names,
                wanted->rank ? "name one after the file"
                             : "their shapes differ, so write out the grid's axes");
}
