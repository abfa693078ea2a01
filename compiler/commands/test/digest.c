#include "compiler/commands/test/digest.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/test/classic_netcdf.h"

// ---- Numbers ----

// In [0, 1), with no pattern that a flip, a shift or a transposition could preserve.
static double weight_of(uint64_t index) {
    const uint64_t odd_golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t bits = (index + 1) * odd_golden_ratio;
    bits = (bits ^ bits >> 32U) * odd_golden_ratio;
    return ldexp((double)(bits >> 11U), -53);
}

static const char *describe_statistics(Arena *arena, const double *values, size_t count) {
    double least = INFINITY, most = -INFINITY, sum = 0, weighted_sum = 0;
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            missing++;
            continue;
        }
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
        sum += values[i];
        weighted_sum += weight_of(i) * values[i];
    }
    if (missing == count)
        return "    all missing";
    const double present = (double)(count - missing);
    return arena_format(arena, "    min %.9g, max %.9g, mean %.9g, weighted %.9g%s", least, most,
                        sum / present, weighted_sum / present,
                        missing ? arena_format(arena, ", missing %zu", missing) : "");
}

// The ends, and places between that keep clear of the lines of symmetry.
static const char *describe_samples(Arena *arena, const double *values, size_t count) {
    static const double places[] = {0, 0.19, 0.43, 0.71, 0.89, 1};
    const char *line = "    samples";
    size_t previous = SIZE_MAX;
    for (int i = 0; i < COUNT_OF(places); i++) {
        const size_t index = (size_t)lround(places[i] * (double)(count - 1));
        // A NaN's sign depends on the CPU.
        if (index != previous)
            line = arena_format(arena, "%s %.9g", line, isnan(values[index]) ? NAN : values[index]);
        previous = index;
    }
    return line;
}

void digest_values(Arena *arena, const char *title, const double *values, size_t count, Strings *digest) {
    PUSH(arena, *digest, arena_format(arena, "  %s", title));
    if (count > 1)
        PUSH(arena, *digest, describe_statistics(arena, values, count));
    if (count > 0)
        PUSH(arena, *digest, describe_samples(arena, values, count));
}

// ---- Formats ----

static const char *title_of(Arena *arena, const Variable *variable) {
    const char *shape = "";
    EACH (dimension, variable->dimensions)
        shape =
            arena_format(arena, "%s%s%s = %zu", shape, *shape ? ", " : "", dimension->name, dimension->size);
    return arena_format(arena, "%s(%s)", variable->name, shape);
}

static bool digest_netcdf(Arena *arena, FileData contents, Strings *digest) {
    Variables variables = {0};
    if (!classic_netcdf_read(arena, contents, &variables))
        return false;
    EACH (variable, variables)
        digest_values(arena, title_of(arena, variable), variable->values,
                      variable->values ? variable->count : 0, digest);
    return true;
}

// A name in quotes may hold commas.
static Strings csv_names(Arena *arena, const char *header) {
    Strings names = {0};
    bool is_quoted = false;
    for (const char *start = header, *end = header;; end++) {
        is_quoted ^= *end == '"';
        if (*end && (*end != ',' || is_quoted))
            continue;
        PUSH(arena, names, arena_text(arena, start, (size_t)(end - start)));
        if (!*end)
            return names;
        start = end + 1;
    }
}

// Reads the next field of a row, which ends in `terminator`. An empty one is a missing value.
static bool take_csv_number(const char **row, char terminator, double *value) {
    char *end = NULL;
    const double number = strtod(*row, &end);
    *value = end == *row ? NAN : number;
    *row = *end ? end + 1 : end;
    return *end == terminator;
}

