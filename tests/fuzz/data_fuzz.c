// The files that a model names, for `load`, `grid like`, `lookup` and `mesh`. A specimen is a byte that says
// which use it has, some bytes for what the model asks, and the file.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "runtime/io/input/placing.h"
#include "runtime/io/input/reader.h"
#include "runtime/io/input/regrid.h"
#include "runtime/io/mesh/mesh_reader.h"
#include "tests/fuzz/support.h"

enum { MOST_CELLS = 6 };

static Specimen file;

static bool starts_with(const char *signature) {
    return file.size >= strlen(signature) && memcmp(file.bytes, signature, strlen(signature)) == 0;
}

// ---- In place of content.c: the sanitizer can see a read beyond a block, but not beyond a mapping ----

static void mend_png_checksums(unsigned char *bytes, size_t size) {
    enum { SIGNATURE = 8, WORD = 4 };
    for (size_t at = SIGNATURE, length = 0; at + WORD <= size; at += length + 3 * WORD) {
        length = 0;
        for (int i = 0; i < WORD; i++)
            length = 256 * length + bytes[at + i];
        if (at + length + 3 * WORD > size)
            return;
        const uLong crc = crc32_z(0, bytes + at + WORD, WORD + length);
        for (unsigned i = 0; i < WORD; i++)
            bytes[at + length + 3 * WORD - 1 - i] = (unsigned char)(crc >> 8 * i);
    }
}

bool content_map(Content *content, const char *path, Error *error) {
    if (file.size == 0)
        return fail(error, STATUS_RUN_FAILED, "it is empty");
    if (starts_with("CDF"))
        put_file(path, file.bytes, file.size);
    unsigned char *bytes = malloc(file.size);
    REQUIRE(bytes);
    memcpy(bytes, file.bytes, file.size);
    if (starts_with("\x89PNG"))
        mend_png_checksums(bytes, file.size);
    *content = (Content){bytes, file.size};
    return true;
}

void content_unmap(Content content) {
    free((void *)content.bytes);
}

// ---- Fields and tables ----

static void check_raster(const Raster *raster) {
    REQUIRE(raster->rank >= 1 && raster->rank <= COURANT_MAX_AXES);
    for (const RasterAxis *axis = raster->axes; axis < raster->axes + raster->rank; axis++)
        for (int64_t i = 0; axis->coordinates && i < axis->count; i++)
            REQUIRE(isfinite(axis->coordinates[i]) &&
                    (i == 0 || axis->coordinates[i] > axis->coordinates[i - 1]));
    for (int64_t n = 0; n < box_points(&raster->part); n++)
        REQUIRE(isfinite(raster->values[n]) || (isnan(raster->values[n]) && *raster->first_gap));
}

static Stretch range_of(const Raster *raster) {
    Stretch range = {INFINITY, -INFINITY};
    for (int64_t n = 0; n < raster_size(raster); n++)
        range = (Stretch){fmin(range.low, raster->values[n]), fmax(range.high, raster->values[n])};
    return range;
}

// Means and interpolations make no new extremes, and no gaps.
static void put_on_grid(Raster *raster, const Wanted *wanted, int layout) {
    static const Stretch spans[] = {{0, 1}, {0, 4}, {-180, 180}, {-3, 0}};
    const Stretch span = spans[layout % 4], before = range_of(raster);
    double faces[COURANT_MAX_AXES][MOST_CELLS + 1], centres[COURANT_MAX_AXES][MOST_CELLS];
    Frame grid = {.axis_count = wanted->rank};
    for (int axis = 0; axis < wanted->rank; axis++) {
        const int64_t cells = wanted->cells[axis];
        for (int i = 0; i <= cells; i++)
            faces[axis][i] = span.low + (span.high - span.low) * i / (double)cells;
        for (int i = 0; i < cells; i++)
            centres[axis][i] = (faces[axis][i] + faces[axis][i + 1]) / 2;
        grid.axes[axis] =
            (FrameAxis){wanted->axis_names[axis], cells, centres[axis], faces[axis], layout / 4 % 2};
    }
    const CourantStagger stagger = (CourantStagger)(layout / 8) % (1U << (unsigned)wanted->rank);
    Error error = {0};
    const bool fits = place_raster(raster, &grid, &error) && regrid(raster, &grid, stagger, &error);
    tally("resampling", fits);
    const double slack = 1e-9 * fmax(fabs(before.low), fabs(before.high)) + 1e-300;
    for (int64_t n = 0; fits && n < raster_size(raster); n++) {
        const double value = raster->values[n];
        REQUIRE(isnan(value) ? *raster->first_gap != '\0'
                             : value >= before.low - slack && value <= before.high + slack);
    }
}

