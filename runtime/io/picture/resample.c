#include "runtime/io/picture/resample.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/io/picture/sample.h"

// Along one axis, the part of a pixel that a point stands for.
typedef struct Overlap {
    int64_t point;
    int pixel;
    double share;
} Overlap;

typedef struct Overlaps {
    Overlap *parts;
    int64_t count;
} Overlaps;

// Where a point's stretch of the axis ends, as a fraction of it. A face's runs to the next cell's centre.
static double end_of(const FrameAxis *axis, bool on_faces, int64_t point) {
    if (point + !on_faces >= axis->cells)
        return 1;
    const double end = on_faces ? axis->centres[point] : axis->faces[point + 1];
    return fmin(1, (end - axis->faces[0]) / (axis->faces[axis->cells] - axis->faces[0]));
}

// Walks along the points and the pixels together, always to the nearer of their ends.
static Overlaps find_overlaps(const FrameAxis *axis, bool on_faces, int pixels) {
    const int64_t points = axis->cells + on_faces;
    Overlaps overlaps = {.parts = malloc((size_t)(points + pixels) * sizeof(Overlap))};
    double reached = 0;
    int64_t point = 0;
    for (int pixel = 0; overlaps.parts && pixel < pixels && point < points;) {
        const double point_end = end_of(axis, on_faces, point) * pixels, end = fmin(point_end, pixel + 1);
        const int64_t stored = axis->periodic ? point % axis->cells : point;
        if (end > reached)
            overlaps.parts[overlaps.count++] = (Overlap){stored, pixel, end - reached};
        reached = end;
        point += point_end <= end;
        pixel += pixel + 1 <= end;
    }
    return overlaps;
}

static void add_row(Mean *means, const Points *plane, const Overlaps *across, const Overlap *row) {
    for (const Overlap *part = across->parts; part < across->parts + across->count; part++)
        mean_add(&means[part->pixel], points_at(plane, part->point, row->point, 0), part->share * row->share);
}

static void average(double *values, Mean *means, int width, int height, const Points *plane,
                    const Overlaps *across, const Overlaps *up) {
    const Overlap *row = up->parts;
    for (int y = 0; y < height; y++) {
        for (; row < up->parts + up->count && row->pixel == y; row++)
            add_row(means, plane, across, row);
        for (Mean *mean = means; mean < means + width; mean++) {
            *values++ = mean_value(mean);
            *mean = (Mean){0};
        }
    }
}

double *resample_plane(const Frame *frame, const Points *plane, CourantStagger stagger, int width,
                       int height) {
    const Overlaps across = find_overlaps(&frame->axes[0], is_on_faces(stagger, 0), width);
    const Overlaps up = find_overlaps(&frame->axes[1], is_on_faces(stagger, 1), height);
    Mean *means = calloc((size_t)width, sizeof *means);
    double *values =
        across.parts && up.parts && means ? malloc((size_t)width * height * sizeof *values) : NULL;
    if (values)
        average(values, means, width, height, plane, &across, &up);
    free(means);
    free(up.parts);
    free(across.parts);
    return values;
}
