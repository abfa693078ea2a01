#include "runtime/io/picture/stroke.h"

#include <stdlib.h>

// A curve's cover of each pixel is gathered before any is blended, so that joints are no darker than the
// rest.
typedef struct Mask {
    int width, height;
    uint8_t *cover;
} Mask;

// In pixels from the area's top left. A point far outside is drawn in, which barely turns a line towards it.
static Dot place(const Axes *axes, CurvePoint point) {
    const double far = 1e5;
    return (Dot){axes->area.width * clamp(range_fraction(axes->x, point.x), -far, far),
                 axes->area.height * clamp(1 - range_fraction(axes->y, point.y), -far, far)};
}

static double distance_to_segment(Dot point, Dot from, Dot to) {
    const double dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
    const double x = point.x - from.x, y = point.y - from.y;
    const double along = squared > 0 ? clamp((x * dx + y * dy) / squared, 0, 1) : 0;
    return sqrt((x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
}

static void cover_segment(Mask *mask, Dot from, Dot to, double radius) {
    const double reach = radius + 0.5;
    const Rect box = rect_around((Dot){fmin(from.x, to.x) - radius, fmin(from.y, to.y) - radius},
                                 (Dot){fmax(from.x, to.x) + radius, fmax(from.y, to.y) + radius},
                                 (Rect){0, 0, mask->width, mask->height});
    for (int y = box.top; y < box.top + box.height; y++)
        for (int x = box.left; x < box.left + box.width; x++) {
            uint8_t *cover = &mask->cover[y * mask->width + x];
            if (*cover == UINT8_MAX)
                continue;
            const double depth = reach - distance_to_segment((Dot){x + 0.5, y + 0.5}, from, to);
            *cover = (uint8_t)clamp(UINT8_MAX * depth, *cover, UINT8_MAX);
        }
}

static bool is_drawn(const Curve *curve, int i) {
    return i >= 0 && i < curve->count && isfinite(curve->points[i].y);
}

static void cover_curve(Mask *mask, const Axes *axes, const Curve *curve, double radius) {
    for (int i = 0; i < curve->count; i++) {
        if (!is_drawn(curve, i))
            continue;
        const Dot point = place(axes, curve->points[i]);
        if (is_drawn(curve, i + 1))
            cover_segment(mask, point, place(axes, curve->points[i + 1]), radius);
        else if (!is_drawn(curve, i - 1))
            cover_segment(mask, point, point, 3 * radius);
    }
}

void stroke_curve(Canvas *canvas, const Axes *axes, const Curve *curve, Colour colour, int thickness) {
    const Rect area = canvas_pixels_of(canvas, axes->area);
    Mask mask = {area.width, area.height, calloc((size_t)area.width, (size_t)area.height)};
    if (!mask.cover) {
        canvas->out_of_memory = true;
        return;
    }
    cover_curve(&mask, &(Axes){.area = area, .x = axes->x, .y = axes->y}, curve,
                canvas->zoom * thickness / 2.0);
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            canvas_blend(canvas, area.left + x, area.top + y, colour, mask.cover[y * area.width + x]);
    free(mask.cover);
}

// Where a line is at height `y`, or its nearer end. A level one is at `level_fraction` of its length.
static double x_at(Dot from, Dot to, double y, double level_fraction) {
    const double fraction = fabs(to.y - from.y) < 1 ? level_fraction : (y - from.y) / (to.y - from.y);
    return from.x + clamp(fraction, 0, 1) * (to.x - from.x);
}

void stroke_line(Canvas *canvas, Dot from, Dot to, Colour colour) {
    const double zoom = canvas->zoom, radius = zoom / 2, reach = radius + 1;
    from = (Dot){zoom * from.x, zoom * from.y};
    to = (Dot){zoom * to.x, zoom * to.y};
    for (int y = (int)(fmin(from.y, to.y) - reach); y < fmax(from.y, to.y) + reach; y++) {
        const double above = x_at(from, to, y - reach, 0), below = x_at(from, to, y + reach, 1);
        for (int x = (int)(fmin(above, below) - reach); x < fmax(above, below) + reach; x++)
            canvas_blend(canvas, x, y, colour,
                         cover_at(radius - distance_to_segment((Dot){x + 0.5, y + 0.5}, from, to)));
    }
}
