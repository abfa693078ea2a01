#include "runtime/io/picture/stroke.h"

#include <stdlib.h>

// A curve's cover of each pixel is gathered before any is blended, so that joints are no darker than the
// rest.
typedef struct Mask {
    int width, height;
    uint8_t *cover;
} Mask;

static double clamp(double value, double low, double high) {
    if (value > high)
        return high;
    return value > low ? value : low;
}

// In pixels from the area's top left. A point far outside is drawn in, which barely turns a line towards it.
static CurvePoint place(const Axes *axes, CurvePoint point) {
    const double far = 1e5;
    return (CurvePoint){axes->area.width * clamp(range_fraction(axes->x, point.x), -far, far),
                        axes->area.height * clamp(1 - range_fraction(axes->y, point.y), -far, far)};
}

static double distance_to_segment(CurvePoint point, CurvePoint from, CurvePoint to) {
    const double dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
    const double x = point.x - from.x, y = point.y - from.y;
    const double along = squared > 0 ? clamp((x * dx + y * dy) / squared, 0, 1) : 0;
    return sqrt((x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
}

static void cover_segment(Mask *mask, CurvePoint from, CurvePoint to, double radius) {
    const double reach = radius + 0.5;
    const int left = (int)clamp(fmin(from.x, to.x) - radius, 0, mask->width);
    const int right = (int)clamp(fmax(from.x, to.x) + radius + 1, 0, mask->width);
    const int top = (int)clamp(fmin(from.y, to.y) - radius, 0, mask->height);
    const int bottom = (int)clamp(fmax(from.y, to.y) + radius + 1, 0, mask->height);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            uint8_t *cover = &mask->cover[y * mask->width + x];
            if (*cover == UINT8_MAX)
                continue;
            const double depth = reach - distance_to_segment((CurvePoint){x + 0.5, y + 0.5}, from, to);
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
        const CurvePoint point = place(axes, curve->points[i]);
        if (is_drawn(curve, i + 1))
            cover_segment(mask, point, place(axes, curve->points[i + 1]), radius);
        else if (!is_drawn(curve, i - 1))
            cover_segment(mask, point, point, 3 * radius);
    }
}

void stroke_curve(Canvas *canvas, const Axes *axes, const Curve *curve, Colour colour, int thickness) {
    const Rect area = axes->area;
    Mask mask = {area.width, area.height, calloc((size_t)area.width, (size_t)area.height)};
    if (!mask.cover) {
        canvas->out_of_memory = true;
        return;
    }
    cover_curve(&mask, axes, curve, thickness / 2.0);
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            canvas_blend(canvas, area.left + x, area.top + y, colour, mask.cover[y * area.width + x]);
    free(mask.cover);
}