static const char *format_of_field(void) {
    static const char *const formats[][2] = {
        {"\x89PNG", "PNG"}, {"\xff\xd8\xff", "JPEG"}, {"\x93NUMPY", "npy"}, {"CDF", "NetCDF"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (starts_with(formats[i][0]))
            return formats[i][1];
    return "CSV field";
}

static Wanted take_wanted(void) {
    static const char *const names[] = {NULL, "u", "t", "g/u"};
    static const char *const axis_names[][COURANT_MAX_AXES] = {{"x", "y", "z"}, {"lon", "lat", "depth"}};
    static const CourantBox no_values, some_values = {.low = {1, 0, 0}, .high = {3, 2, 1}};
    static const CourantBox *const parts[] = {NULL, NULL, &no_values, &some_values};
    Wanted wanted = {.path = "data"};
    wanted.rank = take_choice(&file, COURANT_MAX_AXES + 1);
    const int cells = take_choice(&file, MOST_CELLS * MOST_CELLS), options = take_choice(&file, 256);
    for (int axis = 0; axis < wanted.rank; axis++) {
        wanted.axis_names[axis] = axis_names[options % 2][axis];
        wanted.cells[axis] = 1 + (axis ? cells / MOST_CELLS : cells % MOST_CELLS);
    }
    wanted.expects_gaps = options / 2 % 2;
    wanted.part = parts[options / 4 % 4];
    wanted.has_frame = options / 16 % 2;
    wanted.frame = options / 32 - 4;
    wanted.name = TAKE_ONE_OF(&file, names);
    wanted.channel = (CourantChannel)take_choice(&file, COURANT_CHANNEL_ALPHA + 1);
    return wanted;
}

static bool try_raster(bool is_table) {
    Wanted wanted = take_wanted();
    const int layout = take_choice(&file, 64);
    // HDF5 is read by its own library alone, and a damaged file can make that open others.
    if (starts_with("\x89HDF"))
        return false;
    if (is_table)
        wanted =
            (Wanted){.path = "data", .name = wanted.name ? wanted.name : "v", .key = layout ? "t" : NULL};
    Raster raster;
    Error error = {0};
    const bool is_read =
        (is_table ? courant_input_readers.table : courant_input_readers.field)(&wanted, &raster, &error);
    REQUIRE(is_read == (error.status == STATUS_DONE));
    tally(is_table ? "CSV table" : format_of_field(), is_read);
    if (is_read)
        check_raster(&raster);
    if (is_read && !raster.is_partial && raster.rank == wanted.rank)
        put_on_grid(&raster, &wanted, layout);
    raster_free(&raster);
    return is_read;
}

// ---- Meshes ----

static void check_elements(const Mesh *mesh, const Elements *elements, bool *is_used) {
    for (int64_t e = 0; e < elements->count; e++)
        for (int k = 0; k < elements_end_count(elements); k++) {
            const int32_t end = elements->ends[k][e];
            REQUIRE(end >= 0 && end < mesh->vertex_count);
            for (int earlier = 0; earlier < k; earlier++)
                REQUIRE(elements->ends[earlier][e] != end);
            is_used[end] = true;
        }
}

static void check_mesh(const Mesh *mesh) {
    bool *is_used = calloc((size_t)mesh->vertex_count, sizeof *is_used);
    REQUIRE(is_used && mesh->triangles.count + mesh->tets.count > 0);
    check_elements(mesh, &mesh->triangles, is_used);
    check_elements(mesh, &mesh->tets, is_used);
    for (int64_t i = 0; i < mesh->vertex_count; i++)
        REQUIRE(is_used[i] &&
                isfinite(mesh->coordinates[0][i] + mesh->coordinates[1][i] + mesh->coordinates[2][i]));
    check_elements(mesh, &mesh->edges, is_used);
    check_elements(mesh, &mesh->hinges, is_used);
    free(is_used);
}

static bool try_mesh(const char *ending) {
    Mesh mesh;
    MeshNotes notes;
    Error error = {0};
    const bool is_read = mesh_read(&mesh, ending, &notes, &error);
    REQUIRE(is_read == (error.status == STATUS_DONE));
    tally(ending, is_read);
    if (is_read)
        check_mesh(&mesh);
    mesh_free(&mesh);
    return is_read;
}

// ---- The target ----

void fuzz_prepare(void) {
}

bool fuzz_try(Specimen specimen) {
    static const char *const uses[] = {"field", "table", ".obj", ".ply", ".stl", ".off", ".msh"};
    file = specimen;
    const char *use = TAKE_ONE_OF(&file, uses);
    return *use == '.' ? try_mesh(use) : try_raster(strcmp(use, "table") == 0);
}
