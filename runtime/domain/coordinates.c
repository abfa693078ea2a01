// Positions along an axis are counted in half cells: face i is at 2i, and centre i at 2i + 1.
#include "runtime/domain/coordinates.h"

#include <math.h>
#include <stdlib.h>

enum { CENTRES, FACES };

// Through this many half cells, a polynomial stands for the map as accurately as the highest order needs.
enum { LOCATE_POINTS = 8 };

static int64_t table_length(const DomainAxis *axis) {
    return axis->cells + 2 * axis->halo + 1 + COURANT_MAX_LANES;
}

static int table_count(const DomainAxis *axis) {
    return axis->periodic ? 4 : 2;
}

double coordinates_bytes(const DomainAxis *axis) {
    return (double)table_length(axis) * table_count(axis) * (double)sizeof(double);
}

static double *table(const DomainAxis *axis, bool wrapped, int place) {
    return axis->tables + (place + (wrapped && axis->periodic ? 2 : 0)) * table_length(axis) + axis->halo;
}

static double *entry(const DomainAxis *axis, bool wrapped, int64_t half) {
    const bool is_centre = half % 2 != 0;
    return table(axis, wrapped, is_centre ? CENTRES : FACES) + (half - is_centre) / 2;
}

static double straight_at(const DomainAxis *axis, int64_t half) {
    return *entry(axis, false, half);
}

static bool is_mapped(const DomainAxis *axis) {
    return axis->form && axis->form->map;
}

static double uniform_at(const DomainAxis *axis, int64_t half) {
    if (half == 2 * axis->cells)
        return axis->high;
    return axis->low + (axis->high - axis->low) * (double)half / (double)(2 * axis->cells);
}

static bool compute(const DomainAxis *axis, CourantContext *context, int64_t half) {
    double coordinate = uniform_at(axis, half);
    if (is_mapped(axis)) {
        context->slots[COURANT_SLOT_ARGUMENT] = coordinate;
        if (axis->form->map(context) != 0)
            return false;
        coordinate = context->slots[COURANT_SLOT_RESULT];
    }
    *entry(axis, false, half) = coordinate;
    return true;
}

static bool check_rises(const DomainAxis *axis, int64_t half, Error *error) {
    const double coordinate = straight_at(axis, half);
    if (isfinite(coordinate) && (half == 0 || coordinate > straight_at(axis, half - 1)))
        return true;
    const char *name = axis->form->name;
    if (!is_mapped(axis))
        return fail(error, STATUS_BAD_INPUT, "the cells of '%s' are too small to tell apart near %g", name,
                    coordinate);
    return fail(error, STATUS_BAD_INPUT, "the map of '%s' must be finite and rise, but %s at %s = %g", name,
                isfinite(coordinate) ? "does not rise" : "is not finite", name, uniform_at(axis, half));
}

// Needs every point that is nearer to the domain than `half` is.
static bool extend(const DomainAxis *axis, CourantContext *context, int64_t half) {
    const int64_t last = 2 * axis->cells;
    const int64_t end = half < 0 ? 0 : last;
    if (is_mapped(axis) && axis->periodic) {
        const double length = straight_at(axis, last) - straight_at(axis, 0);
        *entry(axis, false, half) =
            half < 0 ? straight_at(axis, half + last) - length : straight_at(axis, half - last) + length;
        return true;
    }
    if (is_mapped(axis) && axis->form->mirrors_map) {
        *entry(axis, false, half) = 2 * straight_at(axis, end) - straight_at(axis, 2 * end - half);
        return true;
    }
    return compute(axis, context, half);
}

static bool fill(const DomainAxis *axis, CourantContext *context, Error *error) {
    const int64_t last = 2 * axis->cells;
    const int64_t reach = 2 * axis->halo;
    for (int64_t half = 0; half <= last; half++)
        if (!compute(axis, context, half) || !check_rises(axis, half, error))
            return false;
    for (int64_t beyond = 1; beyond <= reach; beyond++)
        if (!extend(axis, context, -beyond) || !extend(axis, context, last + beyond))
            return false;
    if (!extend(axis, context, last + reach + 1))
        return false;
    for (int64_t half = -reach; axis->periodic && half <= last + reach + 1; half++)
        *entry(axis, true, half) = straight_at(axis, index_wrap(half, last));
    return true;
}

bool coordinates_build(DomainAxis *axis, CourantContext *context, Error *error) {
    axis->tables = calloc((size_t)(table_length(axis) * table_count(axis)), sizeof(double));
    if (!axis->tables)
        return fail(error, STATUS_RUN_FAILED, "out of memory for the grid's coordinates");
    for (int place = CENTRES; place <= FACES; place++) {
        axis->coordinates.straight[place] = table(axis, false, place);
        axis->coordinates.wrapped[place] = table(axis, true, place);
    }
    return fill(axis, context, error);
}

void coordinates_free(DomainAxis *axis) {
    free(axis->tables);
    axis->tables = NULL;
}

// The last half cell that is not beyond a coordinate within the domain.
static int64_t half_before(const DomainAxis *axis, double coordinate) {
    int64_t low = 0;
    int64_t high = 2 * axis->cells;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        if (straight_at(axis, middle) <= coordinate)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// A polynomial in Newton's form on the points 0, 1, 2 and so on.
typedef struct LocalMap {
    double differences[LOCATE_POINTS];
    int count;
} LocalMap;

static LocalMap fit(const DomainAxis *axis, int64_t first, int count) {
    LocalMap map = {.count = count};
    for (int i = 0; i < count; i++)
        map.differences[i] = straight_at(axis, first + i);
    for (int level = 1; level < count; level++)
        for (int i = count - 1; i >= level; i--)
            map.differences[i] = (map.differences[i] - map.differences[i - 1]) / level;
    return map;
}

// Newton's method, kept by bisection between `low` and `low + 1`.
static double invert(const LocalMap *map, double coordinate, double low) {
    double high = low + 1;
    double guess = low + 0.5;
    for (int iteration = 0; iteration < 60; iteration++) {
        double value = 0;
        double slope = 0;
        for (int i = map->count - 1; i >= 0; i--) {
            slope = slope * (guess - i) + value;
            value = value * (guess - i) + map->differences[i];
        }
        *(value < coordinate ? &low : &high) = guess;
        const double better = guess - (value - coordinate) / slope;
        if (fabs(better - guess) < 1e-10)
            return better;
        guess = better > low && better < high ? better : (low + high) / 2;
    }
    return guess;
}

// Kernels call this on any thread, where the map itself, which works through the slots, cannot be used.
double coordinates_locate(const DomainAxis *axis, double coordinate) {
    const int64_t last = 2 * axis->cells;
    if (!(coordinate > straight_at(axis, 0)))
        return 0;
    if (coordinate >= straight_at(axis, last))
        return (double)axis->cells;
    const int64_t half = half_before(axis, coordinate);
    if (coordinate == straight_at(axis, half))
        return (double)half / 2;
    const int count = (int)index_min(LOCATE_POINTS, last + 1);
    const int64_t first = index_max(0, index_min(half + 1 - count / 2, last + 1 - count));
    const LocalMap map = fit(axis, first, count);
    return ((double)first + invert(&map, coordinate, (double)(half - first))) / 2;
}
