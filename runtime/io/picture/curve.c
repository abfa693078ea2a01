// A full curve is cut into strips narrower than a pixel, and each keeps only the points that decide how it
// looks: its first, last, lowest and highest (the M4 method of Jugel and others), and one gap.
#include "runtime/io/picture/curve.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_STRIPS = 2048, KEPT_IN_STRIP = 5 };

_Static_assert((MAX_STRIPS + 1) * KEPT_IN_STRIP < CURVE_MAX_POINTS, "thinning must make room");

// A power of two, so that a later strip is made of whole earlier ones and thinning again loses nothing more.
static double strip_width(const Curve *curve) {
    double span = 0;
    for (int i = 0; i < curve->count; i++)
        span = fmax(span, fabs(curve->points[i].x - curve->points[0].x));
    return span > 0 ? exp2(ceil(log2(span / MAX_STRIPS))) : 1;
}

// Moves the chosen ones of points[first..last] down to `kept`, and gives the new count of those kept.
static int keep_extremes(CurvePoint *points, int first, int last, int kept) {
    int lowest = first, highest = first, gap = first;
    for (int i = first; i <= last; i++) {
        const double y = points[i].y;
        if (!isfinite(y)) {
            gap = i;
            continue;
        }
        if (!isfinite(points[lowest].y) || y < points[lowest].y)
            lowest = i;
        if (!isfinite(points[highest].y) || y > points[highest].y)
            highest = i;
    }
    for (int i = first; i <= last; i++)
        if (i == first || i == last || i == lowest || i == highest || i == gap)
            points[kept++] = points[i];
    return kept;
}

static void thin(Curve *curve) {
    const double origin = curve->points[0].x, width = strip_width(curve);
    int kept = 0, first = 0;
    double strip = 0;
    for (int i = 1; i < curve->count; i++) {
        const double own_strip = floor(fabs(curve->points[i].x - origin) / width);
        if (own_strip > strip) {
            kept = keep_extremes(curve->points, first, i - 1, kept);
            first = i;
            strip = own_strip;
        }
    }
    curve->count = keep_extremes(curve->points, first, curve->count - 1, kept);
}

static bool grow(Curve *curve) {
    const int capacity = curve->capacity > 0 ? 2 * curve->capacity : 4;
    CurvePoint *points = realloc(curve->points, (size_t)capacity * sizeof *points);
    if (!points)
        return false;
    curve->points = points;
    curve->capacity = capacity;
    return true;
}

bool curve_add(Curve *curve, double x, double y) {
    if (curve->count == CURVE_MAX_POINTS)
        thin(curve);
    if (curve->count == curve->capacity && !grow(curve))
        return false;
    curve->points[curve->count++] = (CurvePoint){x, y};
    return true;
}

void curve_free(Curve *curve) {
    free(curve->points);
    *curve = (Curve){0};
}
