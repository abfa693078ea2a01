#include "runtime/io/input/regrid.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/base/search.h"
#include "runtime/domain/box.h"
#include "runtime/io/points.h"

// ---- Where the file's points lie on the grid ----

Stretch regrid_extent(const RasterAxis *axis) {
    const double *at = axis->coordinates;
    const int64_t last = axis->count - 1;
    if (!at)
        return (Stretch){0, (double)axis->count};
    if (last == 0)
        return (Stretch){at[0] - 0.5, at[0] + 0.5};
    const double reach = axis->is_on_faces ? 0 : 0.5;
    return (Stretch){at[0] - reach * (at[1] - at[0]), at[last] + reach * (at[last] - at[last - 1])};
}

// Points on the walls, or up to a spacing within them, are in the grid's own coordinates.
bool regrid_stretches(const RasterAxis *from, const FrameAxis *onto) {
    const double *at = from->coordinates;
    const int64_t last = from->count - 1;
    if (!at || last == 0 || from->is_cut)
        return false;
    const double below = (at[0] - onto->faces[0]) / (at[1] - at[0]);
    const double above = (onto->faces[onto->cells] - at[last]) / (at[last] - at[last - 1]);
    return fmin(below, above) < -REGRID_SAME_WITHIN || fmax(below, above) > 1 + REGRID_SAME_WITHIN;
}

bool regrid_is_even(const double *at, int64_t count) {
    const double spacing = (at[count - 1] - at[0]) / (double)index_max(1, count - 1);
    for (int64_t i = 0; i < count; i++)
        if (fabs(at[i] - at[0] - (double)i * spacing) > REGRID_SAME_WITHIN * spacing)
            return false;
    return true;
}

bool regrid_agree(const double *at, const double *own, int64_t count, const FrameAxis *onto) {
    for (int64_t i = 0; i < count; i++) {
        const int64_t cell = index_min(i, onto->cells - 1);
        if (fabs(at[i] - own[i]) > REGRID_SAME_WITHIN * (onto->faces[cell + 1] - onto->faces[cell]))
            return false;
    }
    return true;
}

// The grid's own centres or faces, if the file's points stand for those; else null.
static const double *counterparts(const Raster *raster, const RasterAxis *from, const FrameAxis *onto) {
    const double *at = from->coordinates;
    const bool fits_cells = from->count == onto->cells,
               fits_faces = from->count == onto->cells + !onto->periodic;
    if (at && fits_faces && regrid_agree(at, onto->faces, from->count, onto))
        return onto->faces;
    if (fits_cells && !from->is_on_faces &&
        (!at || regrid_agree(at, onto->centres, from->count, onto) ||
         (!from->is_cut && regrid_is_even(at, from->count) && regrid_is_even(onto->centres, from->count))))
        return onto->centres;
    return !at && fits_faces && !raster->is_picture ? onto->faces : NULL;
}

bool regrid_nudges(const Raster *raster, const RasterAxis *from, const FrameAxis *onto) {
    const double *own = counterparts(raster, from, onto);
    return from->coordinates && own && !regrid_agree(from->coordinates, own, from->count, onto);
}

typedef struct Source {
    int64_t count;
    double *points, *edges; // on the grid's axis; there is one more edge
    double period;          // or 0
} Source;

static void place_points(const Raster *raster, const RasterAxis *from, const FrameAxis *onto,
                         Source *source) {
    const double low = onto->faces[0], high = onto->faces[onto->cells];
    const double *own = counterparts(raster, from, onto);
    const double *at = from->count > 1 ? from->coordinates : NULL; // a lone point is in the middle
    const Stretch extent = at ? regrid_extent(from) : (Stretch){0, (double)from->count};
    const bool is_spread = !at || regrid_stretches(from, onto);
    for (int64_t i = 0; i < from->count; i++) {
        const double given = at ? at[i] : (double)i + 0.5;
        const double spread = low + (given - extent.low) / (extent.high - extent.low) * (high - low);
        source->points[i] = is_spread ? spread : given;
        source->points[i] = own ? own[i] : source->points[i];
        source->edges[i] =
            i > 0 ? fmin(high, fmax(low, (source->points[i - 1] + source->points[i]) / 2)) : low;
    }
    source->edges[from->count] = high;
    source->period = onto->periodic ? high - low : 0;
}

// ---- One axis ----

typedef struct Share {
    int64_t point;
    double weight;
} Share;

// Beyond its ends, a file that is longer than the period has no point to come round to.
static int64_t share_linearly(const Source *source, double at, Share *shares) {
    const int64_t last = source->count - 1, below = count_up_to(source->points, source->count, at) - 1;
    const double from = below < 0 ? source->points[last] - source->period : source->points[below];
    const double to = below == last ? source->points[0] + source->period : source->points[below + 1];
    shares[0] = (Share){index_max(0, below), 1};
    if (at < from || at > to || (below >= 0 && at == from))
        return 1;
    shares[1] = (Share){(below + 1) % source->count, (at - from) / (to - from)};
    shares[0] = (Share){below < 0 ? last : below, 1 - shares[1].weight};
    return 2;
}

