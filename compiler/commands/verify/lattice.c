#include "compiler/commands/verify/lattice.h"

#include <math.h>
#include <string.h>

#include "compiler/commands/verify/interpolate.h"

static int axis_count(const Lattice *lattice) {
    return lattice->grid ? lattice->grid->axis_count : 0;
}

static Line line_of(const Lattice *lattice, int axis) {
    return (Line){lattice->cells.along[axis], (lattice->stagger & axis_bit(axis)) != 0,
                  lattice->grid->axes[axis].periodic};
}

static size_t stride_of(const Lattice *lattice, int axis) {
    size_t stride = 1;
    for (int before = 0; before < axis; before++)
        stride *= (size_t)line_length(line_of(lattice, before));
    return stride;
}

size_t lattice_size(const Lattice *lattice) {
    return lattice->census ? lattice->census->count : stride_of(lattice, axis_count(lattice));
}

bool lattice_is_field(const Lattice *lattice) {
    return lattice->grid || courant_set_of(lattice->stagger);
}

// Moved along each axis by a fraction of a cell, but not through a wall.
static void place(const Lattice *lattice, size_t index, double shift, double position[COURANT_MAX_AXES]) {
    for (int a = 0; a < axis_count(lattice); a++) {
        const Axis *axis = &lattice->grid->axes[a];
        const Line line = line_of(lattice, a);
        const size_t length = (size_t)line_length(line);
        double cells = (double)(index % length) + (line.is_on_faces ? 0 : 0.5) + shift;
        index /= length;
        cells = line.is_periodic ? cells : fmin(fmax(cells, 0), line.cells);
        position[a] = axis_coordinate(axis, cells * (axis->cells->value / line.cells));
    }
}

void lattice_position(const Lattice *lattice, size_t index, double position[COURANT_MAX_AXES]) {
    place(lattice, index, 0, position);
}

void lattice_mask(const Lattice *lattice, double *values) {
    const size_t size = lattice->grid && lattice->grid->holes.count ? lattice_size(lattice) : 0;
    for (size_t i = 0; i < size; i++) {
        double position[COURANT_MAX_AXES] = {0};
        lattice_position(lattice, i, position);
        EACH (hole, lattice->grid->holes)
            values[i] = term_value_at(hole->covers, position) != 0 ? NAN : values[i];
    }
}

static double volume_about(const Lattice *lattice, size_t index) {
    if (lattice->census && lattice->census->sizes)
        return lattice->census->sizes[index];
    double low[COURANT_MAX_AXES] = {0};
    double high[COURANT_MAX_AXES] = {0};
    place(lattice, index, -0.5, low);
    place(lattice, index, 0.5, high);
    double volume = 1;
    for (int a = 0; a < axis_count(lattice); a++) {
        const Term *cumulative = lattice->grid->axes[a].cumulative;
        const double length =
            cumulative ? term_value_at(cumulative, high) - term_value_at(cumulative, low) : high[a] - low[a];
        volume *= fmax(length, 0); // a periodic axis's map need not rise beyond its ends
    }
    return volume;
}

void lattice_weigh(const Lattice *lattice, double *weights) {
    const size_t size = lattice_size(lattice);
    for (size_t i = 0; i < size; i++)
        weights[i] = volume_about(lattice, i);
    lattice_mask(lattice, weights);
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += isnan(weights[i]) ? 0 : weights[i];
    for (size_t i = 0; i < size; i++)
        weights[i] /= total;
}

// The two lattices differ along this axis alone.
static const double *resample_along(Arena *arena, int axis, const Lattice *from, const double *values,
                                    const Lattice *to) {
    const Interpolator interpolator = interpolator_between(arena, line_of(from, axis), line_of(to, axis));
    const size_t stride = stride_of(from, axis);
    const size_t from_block = stride_of(from, axis + 1);
    const size_t to_block = stride_of(to, axis + 1);
    double *result = NEW_ARRAY(arena, double, lattice_size(to));
    for (size_t block = 0; block < lattice_size(from) / from_block; block++)
        for (size_t i = 0; i < stride; i++)
            interpolator_apply(&interpolator, values + (block * from_block) + i,
                               result + (block * to_block) + i, stride);
    return result;
}

void lattice_resample(Arena *arena, const Lattice *from, const double *values, const Lattice *to,
                      double *result) {
    if (from->census) {
        census_carry(arena, from->census, values, to->census, result);
        return;
    }
    const ArenaMark mark = arena_mark(arena);
    Lattice now = *from;
    for (int axis = 0; axis < axis_count(from); axis++) {
        Lattice next = now;
        next.cells.along[axis] = to->cells.along[axis];
        values = resample_along(arena, axis, &now, values, &next);
        now = next;
    }
    memcpy(result, values, lattice_size(to) * sizeof *result);
    arena_rewind(arena, mark);
}

void lattice_add_steepness(const Lattice *lattice, const double *values, Steepness *steepness) {
    const size_t size = lattice_size(lattice);
    for (int axis = 0; axis < axis_count(lattice); axis++) {
        const Line line = line_of(lattice, axis);
        const size_t stride = stride_of(lattice, axis);
        for (size_t i = 0; i < size; i++) {
            const int at = (int)(i / stride % (size_t)line_length(line));
            const double *row = values + i - ((size_t)at * stride);
            if (!isfinite(line_value(line, row, stride, at - 4) + line_value(line, row, stride, at + 4)))
                continue;
            const double step = fabs(line_value(line, row, stride, at + 1) - values[i]);
            steepness->across_one = fmax(steepness->across_one, step);
            steepness->across_four =
                fmax(steepness->across_four,
                     fabs(line_value(line, row, stride, at + 2) - line_value(line, row, stride, at - 2)));
            steepness->mean += isfinite(step) ? step / (double)size : 0;
            steepness->count += step > steepness->threshold;
        }
    }
}