static bool digest_csv(Arena *arena, FileData contents, Strings *digest) {
    const Strings lines = text_split(arena, contents.data, '\n');
    if (lines.count == 0)
        return false;
    const Strings names = csv_names(arena, lines.items[0]);
    const char **rows = lines.items + 1;
    const size_t row_count = (size_t)lines.count - 1;
    double *values = NEW_ARRAY(arena, double, row_count);
    for (int column = 0; column < names.count; column++) {
        for (size_t row = 0; row < row_count; row++)
            if (!take_csv_number(&rows[row], column + 1 < names.count ? ',' : '\0', &values[row]))
                return false;
        const char *title = arena_format(arena, "%s(rows = %zu)", names.items[column], row_count);
        digest_values(arena, title, values, row_count, digest);
    }
    return true;
}

// Only as Courant writes them: version 1, with this machine's floats or doubles in C's order.
static bool digest_npy(Arena *arena, FileData contents, Strings *digest) {
    enum { HEADER_LENGTH = 8, HEADER_START = 10 };
    if (contents.size < HEADER_START || !text_after(contents.data, "\x93NUMPY\1"))
        return false;
    const unsigned char *bytes = (const unsigned char *)contents.data;
    const size_t start = HEADER_START + bytes[HEADER_LENGTH] + 256U * bytes[HEADER_LENGTH + 1];
    const char *header = contents.data + HEADER_START, *shape = strchr(header, '(');
    if (start > contents.size || !shape)
        return false;
    const size_t width = strstr(header, "f4'") ? sizeof(float) : sizeof(double);
    const char *sizes = "";
    size_t size = width;
    for (char *end = NULL; shape[1] != ')'; shape = end + strspn(end, ", ") - 1) {
        const size_t length = strtoull(shape + 1, &end, 10);
        if (end == shape + 1 || __builtin_mul_overflow(size, length, &size))
            return false;
        sizes = arena_format(arena, "%s%s%zu", sizes, *sizes ? ", " : "", length);
    }
    if (size != contents.size - start)
        return false;
    double *values = NEW_ARRAY(arena, double, size / width);
    for (size_t i = 0; i < size / width; i++) {
        float single = 0;
        memcpy(width == sizeof single ? (void *)&single : &values[i], bytes + start + i * width, width);
        values[i] = width == sizeof single ? single : values[i];
    }
    digest_values(arena, arena_format(arena, "array(%s)", sizes), values, size / width, digest);
    return true;
}

typedef struct ObjVertex {
    double at[3];
} ObjVertex;

typedef LIST(ObjVertex) ObjVertices;

// Sums over triangles, which unlike their count hardly change when rounding moves a point across the level.
typedef struct ObjSums {
    double area, volume; // the second is signed, so it shows which way the triangles face
    ObjVertex moment;
} ObjSums;

static bool take_obj_vertex(Arena *arena, const char *text, ObjVertices *vertices) {
    ObjVertex vertex = {0};
    for (int axis = 0; axis < 3; axis++)
        if (!take_csv_number(&text, axis < 2 ? ' ' : '\0', &vertex.at[axis]))
            return false;
    PUSH(arena, *vertices, vertex);
    return true;
}

static bool take_obj_face(const char *text, ObjVertices vertices, ObjSums *sums) {
    const double *corners[3];
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        if (number < 1 || number > vertices.count)
            return false;
        corners[i] = vertices.items[number - 1].at;
        text = end + strcspn(end, " ");
    }
    const double *a = corners[0], *b = corners[1], *c = corners[2];
    double area = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const double shadow = ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])) / 2;
        area = hypot(area, shadow);
        sums->volume += a[axis] * shadow / 3;
    }
    sums->area += area;
    for (int axis = 0; axis < 3; axis++)
        sums->moment.at[axis] += area * (a[axis] + b[axis] + c[axis]) / 3;
    return true;
}

