#include "runtime/io/picture/march.h"

#include <stdlib.h>

static const double step_in_voxels = 0.8;
static const float hidden = 0.004F; // a clearness that lets through less than one level of a pixel
static const float ambient = 0.42F; // the brightness of fog in full shadow
static const float direct = 0.74F;  // what full light adds; fog is seen a little way in, where there is less
static const float floor_ambient = 0.6F;

// What a stretch of a ray does to the light from behind it: lets a part through, and adds its own.
typedef struct Veil {
    float red, green, blue, clearness;
} Veil;

typedef struct March {
    const Stage *stage;
    const Fog *fog;
    double step;
    Veil veils[FOG_LEVELS]; // of one step in full light
} March;

// ---- One ray ----

// In voxels, from the centre of the first.
typedef struct Spot {
    float at[COURANT_MAX_AXES];
} Spot;

static Spot spot_on(const March *march, const Ray *ray, double distance) {
    const Triple place = triple_step(ray->origin, ray->direction, distance);
    Spot spot;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        spot.at[axis] =
            (float)((place.at[axis] / march->stage->size.at[axis] + 0.5) * march->fog->count[axis] - 0.5);
    return spot;
}

// Far enough inside for there to be a voxel beyond it.
static inline float within(float at, int count) {
    const float last = (float)count - 1.001F, above_first = at > 0 ? at : 0;
    return above_first < last ? above_first : last;
}

static inline Spot spot_within(const Fog *fog, float x, float y, float z) {
    return (Spot){{within(x, fog->count[0]), within(y, fog->count[1]), within(z, fog->count[2])}};
}

static inline Voxel between(Voxel a, Voxel b, float share) {
    return (Voxel){a.level + share * (b.level - a.level), a.light + share * (b.light - a.light)};
}

static inline Voxel voxel_at(const Fog *fog, Spot spot) {
    const int i = (int)spot.at[0], j = (int)spot.at[1], k = (int)spot.at[2], row = fog->count[0];
    const float x = spot.at[0] - (float)i, y = spot.at[1] - (float)j, z = spot.at[2] - (float)k;
    const Voxel *low = &fog->voxels[fog_index(fog->count, i, j, k)],
                *high = low + fog_index(fog->count, 0, 0, 1);
    return between(between(between(low[0], low[1], x), between(low[row], low[row + 1], x), y),
                   between(between(high[0], high[1], x), between(high[row], high[row + 1], x), y), z);
}

static inline bool is_foggy(const Fog *fog, Spot spot) {
    const unsigned i = (unsigned)spot.at[0], j = (unsigned)spot.at[1], k = (unsigned)spot.at[2];
    return fog
        ->is_foggy[fog_index(fog->blocks, (int)(i / FOG_BLOCK), (int)(j / FOG_BLOCK), (int)(k / FOG_BLOCK))];
}

static float light_on_floor(const March *march, const Ray *ray) {
    if (ray->last_axis != 2 || ray->direction.at[2] > 0)
        return 1;
    const Spot end = spot_on(march, ray, ray->leaves);
    return floor_ambient +
           (1 - floor_ambient) * voxel_at(march->fog, spot_within(march->fog, end.at[0], end.at[1], 0)).light;
}

static Veil follow(const March *march, const Ray *ray) {
    Veil veil = {.clearness = 1};
    if (!(ray->enters < ray->leaves))
        return veil;
    const Fog *fog = march->fog;
    const float steps = (float)((ray->leaves - ray->enters) / march->step);
    const Spot first = spot_on(march, ray, ray->enters + march->step / 2),
               second = spot_on(march, ray, ray->enters + 1.5 * march->step);
    const Spot pace = {{second.at[0] - first.at[0], second.at[1] - first.at[1], second.at[2] - first.at[2]}};
    for (int step = 0; (float)step < steps && veil.clearness > hidden; step++) {
        const float gone = (float)step;
        const Spot spot = spot_within(fog, first.at[0] + gone * pace.at[0], first.at[1] + gone * pace.at[1],
                                      first.at[2] + gone * pace.at[2]);
        if (!is_foggy(fog, spot))
            continue;
        const Voxel voxel = voxel_at(fog, spot);
        const Veil *own = &march->veils[(int)voxel.level];
        const float part = steps - gone < 1 ? steps - gone : 1; // a whole last step would show as stripes
        const float seen = part * veil.clearness, glow = seen * (ambient + direct * voxel.light);
        veil = (Veil){veil.red + glow * own->red, veil.green + glow * own->green,
                      veil.blue + glow * own->blue, veil.clearness - seen * (1 - own->clearness)};
    }
    veil.clearness *= light_on_floor(march, ray);
    return veil;
}

