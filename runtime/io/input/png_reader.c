// PNG of any depth and colour type. Levels are taken as they are stored, whatever gamma the file claims.
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/input/reader.h"

enum { CHANNELS = 4, PIXEL_BYTES = 2 * CHANNELS };

typedef struct Decoding {
    Content rest;
    Error *error;
    png_bytep pixels; // here, so that it survives a jump
} Decoding;

static void give_up(png_structp png, png_const_charp reason) {
    const Decoding *decoding = png_get_error_ptr(png);
    fail(decoding->error, STATUS_RUN_FAILED, "it is a damaged PNG: %s", reason);
    png_longjmp(png, 1);
}

// libpng warns only of chunks that do not hold pixels.
static void ignore_warning(png_structp png, png_const_charp warning) {
    (void)png, (void)warning;
}

static void supply(png_structp png, png_bytep into, size_t size) {
    Content *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "it is cut short");
    memcpy(into, rest->bytes, size);
    *rest = (Content){rest->bytes + size, rest->size - size};
}

// Gives the number of passes over the rows.
static int ask_for_wide_pixels(png_structp png, png_infop info) {
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return passes;
}

static void take_row(png_const_bytep bytes, CourantChannel channel, int64_t row, Raster *raster) {
    const int64_t width = raster->axes[0].count;
    double *values = raster->values + (raster->axes[1].count - 1 - row) * width;
    for (int64_t i = 0; i < width; i++) {
        double pixel[CHANNELS];
        for (int part = 0; part < CHANNELS; part++, bytes += 2)
            pixel[part] = (256 * bytes[0] + bytes[1]) / (double)UINT16_MAX;
        raster->has_transparency |= pixel[CHANNELS - 1] < 1;
        values[i] = channel_of(pixel, channel);
    }
}

// Only an interlaced picture needs room for all its rows.
static bool take_pixels(png_structp png, png_infop info, Decoding *decoding, CourantChannel channel,
                        Raster *raster) {
    png_read_info(png, info);
    const int passes = ask_for_wide_pixels(png, info);
    const size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    *raster = (Raster){
        .rank = 2, .axes = {{.count = (int64_t)width}, {.count = (int64_t)height}}, .is_picture = true};
    if (!raster_allocate(raster, decoding->error))
        return false;
    decoding->pixels = calloc(width * (passes > 1 ? height : 1), PIXEL_BYTES);
    if (!decoding->pixels)
        return fail_for_want_of_memory(decoding->error);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < height; row++) {
            png_bytep bytes = decoding->pixels + (passes > 1 ? row * width * PIXEL_BYTES : 0);
            png_read_row(png, bytes, NULL);
            if (pass == passes - 1)
                take_row(bytes, channel, (int64_t)row, raster);
        }
    png_read_end(png, NULL);
    return true;
}

static bool decode(png_structp png, png_infop info, Decoding *decoding, CourantChannel channel,
                   Raster *raster) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, &decoding->rest, supply);
    return take_pixels(png, info, decoding, channel, raster);
}

bool read_png(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    Decoding decoding = {.rest = content, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoding, give_up, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool ok =
        info ? decode(png, info, &decoding, wanted->channel, raster) : fail_for_want_of_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    free(decoding.pixels);
    return ok;
}
