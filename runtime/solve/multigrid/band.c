#include "runtime/solve/multigrid/band.h"

// A pivot that is this small against the terms that made it is the rounding of floats.
static const double null_pivot = 1e-5;

BandOrder band_order(const Stencil *stencil) {
    const Shape *shape = &stencil->shape;
    BandOrder order = {.count = stencil->field_count * shape_points(shape),
                       .reach = stencil->field_count - 1};
    for (int axis = X; axis < AXES; axis++) {
        order.steps[axis] = stencil->field_count;
        for (int other = X; other < AXES; other++)
            if (shape->length[other] < shape->length[axis] ||
                (shape->length[other] == shape->length[axis] && other < axis))
                order.steps[axis] *= shape->length[other];
        order.reach += order.steps[axis] * index_min(shape->length[axis] - 1, 1 + shape->is_periodic[axis]);
    }
    return order;
}

// A ring is numbered from both ends of its seam in turn.
static inline int64_t place_of(const Shape *shape, int axis, int64_t index) {
    if (!shape->is_periodic[axis])
        return index;
    return 2 * index < shape->length[axis] ? 2 * index : 2 * (shape->length[axis] - index) - 1;
}

static inline int64_t first_unknown(const Band *band, const Shape *shape, int64_t i, int64_t j, int64_t k) {
    const int64_t *steps = band->order.steps;
    return place_of(shape, X, i) * steps[X] + place_of(shape, Y, j) * steps[Y] +
           place_of(shape, Z, k) * steps[Z];
}

// Indexed by a column's distance from the diagonal.
static inline double *band_row(const Band *band, int64_t unknown) {
    return band->factors + unknown * (2 * band->order.reach + 1) + band->order.reach;
}

// Returns false if the entry points beyond a wall.
static bool follow(const Shape *shape, int entry, int64_t point[AXES]) {
    for (int axis = X; axis < AXES; axis++) {
        point[axis] += entry_offset(entry, axis);
        if (shape->is_periodic[axis])
            point[axis] = index_wrap(point[axis], shape->length[axis]);
        else if (point[axis] < 0 || point[axis] >= shape->length[axis])
            return false;
    }
    return true;
}

static void assemble_entry(const Band *band, const Stencil *stencil, int row, int column, int entry) {
    const Shape *shape = &stencil->shape;
    const float *array = stencil_block(stencil, row, column)->entries[entry];
    for (int64_t k = 0; k < shape->length[Z]; k++)
        for (int64_t j = 0; j < shape->length[Y]; j++)
            for (int64_t i = 0; i < shape->length[X]; i++) {
                int64_t read[AXES] = {i, j, k};
                if (!follow(shape, entry, read))
                    continue;
                const int64_t unknown = first_unknown(band, shape, i, j, k) + row;
                const int64_t other = first_unknown(band, shape, read[X], read[Y], read[Z]) + column;
                band_row(band, unknown)[other - unknown] += (double)array[i + shape_row(shape, j, k)];
            }
}

static void assemble_sums(const Band *band, const Stencil *stencil, int row, int column, double *sums) {
    const Shape *shape = &stencil->shape;
    const float *array = stencil_block(stencil, row, column)->sums;
    for (int64_t k = 0; k < shape->length[Z]; k++)
        for (int64_t j = 0; j < shape->length[Y]; j++)
            for (int64_t i = 0; i < shape->length[X]; i++) {
                const int64_t unknown = first_unknown(band, shape, i, j, k) + row;
                sums[unknown * stencil->field_count + column] = (double)array[i + shape_row(shape, j, k)];
                if (row == column)
                    band->numbers[unknown] =
                        (double)stencil_block(stencil, row, row)->entries[CENTRE][i + shape_row(shape, j, k)];
            }
}

// Leaves the stencil's own diagonal in `numbers`.
static void assemble(const Band *band, const Stencil *stencil, double *sums) {
    for (int row = 0; row < stencil->field_count; row++)
        for (int column = 0; column < stencil->field_count; column++) {
            const Block *block = stencil_block(stencil, row, column);
            for (int entry = 0; entry < ENTRIES; entry++)
                if (block->entries[entry])
                    assemble_entry(band, stencil, row, column, entry);
            if (block->sums)
                assemble_sums(band, stencil, row, column, sums);
        }
}

