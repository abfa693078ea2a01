#include "runtime/domain/spread.h"

#include <stdlib.h>

static double period_of(const DomainAxis *axis) {
    return axis->periodic ? axis->coordinates.straight[1][axis->cells] - axis->coordinates.straight[1][0] : 0;
}

static void add_line(Spread *spread, const double *coordinates, double period) {
    spread->lines[spread->line_count] = coordinates;
    spread->periods[spread->line_count++] = period;
}

// From polar coordinates to straight ones: all the cosines' parts, and then all the sines'.
static double *straightened(const double *radii, const double *angles, int64_t count, double winding) {
    double *parts = calloc((size_t)count + 1, 2 * sizeof *parts);
    for (int64_t i = 0; parts && i < count; i++) {
        parts[i] = radii[i] * cos(winding * angles[i]) / fmax(winding, 1);
        parts[count + i] = radii[i] * sin(winding * angles[i]) / fmax(winding, 1);
    }
    return parts;
}

static int angle_axis_of(CourantGeometry geometry, int axis_count) {
    if (geometry == COURANT_POLAR || geometry == COURANT_CYLINDRICAL)
        return axis_count == (geometry == COURANT_POLAR ? 2 : 3) ? 1 : COURANT_NONE;
    return geometry == COURANT_SPHERICAL ? 2 : COURANT_NONE;
}

static bool find_lines(Spread *spread, const Domain *domain, CourantGeometry geometry, int32_t set) {
    const DomainSet *points = &domain->sets[set];
    double *const *places = set == COURANT_VERTICES ? domain->rest : points->places;
    const int count = set == COURANT_VERTICES ? 3 : points->form->dimensions;
    if (geometry == COURANT_SPHERICAL && count > 1) {
        spread->meridians = straightened(places[0], places[1], points->count, 1);
        if (!spread->meridians)
            return false;
        add_line(spread, spread->meridians + points->count, 0);
        add_line(spread, spread->meridians, 0);
    }
    for (int axis = spread->line_count; axis < count; axis++) {
        if (axis == angle_axis_of(geometry, count)) {
            spread->angles = places[axis];
            spread->turn = period_of(&domain->axes[axis]);
        } else {
            add_line(spread, places[axis], period_of(&domain->axes[axis]));
        }
    }
    return true;
}

static void add_to_cloud(Cloud *cloud, const double *coordinates, double period) {
    cloud->coordinates[cloud->axis_count] = coordinates;
    cloud->rulers[cloud->axis_count++].period = period;
}

// A sector that repeats is opened out to a whole circle, where its ends meet, and shrunk by as much.
bool spread_open(Spread *spread, const Domain *domain, CourantGeometry geometry, int32_t set, double radius) {
    const int64_t count = domain->sets[set].count;
    *spread = (Spread){.cloud = {.count = count, .radius = radius}};
    if (!find_lines(spread, domain, geometry, set))
        return false;
    if (spread->angles) {
        const double winding = spread->turn > 0 ? 2 * M_PI / spread->turn : 1;
        spread->plane = straightened(spread->lines[0], spread->angles, count, winding);
        if (!spread->plane)
            return false;
        add_to_cloud(&spread->cloud, spread->plane, 0);
        add_to_cloud(&spread->cloud, spread->plane + count, 0);
    }
    for (int line = spread->angles != NULL; line < spread->line_count; line++)
        add_to_cloud(&spread->cloud, spread->lines[line], spread->periods[line]);
    return true;
}

void spread_close(Spread *spread) {
    free(spread->meridians);
    free(spread->plane);
}

static double short_way(double whole, double period) {
    return period > 0 && fabs(whole) > period / 2 ? remainder(whole, period) : whole;
}

Distance spread_distance(const Spread *spread, int32_t a, int32_t b) {
    double square = 0, size = 0;
    for (int line = 0; line < spread->line_count; line++) {
        const double *places = spread->lines[line];
        const double gap = short_way(places[b] - places[a], spread->periods[line]);
        square += gap * gap;
        size += fabs(places[a]) + fabs(places[b]);
    }
    if (spread->meridians) // a colatitude is up to π
        size *= 1 + M_PI;
    if (spread->angles) {
        const double *arms = spread->lines[0], *angles = spread->angles;
        const double across = 2 * sin(short_way(angles[b] - angles[a], spread->turn) / 2);
        square += arms[a] * arms[b] * across * across;
        size += fabs(arms[a] * angles[a]) + fabs(arms[b] * angles[b]);
    }
    return (Distance){sqrt(square), size};
}
