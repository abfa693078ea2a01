#include "runtime/io/picture/fog.h"

#include <stdlib.h>

#include "runtime/io/picture/sample.h"

// Voxels along the longest side.
enum { FEWEST_EVEN = 48, FEWEST_UNEVEN = 128, MOST_VOXELS = 256 };

static const double thickest = 60; // at which a twentieth of the box's length hides what is behind it
static const float unseen = 0.01F; // a density
// Light is scattered onward as well as stopped, so it goes further than sight does.
static const double shadow_strength = 0.45;

// ---- The lattice ----

static bool is_even(const FrameAxis *axis) {
    const double mean = (axis->faces[axis->cells] - axis->faces[0]) / (double)axis->cells;
    for (int64_t i = 0; i < axis->cells; i++)
        if (axis->faces[i + 1] - axis->faces[i] < 0.9 * mean)
            return false;
    return true;
}

// An even axis has a whole number of voxels for each cell, which blurs it least.
static int count_along(const Frame *frame, const Stage *stage, int axis) {
    const double cells = (double)frame->axes[axis].cells, size = stage->size.at[axis];
    double count = fmax(FEWEST_UNEVEN * size, cells);
    if (space_is_curved(frame))
        count = size * clamp(3 * (double)frame->axes[0].cells, 2 * FEWEST_EVEN, FEWEST_UNEVEN);
    else if (is_even(&frame->axes[axis]))
        count = cells * ceil(FEWEST_EVEN * size / cells);
    return (int)clamp(count, 2, MOST_VOXELS);
}

static double coordinate_of(const Fog *fog, const Stage *stage, int axis, int voxel) {
    return range_at(stage->bounds.along[axis], (voxel + 0.5) / fog->count[axis]);
}

static float level_of(const Fog *fog, Range range, double value) {
    return isnan(value) ? fog->clear_level
                        : (float)((FOG_LEVELS - 1) * clamp(range_fraction(range, value), 0, 1));
}

static void fill_straight(Fog *fog, const Frame *frame, const FrameItem *array, const Stage *stage,
                          Range range) {
    const Points points = points_of(frame, array);
    Bracket along[COURANT_MAX_AXES][MOST_VOXELS] = {0};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        for (int i = 0; i < fog->count[axis]; i++)
            along[axis][i] = sample_bracket(frame, array->stagger, axis, coordinate_of(fog, stage, axis, i));
    Voxel *voxel = fog->voxels;
    for (int k = 0; k < fog->count[2]; k++)
        for (int j = 0; j < fog->count[1]; j++)
            for (int i = 0; i < fog->count[0]; i++, voxel++)
                voxel->level = level_of(
                    fog, range, sample_between(&points, (Bracket[]){along[0][i], along[1][j], along[2][k]}));
}

// The fog fades across the grid's edge, which would otherwise show as steps.
static void fill_curved(Fog *fog, const Frame *frame, const FrameItem *array, const Stage *stage,
                        Range range) {
    const Points points = points_of(frame, array);
    const double fade = 2 * range_width(stage->bounds.along[0]) / fog->count[0];
    Voxel *voxel = fog->voxels;
    for (int k = 0; k < fog->count[2]; k++)
        for (int j = 0; j < fog->count[1]; j++)
            for (int i = 0; i < fog->count[0]; i++, voxel++) {
                const Triple point = {{coordinate_of(fog, stage, 0, i), coordinate_of(fog, stage, 1, j),
                                       coordinate_of(fog, stage, 2, k)}};
                const Location location = region_locate(frame, point);
                const float inside = (float)clamp(0.25 + location.depth / fade, 0, 1);
                const double value =
                    inside > 0 ? sample_at(frame, &points, array->stagger, location.coordinates.at) : NAN;
                voxel->level = fog->clear_level + inside * (level_of(fog, range, value) - fog->clear_level);
            }
}

// ---- Thickness ----

static void set_densities(Fog *fog, const ColourMap *map, Range range) {
    const double clear = map->is_diverging ? level_of(fog, range, 0) : 0;
    fog->clear_level = (float)clear;
    for (int level = 0; level < FOG_LEVELS; level++) {
        const double strength = fmax(0, fabs(level - clear) - 1) / fmax(clear, FOG_LEVELS - 1 - clear);
        fog->density[level] = (float)(thickest * strength * sqrt(strength));
    }
}