// As in Grassmann, Taksar and Heyman's elimination, a pivot comes from its row's sum, and so is exactly 0 for
// the last point of a floating region. That point is then tied down.
static double find_pivot(const Band *band, int64_t unknown, int field_count, double *sum) {
    const double *row = band_row(band, unknown);
    double pivot = *sum;
    double size = fabs(*sum);
    for (int64_t n = field_count; n <= band->order.reach; n += field_count) {
        pivot -= row[n];
        size += fabs(row[n]);
    }
    if (fabs(pivot) > null_pivot * size)
        return pivot;
    *sum += band->numbers[unknown] - pivot;
    return band->numbers[unknown];
}

static void eliminate(Band *band, int64_t unknown, int field_count, double *sums) {
    double *own_sums = sums + unknown * field_count;
    const double pivot = find_pivot(band, unknown, field_count, &own_sums[unknown % field_count]);
    double *row = band_row(band, unknown);
    row[0] = pivot != 0 ? 1 / pivot : 0;
    band->has_negative_pivot |= pivot < 0;
    const int64_t reach = index_min(band->order.reach, band->order.count - 1 - unknown);
    for (int64_t below = 1; below <= reach; below++) {
        double *target = band_row(band, unknown + below) - below;
        const double factor = target[0] * row[0];
        target[0] = factor;
        if (factor == 0)
            continue;
        for (int64_t n = 1; n <= reach; n++)
            target[n] -= factor * row[n];
        for (int field = 0; field < field_count; field++)
            own_sums[below * field_count + field] -= factor * own_sums[field];
    }
}

bool band_factorize(Band *band, const Stencil *stencil, Heap *heap) {
    *band = (Band){.order = band_order(stencil)};
    Heap passing = {.run = heap->run, .site = heap->site};
    const int64_t count = band->order.count;
    band->factors = heap_take(heap, count * (2 * band->order.reach + 1), sizeof(double));
    band->numbers = band->factors ? heap_take(heap, count, sizeof(double)) : NULL;
    double *sums = band->numbers ? heap_take(&passing, count * stencil->field_count, sizeof(double)) : NULL;
    if (!sums)
        return false;
    assemble(band, stencil, sums);
    for (int64_t unknown = 0; unknown < count; unknown++)
        eliminate(band, unknown, stencil->field_count, sums);
    heap_release(&passing);
    return true;
}

// The nearest unknown comes last in each sum, so that the rest need not wait for it.
static void substitute(const Band *band) {
    double *numbers = band->numbers;
    const int64_t count = band->order.count;
    for (int64_t unknown = 0; unknown < count; unknown++) {
        const double *row = band_row(band, unknown);
        double number = numbers[unknown];
        for (int64_t n = index_min(band->order.reach, unknown); n > 0; n--)
            number -= row[-n] * numbers[unknown - n];
        numbers[unknown] = number;
    }
    for (int64_t unknown = count - 1; unknown >= 0; unknown--) {
        const double *row = band_row(band, unknown);
        double number = numbers[unknown];
        for (int64_t n = index_min(band->order.reach, count - 1 - unknown); n > 0; n--)
            number -= row[n] * numbers[unknown + n];
        numbers[unknown] = number * row[0];
    }
}

static void exchange(const Band *band, const Level *level, bool is_going_in) {
    const Shape *shape = &level->stencil.shape;
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t k = 0; k < shape->length[Z]; k++)
            for (int64_t j = 0; j < shape->length[Y]; j++) {
                const float *source = level->fields[field].source + shape_row(shape, j, k);
                float *values = level->fields[field].values + shape_row(shape, j, k);
                double *numbers = band->numbers + first_unknown(band, shape, 0, j, k) + field;
                for (int64_t i = 0; i < shape->length[X]; i++) {
                    double *number = numbers + place_of(shape, X, i) * band->order.steps[X];
                    if (is_going_in)
                        *number = (double)source[i];
                    else
                        values[i] = (float)*number;
                }
            }
}

void band_solve(const Band *band, const Level *level) {
    exchange(band, level, true);
    substitute(band);
    exchange(band, level, false);
}

void band_solve_precisely(const Band *band, const Level *level, double *list) {
    const Shape *shape = &level->stencil.shape;
    exchange(band, level, true);
    substitute(band);
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t k = 0; k < shape->length[Z]; k++)
            for (int64_t j = 0; j < shape->length[Y]; j++)
                for (int64_t i = 0; i < shape->length[X]; i++)
                    *list++ = band->numbers[first_unknown(band, shape, i, j, k) + field];
}