// The unit is a power of two, so it rounds nothing, and keeps the sum of the weights below 1.
static int64_t share_by_overlap(const Source *source, Stretch cell, Share *shares) {
    const double unit = ldexp(2, ilogb(cell.high - cell.low));
    int64_t count = 0;
    for (int64_t i = index_max(0, count_up_to(source->edges, source->count, cell.low) - 1);
         i < source->count && source->edges[i] < cell.high; i++)
        shares[count++] =
            (Share){i, (fmin(cell.high, source->edges[i + 1]) - fmax(cell.low, source->edges[i])) / unit};
    return count;
}

// A face's cell runs between the centres beside it. One on a wall has no whole cell, and is interpolated.
static int64_t find_shares(const Source *source, const FrameAxis *onto, bool on_faces, int64_t point,
                           Share *shares) {
    const double at = (on_faces ? onto->faces : onto->centres)[point];
    const int64_t below = count_up_to(source->points, source->count, at) - 1;
    if (source->count <= onto->cells + 1 || (on_faces && (point == 0 || point == onto->cells)))
        return share_linearly(source, at, shares);
    const Stretch cell = on_faces ? (Stretch){onto->centres[point - 1], onto->centres[point]}
                                  : (Stretch){onto->faces[point], onto->faces[point + 1]};
    const int64_t near = index_min(index_max(0, below), source->count - 2);
    const bool is_finer =
        (source->points[near + 1] - source->points[near]) * (1 + REGRID_SAME_WITHIN) < cell.high - cell.low;
    return is_finer ? share_by_overlap(source, cell, shares) : share_linearly(source, at, shares);
}

// Sums are of differences from the first value, so that a copy or a constant stays exact. They are of
// halves, which cannot overflow: maps mark their gaps with the largest number there is.
static double blend(const double *values, int64_t stride, const Share *shares, int64_t count) {
    double first = NAN, sum = 0, weight = 0;
    for (const Share *share = shares; share < shares + count; share++) {
        const double value = values[share->point * stride];
        if (isnan(value))
            continue;
        first = isnan(first) ? value : first;
        sum += share->weight * (value / 2 - first / 2);
        weight += share->weight;
    }
    return sum == 0 ? first : 2 * (first / 2 + sum / weight);
}

static void resample(const Raster *from, int axis, const Source *source, const FrameAxis *onto, bool on_faces,
                     Share *shares, Raster *to) {
    int64_t inner = 1;
    for (int below = 0; below < axis; below++)
        inner *= from->axes[below].count;
    const int64_t outer = raster_size(from) / inner / source->count, count = to->axes[axis].count;
    for (int64_t point = 0; point < count; point++) {
        const int64_t share_count = find_shares(source, onto, on_faces, point, shares);
        for (int64_t k = 0; k < outer; k++)
            for (int64_t i = 0; i < inner; i++)
                to->values[(k * count + point) * inner + i] =
                    blend(from->values + k * source->count * inner + i, inner, shares, share_count);
    }
}

bool regrid_keeps(const Raster *raster, int axis, const Frame *grid, CourantStagger stagger) {
    return counterparts(raster, &raster->axes[axis], &grid->axes[axis]) ==
           frame_coordinates(grid, stagger, axis);
}

static bool regrid_axis(Raster *raster, int axis, const Frame *grid, CourantStagger stagger, Error *error) {
    RasterAxis *from = &raster->axes[axis];
    const FrameAxis *onto = &grid->axes[axis];
    if (regrid_keeps(raster, axis, grid, stagger))
        return true;
    Raster result = {.rank = raster->rank};
    for (int i = 0; i < raster->rank; i++)
        result.axes[i].count = i == axis ? frame_point_count(grid, stagger, axis) : raster->axes[i].count;
    double *places = calloc(2 * (size_t)from->count + 1, sizeof *places);
    Share *shares = calloc((size_t)from->count + 1, sizeof *shares);
    const bool ok = places && shares ? raster_allocate(&result, error) : fail_for_want_of_memory(error);
    if (ok && places && shares) {
        Source source = {.count = from->count, .points = places, .edges = places + from->count};
        place_points(raster, from, onto, &source);
        resample(raster, axis, &source, onto, is_on_faces(stagger, axis), shares, &result);
        free(raster->values);
        raster->values = result.values;
        from->count = result.axes[axis].count;
    }
    free(shares);
    free(places);
    return ok;
}

bool regrid(Raster *raster, const Frame *grid, CourantStagger stagger, Error *error) {
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--)
        if (axis < raster->rank && !regrid_axis(raster, axis, grid, stagger, error))
            return false;
    return true;
}
