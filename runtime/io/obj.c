// Wavefront OBJ: the surface of the latest frame.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/io/bytes.h"
#include "runtime/io/decimal.h"
#include "runtime/io/disk.h"
#include "runtime/io/format.h"
#include "runtime/io/surface.h"

typedef struct Obj {
    const char *path;
} Obj;

static void add_triple(Bytes *text, const char *keyword, Triple triple, bool as_float) {
    bytes_add_text(text, keyword);
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        char number[1 + DECIMAL_SIZE] = " ";
        bytes_add(text, number, 1 + decimal_spell_shortest(triple.at[axis], as_float, number + 1));
    }
    bytes_add_text(text, "\n");
}

// Each corner names a vertex and its normal, counted from 1.
static void add_face(Bytes *text, SurfaceTriangle triangle) {
    bytes_add_text(text, "f");
    for (int i = 0; i < 3; i++) {
        char number[DECIMAL_SIZE];
        const size_t length = (size_t)snprintf(number, sizeof number, "%" PRId64, triangle.corners[i] + 1);
        bytes_add_text(text, " ");
        bytes_add(text, number, length);
        bytes_add_text(text, "//");
        bytes_add(text, number, length);
    }
    bytes_add_text(text, "\n");
}

static bool save(const char *path, const Frame *frame, const Surface *surface, Error *error) {
    Bytes text = {0};
    char time[DECIMAL_SIZE];
    decimal_spell_shortest(frame->time, false, time);
    bytes_add_text(&text, "# Courant, t = ");
    bytes_add_text(&text, time);
    bytes_add_text(&text, "\n");
    for (int64_t i = 0; i < surface->vertex_count; i++)
        add_triple(&text, "v", surface->vertices[i].position, frame->single_precision);
    for (int64_t i = 0; i < surface->vertex_count; i++)
        add_triple(&text, "vn", surface->vertices[i].normal, true);
    for (int64_t i = 0; i < surface->triangle_count; i++)
        add_face(&text, surface->triangles[i]);
    const bool ok =
        text.out_of_memory ? disk_fail(error, ENOMEM) : disk_replace(path, text.data, text.size, error);
    bytes_free(&text);
    return ok;
}

// ---- The format ----

static void *create_obj(const char *path, const Frame *frame, Error *error) {
    if (frame->item_count != 1) {
        fail(error, STATUS_BAD_INPUT, "it holds the surface of one field");
        return NULL;
    }
    Obj *obj = malloc(sizeof *obj);
    if (!obj) {
        disk_fail(error, ENOMEM);
        return NULL;
    }
    obj->path = path;
    return obj;
}

static bool write_obj(void *writer, const Frame *frame, Error *error) {
    const Obj *obj = writer;
    Surface surface;
    const bool ok =
        surface_build(&surface, frame, &frame->items[0], error) && save(obj->path, frame, &surface, error);
    surface_free(&surface);
    return ok;
}

static bool close_obj(void *writer, Error *error) {
    (void)error;
    free(writer);
    return true;
}

const FileFormat file_format_obj = {
    .ending = ".obj",
    .create = create_obj,
    .write = write_obj,
    .close = close_obj,
};
