// JPEG, turned upright as its Exif tag says.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "runtime/io/input/reader.h"

typedef struct Complaints {
    struct jpeg_error_mgr manager; // first, since libjpeg knows only this
    jmp_buf escape;
    Error *error;
} Complaints;

static void give_up(j_common_ptr jpeg) {
    Complaints *complaints = (Complaints *)jpeg->err;
    char reason[JMSG_LENGTH_MAX];
    complaints->manager.format_message(jpeg, reason);
    fail(complaints->error, STATUS_RUN_FAILED, "it is a damaged or unusual JPEG: %s", reason);
    longjmp(complaints->escape, 1);
}

// After a warning libjpeg goes on with grey in place of what it could not read, unless that was only padding.
static void hear_message(j_common_ptr jpeg, int level) {
    if (level < 0 && jpeg->err->msg_code != JWRN_EXTRANEOUS_DATA && jpeg->err->msg_code != JWRN_JFIF_MAJOR)
        give_up(jpeg);
}

// ---- Orientation ----

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    ORIENTATION_TAG = 0x112,
    ENTRY_BYTES = 12,
    UPRIGHT = 1,
    LAST_ORIENTATION = 8
};

// A number of the TIFF structure that holds the tags; 0 beyond its end.
static size_t tiff_number(Content tiff, size_t offset, size_t size) {
    size_t number = 0;
    for (size_t i = 0; i < size && offset + size <= tiff.size; i++)
        number = 256 * number + tiff.bytes[offset + (tiff.bytes[0] == 'M' ? i : size - 1 - i)];
    return number;
}

static int orientation_in(Content tiff) {
    const size_t directory = tiff_number(tiff, 4, 4), count = tiff_number(tiff, directory, 2);
    for (size_t entry = directory + 2; entry < directory + 2 + count * ENTRY_BYTES; entry += ENTRY_BYTES) {
        const size_t value = tiff_number(tiff, entry + 8, 2);
        if (tiff_number(tiff, entry, 2) == ORIENTATION_TAG && value >= UPRIGHT && value <= LAST_ORIENTATION)
            return (int)value;
    }
    return UPRIGHT;
}

static int orientation_of(const struct jpeg_decompress_struct *jpeg) {
    static const char label[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > sizeof label && memcmp(marker->data, label, sizeof label) == 0)
            return orientation_in((Content){marker->data + sizeof label, marker->data_length - sizeof label});
    return UPRIGHT;
}

typedef struct Turn {
    bool swaps, starts_right, starts_low; // where the first stored pixel belongs
} Turn;

static const Turn turns[LAST_ORIENTATION] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true},
};

static double *place_of(const Raster *raster, Turn turn, int64_t column, int64_t row) {
    const int64_t width = raster->axes[0].count, height = raster->axes[1].count;
    const int64_t across = turn.swaps ? row : column, down = turn.swaps ? column : row;
    return raster->values + (turn.starts_low ? down : height - 1 - down) * width +
           (turn.starts_right ? width - 1 - across : across);
}

// ---- Pixels ----

static bool take_pixels(struct jpeg_decompress_struct *jpeg, CourantChannel channel, Raster *raster,
                        Error *error) {
    const Turn turn = turns[orientation_of(jpeg) - UPRIGHT];
    *raster = (Raster){.rank = 2, .is_picture = true};
    raster->axes[turn.swaps].count = jpeg->image_width;
    raster->axes[!turn.swaps].count = jpeg->image_height;
    if (jpeg->num_components == 4)
        return fail(error, STATUS_RUN_FAILED, "it is a JPEG in printers' colours (CMYK); save it as RGB");
    if (!raster_allocate(raster, error))
        return false;
    jpeg->out_color_space = JCS_RGB;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY rows = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 3 * jpeg->output_width, 1);
    for (int64_t row = 0; row < jpeg->output_height; row++) {
        jpeg_read_scanlines(jpeg, rows, 1);
        const JSAMPLE *levels = rows[0];
        for (int64_t column = 0; column < jpeg->output_width; column++, levels += 3) {
            const double pixel[] = {levels[0] / 255.0, levels[1] / 255.0, levels[2] / 255.0, 1};
            *place_of(raster, turn, column, row) = channel_of(pixel, channel);
        }
    }
    return true;
}

static bool decode(struct jpeg_decompress_struct *jpeg, Complaints *complaints, Content content,
                   CourantChannel channel, Raster *raster) {
    if (setjmp(complaints->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, content.bytes, content.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    return take_pixels(jpeg, channel, raster, complaints->error);
}

bool read_jpeg(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    Complaints complaints = {.error = error};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&complaints.manager)};
    complaints.manager.error_exit = give_up;
    complaints.manager.emit_message = hear_message;
    const bool ok = decode(&jpeg, &complaints, content, wanted->channel, raster);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}