// ---- All of them ----

static void prepare(March *march, const ColourMap *map) {
    double crossed = 0; // voxels, squared, in a length of 1 along a ray
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        crossed += pow(march->stage->eye.at[axis] * march->fog->count[axis] / march->stage->size.at[axis], 2);
    march->step = step_in_voxels / sqrt(crossed);
    for (int level = 0; level < FOG_LEVELS; level++) {
        const Colour colour = colour_map_at(map, level / (FOG_LEVELS - 1.0));
        const float opacity = (float)-expm1(-march->fog->density[level] * march->step);
        march->veils[level] = (Veil){opacity * (float)colour.red, opacity * (float)colour.green,
                                     opacity * (float)colour.blue, 1 - opacity};
    }
}

// In pixels. Two rays for each voxel show all that there is, and the pixels between them are interpolated.
static double ray_spacing(const March *march, int zoom) {
    double voxel = INFINITY;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        voxel = fmin(voxel, march->stage->size.at[axis] / march->fog->count[axis]);
    return clamp(zoom * march->stage->scale * voxel / 2, 1.25, 0.75 * zoom + 0.75);
}

static Veil veil_between(Veil a, Veil b, float share) {
    return (Veil){a.red + share * (b.red - a.red), a.green + share * (b.green - a.green),
                  a.blue + share * (b.blue - a.blue), a.clearness + share * (b.clearness - a.clearness)};
}

static uint8_t veiled(uint8_t behind, float clearness, float own) {
    return (uint8_t)clamp((float)behind * clearness + own + 0.5, 0, UINT8_MAX);
}

static void lay_over(Canvas *canvas, Rect pixels, const Veil *veils, int columns, double spacing) {
    for (int row = 0; row < pixels.height; row++)
        for (int column = 0; column < pixels.width; column++) {
            const double x = column / spacing, y = row / spacing;
            const Veil *at = &veils[(int)y * columns + (int)x];
            const float across = (float)(x - (int)x);
            const Veil veil =
                veil_between(veil_between(at[0], at[1], across),
                             veil_between(at[columns], at[columns + 1], across), (float)(y - (int)y));
            Colour *pixel = canvas_at(canvas, pixels.left + column, pixels.top + row);
            *pixel = (Colour){veiled(pixel->red, veil.clearness, veil.red),
                              veiled(pixel->green, veil.clearness, veil.green),
                              veiled(pixel->blue, veil.clearness, veil.blue)};
        }
}

void march_draw(Canvas *canvas, Rect area, const Stage *stage, const Fog *fog, const ColourMap *map) {
    March march = {.stage = stage, .fog = fog};
    prepare(&march, map);
    const Rect pixels = canvas_pixels_of(canvas, area);
    const double spacing = ray_spacing(&march, canvas->zoom);
    const int columns = (int)(pixels.width / spacing) + 2, rows = (int)(pixels.height / spacing) + 2;
    Veil *veils = calloc((size_t)columns * (size_t)rows, sizeof *veils);
    if (!veils) {
        canvas->out_of_memory = true;
        return;
    }
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const Ray ray = stage_ray(stage, (Dot){area.left + (column * spacing + 0.5) / canvas->zoom,
                                                   area.top + (row * spacing + 0.5) / canvas->zoom});
            veils[row * columns + column] = follow(&march, &ray);
        }
    lay_over(canvas, pixels, veils, columns, spacing);
    free(veils);
}