static bool digest_obj(Arena *arena, FileData contents, Strings *digest) {
    const Strings lines = text_split(arena, contents.data, '\n');
    ObjVertices vertices = {0};
    ObjSums sums = {0};
    EACH (line, lines) {
        const char *vertex = text_after(*line, "v "), *face = text_after(*line, "f ");
        if ((vertex && !take_obj_vertex(arena, vertex, &vertices)) ||
            (face && !take_obj_face(face, vertices, &sums)))
            return false;
    }
    if (sums.area == 0 && vertices.count > 0) { // lines or dots, of which only the points can tell
        double *values = arena_copy(arena, vertices.items, (size_t)vertices.count * sizeof *vertices.items);
        digest_values(arena, "coordinates", values, 3 * (size_t)vertices.count, digest);
        return true;
    }
    const double *moment = sums.moment.at, area = sums.area > 0 ? sums.area : 1;
    PUSH(arena, *digest,
         arena_format(arena, "  area %.9g, volume %.9g, centre %.9g %.9g %.9g", sums.area, sums.volume,
                      moment[0] / area, moment[1] / area, moment[2] / area));
    return lines.count > 0;
}

// A picture's pixels are left out: rounding moves some of them to the next colour.
static void add_picture_size(Arena *arena, unsigned width, unsigned height, Strings *digest) {
    PUSH(arena, *digest, arena_format(arena, "  %u by %u pixels", width, height));
}

static unsigned big_endian_32(const unsigned char *bytes) {
    return ((bytes[0] * 256U + bytes[1]) * 256U + bytes[2]) * 256U + bytes[3];
}

static bool digest_png(Arena *arena, FileData contents, Strings *digest) {
    enum { WIDTH = 16, HEIGHT = 20, HEADER_SIZE = 24, END_CHUNK_TAIL = 8 };
    if (contents.size < HEADER_SIZE || !text_after(contents.data, "\x89PNG") ||
        !text_after(contents.data + contents.size - END_CHUNK_TAIL, "IEND"))
        return false;
    const unsigned char *bytes = (const unsigned char *)contents.data;
    add_picture_size(arena, big_endian_32(bytes + WIDTH), big_endian_32(bytes + HEIGHT), digest);
    return true;
}

static bool digest_gif(Arena *arena, FileData contents, Strings *digest) {
    enum { WIDTH = 6, HEIGHT = 8, HEADER_SIZE = 13, TRAILER = ';' };
    if (contents.size < HEADER_SIZE || !text_after(contents.data, "GIF8") ||
        contents.data[contents.size - 1] != TRAILER)
        return false;
    const unsigned char *bytes = (const unsigned char *)contents.data;
    add_picture_size(arena, bytes[WIDTH] + 256U * bytes[WIDTH + 1], bytes[HEIGHT] + 256U * bytes[HEIGHT + 1],
                     digest);
    return true;
}

static const struct {
    const char *ending;
    bool (*digest)(Arena *arena, FileData contents, Strings *digest);
} formats[] = {{".nc", digest_netcdf}, {".csv", digest_csv}, {".npy", digest_npy},
               {".obj", digest_obj},   {".png", digest_png}, {".gif", digest_gif}};

bool digest_file(Arena *arena, const char *name, FileData contents, Strings *digest) {
    PUSH(arena, *digest, arena_format(arena, "saves %s", name));
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (text_ends_with(name, formats[i].ending))
            return formats[i].digest(arena, contents, digest);
    return contents.size > 0;
}

// ---- A run ----

Strings digest_run(Arena *arena, const char *printed, const char *folder, Strings *faults) {
    Strings digest = {0}, paths = {0};
    const Strings lines = text_split(arena, printed, '\n');
    EACH (line, lines)
        PUSH(arena, digest, arena_format(arena, "prints %s", *line));
    if (!path_find_files(arena, folder, &paths))
        PUSH(arena, *faults, "cannot list the files that it saved");
    EACH (path, paths) {
        const char *name = *path + strlen(folder) + 1;
        const FileData contents = path_read(arena, *path);
        if (!contents.data || !digest_file(arena, name, contents, &digest))
            PUSH(arena, *faults, arena_format(arena, "saves %s, which cannot be read back", name));
    }
    return digest;
}
