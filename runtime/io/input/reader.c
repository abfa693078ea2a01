#include "runtime/io/input/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct InputFormat {
    const char *signature, *kind;
    bool (*read)(const Wanted *wanted, Content content, Raster *raster, Error *error); // null if none can
    bool has_names, has_channels, has_frames;
} InputFormat;

static const InputFormat formats[] = {
    {"\x89PNG", "a picture", read_png, .has_channels = true},
    {"\xff\xd8\xff", "a picture", read_jpeg, .has_channels = true},
    {"\x93NUMPY", "a NumPy array", read_npy, .has_channels = true, .has_frames = true},
    {"CDF\x01", "a NetCDF file", read_netcdf, .has_names = true, .has_frames = true},
    {"CDF\x02", "a NetCDF file", read_netcdf, .has_names = true, .has_frames = true},
    {"CDF\x05", "a NetCDF file", read_netcdf, .has_names = true, .has_frames = true},
    {"\x89HDF", "a NetCDF file", read_netcdf, .has_names = true, .has_frames = true},
    {"PK\x03\x04", .kind = "a zip archive, as .npz and .xlsx files are"},
    {"\x1f\x8b", .kind = "compressed by gzip"},
    {"GIF8", .kind = "a GIF picture"},
    {"II*", .kind = "a TIFF picture"},
    {"", "a text file", read_csv_field, .has_names = true, .has_frames = true},
};

static const InputFormat *format_of(Content content) {
    const InputFormat *format = formats;
    while (content.size < strlen(format->signature) ||
           memcmp(content.bytes, format->signature, strlen(format->signature)) != 0)
        format++;
    return format;
}

// Placing and regridding take their differences and products.
static bool check_coordinates(const Raster *raster, Error *error) {
    static const double largest = 1e100;
    for (const RasterAxis *axis = raster->axes; axis < raster->axes + raster->rank; axis++)
        for (int64_t i = 0; axis->coordinates && i < axis->count; i++)
            if (fabs(axis->coordinates[i]) > largest)
                return fail(error, STATUS_RUN_FAILED,
                            "it has the coordinate %g, and none may be larger than %g", axis->coordinates[i],
                            largest);
    return true;
}

static bool with_content(const Wanted *wanted, bool (*work)(const Wanted *, Content, Raster *, Error *),
                         Raster *raster, Error *error) {
    *raster = (Raster){0};
    Content content;
    if (!content_map(&content, wanted->path, error))
        return false;
    const bool ok = work(wanted, content, raster, error);
    content_unmap(content);
    return ok;
}

static bool take_field(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    const InputFormat *format = format_of(content);
    if (!format->read)
        return fail(error, STATUS_RUN_FAILED, "it is %s; Courant reads PNG, JPEG, NetCDF, .npy and CSV",
                    format->kind);
    const char *lacking = NULL;
    if (wanted->name && !format->has_names)
        lacking = "named parts";
    else if (wanted->channel != COURANT_CHANNEL_GREY && !format->has_channels)
        lacking = "colours";
    else if (wanted->has_frame && !format->has_frames)
        lacking = "frames";
    if (lacking)
        return fail(error, STATUS_RUN_FAILED, "it is %s, which has no %s", format->kind, lacking);
    return format->read(wanted, content, raster, error) && check_coordinates(raster, error);
}

static bool take_table(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    const InputFormat *format = format_of(content);
    if (format->read != read_csv_field)
        return fail(error, STATUS_RUN_FAILED, "it is %s, and 'lookup' reads CSV", format->kind);
    return read_csv_table(wanted, content, raster, error);
}

static bool read_field(const Wanted *wanted, Raster *raster, Error *error) {
    return with_content(wanted, take_field, raster, error);
}

static bool read_table(const Wanted *wanted, Raster *raster, Error *error) {
    return with_content(wanted, take_table, raster, error);
}

const InputReaders courant_input_readers = {read_field, read_table};

// ---- For the formats ----

bool choose_frame(const Wanted *wanted, int64_t count, int64_t *frame, Error *error) {
    const int64_t given = wanted->has_frame ? wanted->frame : -1;
    *frame = given < 0 ? given + count : given;
    if (count == 0)
        return fail(error, STATUS_RUN_FAILED, "it has no frames");
    return (*frame >= 0 && *frame < count) ||
           fail(error, STATUS_RUN_FAILED, "it has no frame %" PRId64 ": its frames run from 0 to %" PRId64,
                given, count - 1);
}

int direction_of_name(const char *name, size_t length) {
    static const char *const names[COURANT_MAX_AXES] = {
        " x lon long longitude rlon grid_longitude easting projection_x_coordinate ",
        " y lat latitude rlat grid_latitude northing projection_y_coordinate ",
        " z depth height level lev altitude "};
    char spaced[40];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, name);
    for (int direction = 0; direction < COURANT_MAX_AXES; direction++)
        if (strcasestr(names[direction], spaced))
            return direction;
    return -1;
}

int axis_with_direction(const Wanted *wanted, int direction) {
    for (int axis = 0; direction >= 0 && axis < wanted->rank; axis++) {
        const size_t length = strlen(wanted->axis_names[axis]);
        if (length > 1 && direction_of_name(wanted->axis_names[axis], length) == direction)
            return axis;
    }
    return -1;
}

// Grey is the luma of ITU-R BT.601, in a form that leaves a grey pixel's level exact.
double channel_of(const double pixel[4], CourantChannel channel) {
    if (channel != COURANT_CHANNEL_GREY)
        return pixel[channel - COURANT_CHANNEL_RED];
    return pixel[1] + 0.299 * (pixel[0] - pixel[1]) + 0.114 * (pixel[2] - pixel[1]);
}
