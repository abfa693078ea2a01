#include "compiler/commands/verify/lattice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/verify/interpolate.h"

static int axis_count(const Lattice *lattice) {
    return lattice->grid ? lattice->grid->axis_count : 0;
}

static Line line_of(const Lattice *lattice, int axis) {
    return (Line){lattice->cells[axis], (lattice->stagger & axis_bit(axis)) != 0,
                  lattice->grid->axes[axis].periodic};
}

size_t lattice_size(const Lattice *lattice) {
    size_t size = 1;
    for (int axis = 0; axis < axis_count(lattice); axis++)
        size *= (size_t)line_length(line_of(lattice, axis));
    return size;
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
static bool resample_along(int axis, const Lattice *from, const double *values, const Lattice *to,
                           double *result) {
    Interpolator interpolator;
    if (!interpolator_open(&interpolator, line_of(from, axis), line_of(to, axis)))
        return false;
    size_t stride = 1;
    for (int before = 0; before < axis; before++)
        stride *= (size_t)line_length(line_of(from, before));
    const size_t from_block = stride * (size_t)line_length(interpolator.from);
    const size_t to_block = stride * (size_t)line_length(interpolator.to);
    const size_t blocks = lattice_size(from) / from_block;
    for (size_t block = 0; block < blocks; block++)
        for (size_t i = 0; i < stride; i++)
            interpolator_apply(&interpolator, values + (block * from_block) + i,
                               result + (block * to_block) + i, stride);
    interpolator_close(&interpolator);
    return true;
}

bool lattice_resample(const Lattice *from, const double *values, const Lattice *to, double *result) {
    Lattice now = *from;
    double *latest = NULL;
    for (int axis = 0; axis < axis_count(from); axis++) {
        Lattice next = now;
        next.cells[axis] = to->cells[axis];
        if (next.cells[axis] == now.cells[axis])
            continue;
        double *moved = calloc(lattice_size(&next), sizeof *moved);
        const bool is_moved = moved && resample_along(axis, &now, latest ? latest : values, &next, moved);
        free(latest);
        latest = moved;
        now = next;
        if (!is_moved) {
            free(moved);
            return false;
        }
    }
    memcpy(result, latest ? latest : values, lattice_size(to) * sizeof *result);
    free(latest);
    return true;
}
