// An observed order is true only if all axes are refined alike. So the counts are multiples of their greatest
// common divisor where that is large enough, and it is the divisor that changes.
#include "compiler/commands/verify/grids.h"

#include <math.h>

enum { MOST_CELLS = 2000000000 };

static const double near_enough = 0.03;         // to the ratio that was asked for
static const double middle_band[] = {0.3, 0.7}; // of the way from one grid to the other, by ratio

static int common_divisor(int a, int b) {
    while (b) {
        const int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

Cells grids_own(const Grid *grid) {
    Cells cells = {0};
    for (int axis = 0; axis < grid->axis_count; axis++)
        cells.along[axis] = (int)grid->axes[axis].cells->value;
    return cells;
}

static int divisor_of(Cells cells) {
    return common_divisor(cells.along[0], common_divisor(cells.along[1], cells.along[2]));
}

static Cells with_divisor(const Grid *grid, double divisor) {
    Cells cells = grids_own(grid);
    const double own = divisor_of(cells);
    for (int axis = 0; axis < grid->axis_count; axis++)
        cells.along[axis] = (int)fmin(cells.along[axis] / own * divisor, MOST_CELLS);
    return cells;
}

// Stencils reach across a pole only if evenly many cells go round it.
static bool keeps_pole(const Grid *grid, Cells cells) {
    const int angle = grid->angle_axis;
    return angle == COURANT_NONE || cells.along[angle] % 2 == 0 || grids_own(grid).along[angle] % 2;
}

// An even count stays even, and so keeps a face in its middle.
static int scale_count(int own, double factor, int least_change) {
    const int unit = own % 2 ? 1 : 2;
    const double wanted = unit * round(own * factor / unit);
    const double change = (double)least_change * unit;
    return (int)fmin(fmax(factor > 1 ? fmax(wanted, own + change) : fmin(wanted, own - change), 1),
                     MOST_CELLS);
}

Cells grids_scale(const Grid *grid, double factor, int least_change) {
    Cells cells = grids_own(grid);
    const double own = divisor_of(cells);
    const double divisor = round(own * factor);
    if (fabs((divisor / (own * factor)) - 1) < near_enough && keeps_pole(grid, with_divisor(grid, divisor)) &&
        fabs(divisor - own) * cells.along[0] >= least_change * own)
        return with_divisor(grid, divisor);
    for (int axis = 0; axis < grid->axis_count; axis++)
        cells.along[axis] = scale_count(cells.along[axis], factor, least_change);
    return cells;
}

// Jumps tend to lie at halves, quarters or tenths of an axis, and should be on a face in every grid or none.
static double shared_faces(int own, int other) {
    const unsigned shared = (unsigned)common_divisor(own, other);
    return ((double)(shared & -shared) * MOST_CELLS) + shared;
}

Cells grids_between(const Grid *grid, Cells far) {
    const int own = divisor_of(grids_own(grid));
    const double factor = 1 / grids_spacing(grid, far);
    const double ends[] = {own * pow(factor, middle_band[0]), own * pow(factor, middle_band[1])};
    int best = 0;
    double best_score = 0;
    for (int divisor = (int)ceil(fmin(ends[0], ends[1])); divisor <= fmax(ends[0], ends[1]); divisor++) {
        const double score = shared_faces(own, divisor) - (fabs(log(divisor / (own * sqrt(factor)))) / 2);
        if (score > best_score && keeps_pole(grid, with_divisor(grid, divisor))) {
            best = divisor;
            best_score = score;
        }
    }
    return best ? with_divisor(grid, best) : grids_scale(grid, sqrt(factor), 1);
}

// An axis with few cells is the one most likely to be along for the ride, and so counts for less.
double grids_spacing(const Grid *grid, Cells cells) {
    const Cells own = grids_own(grid);
    double sum = 0;
    double weight = 0;
    for (int axis = 0; axis < grid->axis_count; axis++) {
        sum += own.along[axis] * log((double)own.along[axis] / cells.along[axis]);
        weight += own.along[axis];
    }
    return exp(sum / weight);
}

// A step along an angle is shortest in the first cell, beside the poles.
double grids_least_width(const Grid *grid, Cells cells) {
    double first_centre[COURANT_MAX_AXES] = {0};
    double least = INFINITY;
    for (int a = 0; a < grid->axis_count; a++) {
        const Axis *axis = &grid->axes[a];
        const double cell = axis->cells->value / cells.along[a];
        first_centre[a] = axis_coordinate(axis, cell / 2);
        const double scale = term_value_at(axis->scale, first_centre);
        for (int i = 0; i < (axis->map ? cells.along[a] : 1); i++)
            least = fmin(least,
                         scale * (axis_coordinate(axis, (i + 1) * cell) - axis_coordinate(axis, i * cell)));
    }
    return least;
}

const char *grids_name(Arena *arena, const Grid *grid, Cells cells) {
    const char *text = "";
    for (int axis = 0; axis < grid->axis_count; axis++)
        text = arena_format(arena, "%s%s%d", text, axis ? " x " : "", cells.along[axis]);
    return text;
}
