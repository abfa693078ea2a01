#include "runtime/solve/multigrid/volumes.h"

enum { SAMPLES = 5, COST_PER_POINT = 12, LINKS_PER_LOPSIDED = 4 };

static const double widest_range =
    1e6; // along one axis; a drift is symmetric too, but with exponential factors
static const float slight_mismatch = 1e-4F;

// The quotient of the links up and down between two slabs, at the first place from `start` on where there are
// both; or 0.
static double sample_ratio(const Block *block, const Shape *shape, int axis, int64_t index, int64_t start,
                           int64_t end) {
    const int fast = axis == X ? Y : X;
    const int slow = axis == Z ? Y : Z;
    const float *up = block->entries[CENTRE + entry_step(axis)] + index * shape->stride[axis];
    const float *down = block->entries[CENTRE - entry_step(axis)] + (index + 1) * shape->stride[axis];
    for (int64_t n = start; n < end; n++) {
        const int64_t at =
            n % shape->length[fast] * shape->stride[fast] + n / shape->length[fast] * shape->stride[slow];
        if (up[at] < 0 && down[at] < 0)
            return (double)up[at] / (double)down[at];
    }
    return 0;
}

// The median of a few places, since some may be at a wall or in a cut cell.
static double typical_ratio(const Block *block, const Shape *shape, int axis, int64_t index) {
    const int64_t places = shape_points(shape) / shape->length[axis];
    double ratios[SAMPLES];
    int count = 0;
    for (int64_t n = 0; n < SAMPLES; n++) {
        const double ratio = sample_ratio(block, shape, axis, index, places * (2 * n + 1) / (2 * SAMPLES + 1),
                                          index_min(places, 1 + places * (2 * n + 3) / (2 * SAMPLES + 1)));
        if (ratio == 0)
            continue;
        int place = count++;
        for (; place > 0 && ratios[place - 1] > ratio; place--)
            ratios[place] = ratios[place - 1];
        ratios[place] = ratio;
    }
    return count > 0 ? ratios[count / 2] : 1;
}

// Returns false if the factors range too widely.
static bool find_factors(float *factors, const Block *block, const Shape *shape, int axis) {
    const int64_t length = shape->length[axis];
    const bool is_linked =
        block->entries[CENTRE + entry_step(axis)] && block->entries[CENTRE - entry_step(axis)];
    double factor = 1;
    double least = 1;
    double most = 1;
    for (int64_t index = 0; index < length; index++) {
        least = fmin(least, factor);
        most = fmax(most, factor);
        if (most > widest_range * least)
            return false;
        factors[index] = (float)factor;
        if (is_linked && index + 1 < length)
            factor *= typical_ratio(block, shape, axis, index);
    }
    const float middle = ldexpf(1, ilogb(least * most) / 2);
    for (int64_t index = 0; index < length; index++)
        factors[index] /= middle;
    factors[-1] = factors[length - 1];
    factors[length] = factors[0];
    return true;
}

typedef struct Scaling {
    const Volumes *volumes;
    const Stencil *stencil;
    int field;
    _Atomic int64_t link_count, lopsided_count;
} Scaling;

VECTORIZED static void compare_links(Scaling *scaling, const float *there, const float *back, int entry,
                                     int64_t j, int64_t k) {
    const float *const *along = scaling->volumes->along;
    const float own = along[Y][j] * along[Z][k];
    const float other = along[Y][j + entry_offset(entry, Y)] * along[Z][k + entry_offset(entry, Z)];
    const float *others = along[X] + entry_offset(entry, X);
    const int64_t length = scaling->stencil->shape.length[X];
    LaneMask links = {0};
    LaneMask lopsided = {0};
    for (int64_t i = 0; i < length; i += LANE_COUNT) {
        const Lanes first = LOAD(there + i) * (own * LOAD(along[X] + i));
        const Lanes second = LOAD(back + i) * (other * LOAD(others + i));
        links -= WITHIN(i, length) & (first != 0);
        lopsided -= WITHIN(i, length) & (MAGNITUDE(first - second) > slight_mismatch * MAGNITUDE(first));
    }
    scaling->link_count += lanes_total(&links);
    scaling->lopsided_count += lanes_total(&lopsided);
}

static void compare_row(void *context, const Hand *hand, int64_t j, int64_t k) {
    Scaling *scaling = context;
    const Shape *shape = &scaling->stencil->shape;
    const Block *block = stencil_block(scaling->stencil, scaling->field, scaling->field);
    const int64_t at = shape_row(shape, j, k);
    for (int entry = CENTRE + 1; entry < ENTRIES; entry++) {
        const float *there = block->entries[entry];
        const float *back = block->entries[entry_opposite(entry)];
        if (there || back)
            compare_links(scaling, there ? there + at : hand->team->zeros,
                          back ? back + at + entry_shift(entry, shape) : hand->team->zeros, entry, j, k);
    }
}

VECTORIZED void volumes_multiply(const Volumes *volumes, float *row, int64_t j, int64_t k, int64_t width) {
    const float *along_x = volumes->along[X];
    if (!along_x)
        return;
    const float across = volumes->along[Y][j] * volumes->along[Z][k];
    for (int64_t i = 0; i < width; i += LANE_COUNT)
        STORE(row + i, LOAD(row + i) * (across * LOAD(along_x + i)));
}

static void multiply_row(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    const Scaling *scaling = context;
    const Shape *shape = &scaling->stencil->shape;
    for (int column = 0; column < scaling->stencil->field_count; column++) {
        const Block *block = stencil_block(scaling->stencil, scaling->field, column);
        for (int entry = 0; entry < ENTRIES; entry++) {
            float *array = entry == CENTRE ? block->sums : block->entries[entry];
            if (!array)
                continue;
            volumes_multiply(scaling->volumes, array + shape_row(shape, j, k), j, k, shape->width);
            shape_seal(shape, array, j, k);
        }
    }
}

bool volumes_apply(Volumes *volumes, const Stencil *stencil, int field, const Team *team, Heap *heap) {
    const Shape *shape = &stencil->shape;
    Volumes found = {0};
    *volumes = found;
    for (int axis = X; axis < AXES; axis++) {
        float *factors = heap_take(heap, shape->length[axis] + 2 * (int64_t)LANE_COUNT + 1, sizeof(float));
        if (!factors)
            return false;
        found.along[axis] = factors + LANE_COUNT;
        if (!find_factors(factors + LANE_COUNT, stencil_block(stencil, field, field), shape, axis))
            return true;
    }
    Scaling scaling = {.volumes = &found, .stencil = stencil, .field = field};
    team_each_row(team, shape, COST_PER_POINT, compare_row, &scaling);
    if (scaling.lopsided_count * LINKS_PER_LOPSIDED > scaling.link_count)
        return true;
    team_each_row(team, shape, COST_PER_POINT, multiply_row, &scaling);
    found.give_symmetry = scaling.lopsided_count == 0;
    *volumes = found;
    return true;
}
