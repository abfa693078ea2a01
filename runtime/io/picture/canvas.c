#include "runtime/io/picture/canvas.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// libpng refuses a longer side, and reckons sizes in 32 bits.
enum { MAX_SIDE = 1000000, MAX_PIXELS = 1 << 30 };

_Static_assert(sizeof(Colour) == 3, "encoders take the pixels as packed bytes");

bool canvas_init(Canvas *canvas, int64_t width, int64_t height, int zoom, Error *error) {
    *canvas = (Canvas){0};
    zoom = zoom > 1 ? zoom : 1;
    width *= zoom;
    height *= zoom;
    if (width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_PIXELS)
        return fail(error, STATUS_BAD_INPUT,
                    "%" PRId64 " by %" PRId64
                    " pixels is too large for a picture, which has at most %d on a side and %d in all",
                    width, height, MAX_SIDE, MAX_PIXELS);
    const size_t size = (size_t)(width * height) * sizeof(Colour);
    *canvas = (Canvas){.width = (int)width, .height = (int)height, .zoom = zoom, .pixels = malloc(size)};
    if (!canvas->pixels)
        return fail(error, STATUS_RUN_FAILED, "there is no memory for %d by %d pixels", canvas->width,
                    canvas->height);
    memset(canvas->pixels, UINT8_MAX, size);
    return true;
}

void canvas_free(Canvas *canvas) {
    free(canvas->pixels);
    *canvas = (Canvas){0};
}

bool canvas_fail_for_memory(Error *error) {
    return fail(error, STATUS_RUN_FAILED, "there is no memory to draw it");
}

Rect rect_around(Dot top_left, Dot bottom_right, Rect clip) {
    const int right = clip.left + clip.width, bottom = clip.top + clip.height;
    const int left = (int)clamp(top_left.x, clip.left, right), top = (int)clamp(top_left.y, clip.top, bottom);
    return (Rect){left, top, (int)clamp(bottom_right.x + 1, left, right) - left,
                  (int)clamp(bottom_right.y + 1, top, bottom) - top};
}

void canvas_blend(Canvas *canvas, int x, int y, Colour colour, uint8_t cover) {
    if (cover == 0 || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    Colour *pixel = canvas_at(canvas, x, y);
    *pixel = cover == UINT8_MAX ? colour : colour_mix(*pixel, colour, (double)cover / UINT8_MAX);
}

void canvas_fill(Canvas *canvas, Rect rect, Colour colour) {
    rect = canvas_pixels_of(canvas, rect);
    for (int y = rect.top; y < rect.top + rect.height; y++)
        for (int x = rect.left; x < rect.left + rect.width; x++)
            canvas_blend(canvas, x, y, colour, UINT8_MAX);
}

void canvas_outline(Canvas *canvas, Rect rect, Colour colour) {
    canvas_fill(canvas, (Rect){rect.left - 1, rect.top - 1, rect.width + 2, 1}, colour);
    canvas_fill(canvas, (Rect){rect.left - 1, rect.top + rect.height, rect.width + 2, 1}, colour);
    canvas_fill(canvas, (Rect){rect.left - 1, rect.top, 1, rect.height}, colour);
    canvas_fill(canvas, (Rect){rect.left + rect.width, rect.top, 1, rect.height}, colour);
}