static float density_of(const Fog *fog, const Voxel *voxel) {
    return fog->density[(int)voxel->level];
}

// A voxel is also the far corner of those just before it, which may be in other blocks.
static void mark_blocks_at(Fog *fog, int i, int j, int k) {
    for (int z = (k - 1) / FOG_BLOCK; z <= k / FOG_BLOCK; z++)
        for (int y = (j - 1) / FOG_BLOCK; y <= j / FOG_BLOCK; y++)
            for (int x = (i - 1) / FOG_BLOCK; x <= i / FOG_BLOCK; x++)
                fog->is_foggy[fog_index(fog->blocks, x, y, z)] = true;
}

static void mark_blocks(Fog *fog) {
    const Voxel *voxel = fog->voxels;
    for (int k = 0; k < fog->count[2]; k++)
        for (int j = 0; j < fog->count[1]; j++)
            for (int i = 0; i < fog->count[0]; i++, voxel++)
                if (density_of(fog, voxel) > unseen)
                    mark_blocks_at(fog, i, j, k);
}

// ---- Light ----

// The way from a voxel to the lamp, as far as the layer above.
typedef struct Beam {
    int shift[2];
    float share[2]; // of the next voxel beyond that
    float length;
} Beam;

static Beam beam_of(const Fog *fog, const Stage *stage) {
    const Triple light = stage_light(stage);
    const double length = stage->size.at[2] / fog->count[2] / light.at[2];
    Beam beam = {.length = (float)(shadow_strength * length)};
    for (int axis = 0; axis < 2; axis++) {
        const double shift = length * light.at[axis] * fog->count[axis] / stage->size.at[axis];
        beam.shift[axis] = (int)floor(shift);
        beam.share[axis] = (float)(shift - floor(shift));
    }
    return beam;
}

static float light_at(const Fog *fog, int i, int j, int k) {
    const bool is_inside = i >= 0 && j >= 0 && i < fog->count[0] && j < fog->count[1] && k < fog->count[2];
    return is_inside ? fog->voxels[fog_index(fog->count, i, j, k)].light : 1;
}

static float light_from_above(const Fog *fog, const Beam *beam, int i, int j, int k) {
    float rows[2];
    for (int side = 0; side < 2; side++) {
        const int x = i + beam->shift[0], y = j + beam->shift[1] + side;
        const float first = light_at(fog, x, y, k + 1);
        rows[side] = first + beam->share[0] * (light_at(fog, x + 1, y, k + 1) - first);
    }
    return rows[0] + beam->share[1] * (rows[1] - rows[0]);
}

// Dividing stands in for an exponential, since each layer takes only a little of the light.
static void shine(Fog *fog, const Stage *stage) {
    const Beam beam = beam_of(fog, stage);
    for (int k = fog->count[2] - 1; k >= 0; k--)
        for (int j = 0; j < fog->count[1]; j++)
            for (int i = 0; i < fog->count[0]; i++) {
                Voxel *voxel = &fog->voxels[fog_index(fog->count, i, j, k)];
                voxel->light =
                    light_from_above(fog, &beam, i, j, k) / (1 + beam.length * density_of(fog, voxel));
            }
}

// ---- The whole ----

bool fog_build(Fog *fog, const Frame *frame, const FrameItem *array, const Stage *stage, const ColourMap *map,
               Range range) {
    *fog = (Fog){0};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        fog->count[axis] = count_along(frame, stage, axis);
        fog->blocks[axis] = (fog->count[axis] + FOG_BLOCK - 1) / FOG_BLOCK;
    }
    fog->voxels = calloc((size_t)fog_index(fog->count, 0, 0, fog->count[2]), sizeof *fog->voxels);
    fog->is_foggy = calloc((size_t)fog_index(fog->blocks, 0, 0, fog->blocks[2]), sizeof *fog->is_foggy);
    if (!fog->voxels || !fog->is_foggy)
        return false;
    set_densities(fog, map, range);
    (space_is_curved(frame) ? fill_curved : fill_straight)(fog, frame, array, stage, range);
    mark_blocks(fog);
    shine(fog, stage);
    return true;
}

void fog_free(Fog *fog) {
    free(fog->voxels);
    free(fog->is_foggy);
}
