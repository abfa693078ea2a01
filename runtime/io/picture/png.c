// PNG: the latest frame. Curves against time are drawn once, when the file is closed.
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "runtime/io/disk.h"
#include "runtime/io/format.h"
#include "runtime/io/picture/lettering.h"
#include "runtime/io/picture/picture.h"

typedef struct Still {
    const char *path;
    Picture *picture;
    bool is_owed; // it has a history that the file does not show yet
} Still;

static bool save(const char *path, const Canvas *canvas, Error *error) {
    // FAST leaves out the row filters, which only hinder when a picture has as few colours as these.
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)canvas->width,
        .height = (png_uint_32)canvas->height,
        .format = PNG_FORMAT_RGB,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *encoded = malloc(size);
    if (!encoded)
        return disk_fail(error, ENOMEM);
    // This interface of libpng neither prints nor jumps: it leaves its complaint in `image`.
    const bool ok = png_image_write_to_memory(&image, encoded, &size, false, canvas->pixels, 0, NULL)
                        ? disk_replace(path, encoded, size, error)
                        : fail(error, STATUS_RUN_FAILED, "libpng failed: %s", image.message);
    free(encoded);
    return ok;
}

static void *create_png(const char *path, const Frame *frame, Error *error) {
    Picture *picture = picture_create(frame, PICTURE_STILL, error);
    if (!picture)
        return NULL;
    Still *still = malloc(sizeof *still);
    if (!still) {
        picture_free(picture);
        disk_fail(error, ENOMEM);
        return NULL;
    }
    *still = (Still){.path = path, .picture = picture};
    return still;
}

static bool write_png(void *writer, const Frame *frame, Error *error) {
    Still *still = writer;
    if (picture_is_history(still->picture)) {
        const bool recorded = picture_record(still->picture, frame, error);
        still->is_owed |= recorded;
        return recorded;
    }
    Canvas canvas = {0};
    const bool ok = picture_draw(still->picture, frame, &canvas, error) && save(still->path, &canvas, error);
    canvas_free(&canvas);
    return ok;
}

static void keep_png(void *writer, Archive *archive) {
    picture_keep(((Still *)writer)->picture, archive);
}

static bool rewind_png(void *writer, off_t size, Error *error) {
    (void)size, (void)error;
    Still *still = writer;
    still->is_owed = picture_is_history(still->picture);
    return true;
}

static bool close_png(void *writer, Error *error) {
    Still *still = writer;
    Canvas canvas = {0};
    const bool ok = !still->is_owed || (picture_draw_history(still->picture, &canvas, error) &&
                                        save(still->path, &canvas, error));
    canvas_free(&canvas);
    picture_free(still->picture);
    free(still);
    return ok;
}

const FileFormat file_format_png = {
    .ending = ".png",
    .check_text = lettering_check,
    .create = create_png,
    .write = write_png,
    .keep = keep_png,
    .rewind = rewind_png,
    .close = close_png,
};
