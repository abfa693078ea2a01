#include "runtime/solve/matrix.h"

#include "runtime/base/gsl_errors.h"
#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/algebra/stencil_matrix.h"
#include "runtime/solve/dense.h"
#include "runtime/solve/equilibrate.h"
#include "runtime/solve/floating.h"
#include "runtime/solve/sets/jacobian.h"

// ---- Numbering ----

static int64_t extent_along(const Space *space, int axis) {
    int64_t extent = 1;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        if (space->problem->unknowns[i].is_field)
            extent = index_max(extent, space_points(space, i).high[axis]);
    return extent;
}

// A periodic axis is numbered from both ends at once, which doubles the band instead of filling its corners.
static int64_t folded(int64_t index, int64_t extent) {
    return 2 * index < extent ? 2 * index : 2 * (extent - 1 - index) + 1;
}

// The axis that should be slowest has the most points for the band that it makes.
static double slowness(const Space *space, int axis) {
    return (double)extent_along(space, axis) / (space->run->domain.axes[axis].periodic ? 2 : 1) + axis / 8.0;
}

static bool number_axis(Numbering *numbering, Holding *keeper, int axis) {
    const Space *space = numbering->space;
    const int64_t extent = extent_along(space, axis);
    int64_t stride = numbering->field_count;
    for (int other = 0; other < COURANT_MAX_AXES; other++)
        stride *= slowness(space, other) < slowness(space, axis) ? extent_along(space, other) : 1;
    numbering->places[axis] = holding_take(keeper, extent, sizeof(int32_t));
    for (int64_t i = 0; numbering->places[axis] && i < extent; i++)
        numbering->places[axis][i] =
            (int32_t)(stride * (space->run->domain.axes[axis].periodic ? folded(i, extent) : i));
    return numbering->places[axis] != NULL;
}

static bool number_points(Numbering *numbering, Holding *keeper, int32_t size, const Pattern *pattern) {
    const Space *space = &keeper->space;
    *numbering = (Numbering){.space = space, .pattern = pattern, .size = size};
    numbering->ranks = holding_take(keeper, space->problem->unknown_count, sizeof(int32_t));
    numbering->list = holding_take(keeper, 3 * (int64_t)size, sizeof(double));
    if (!numbering->ranks || !numbering->list)
        return false;
    numbering->row_scales = numbering->list + size;
    numbering->column_scales = numbering->row_scales + size;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        numbering->ranks[i] = space->problem->unknowns[i].is_field ? numbering->field_count++ : COURANT_NONE;
    return pattern || (number_axis(numbering, keeper, 0) && number_axis(numbering, keeper, 1) &&
                       number_axis(numbering, keeper, 2));
}

int32_t numbering_rank(const Numbering *numbering, int32_t row) {
    if (!numbering->pattern)
        return numbering->field_count > 0 ? row % numbering->field_count : row;
    const Place *place = numbering->pattern->places;
    while (row >= place->first_row + place->point_count * place->field_count)
        place++;
    return numbering->ranks[place->fields[(row - place->first_row) % place->field_count]];
}

static int32_t row_number(const Numbering *numbering, int32_t unknown, int64_t j, int64_t k) {
    return numbering->ranks[unknown] + numbering->places[1][j] + numbering->places[2][k];
}

static void gather_field(const Numbering *numbering, const Vector *residual, int32_t unknown) {
    vector_fetch(residual, numbering->space, unknown);
    const CourantBox box = space_points(numbering->space, unknown);
    const bool is_single = space_is_single(numbering->space);
    for (int64_t k = 0; k < box.high[2]; k++)
        for (int64_t j = 0; j < box.high[1]; j++) {
            const void *row = vector_address(residual, unknown, 0, j, k);
            double *list = numbering->list + row_number(numbering, unknown, j, k);
            for (int64_t i = 0; i < box.high[0]; i++)
                list[numbering->places[0][i]] = load_one(is_single, row, i);
        }
}

static void scatter_field(const Numbering *numbering, Vector *correction, int32_t unknown) {
    const CourantBox box = space_points(numbering->space, unknown);
    const bool is_single = space_is_single(numbering->space);
    for (int64_t k = 0; k < box.high[2]; k++)
        for (int64_t j = 0; j < box.high[1]; j++) {
            void *row = vector_address(correction, unknown, 0, j, k);
            const double *list = numbering->list + row_number(numbering, unknown, j, k);
            for (int64_t i = 0; i < box.high[0]; i++)
                store_one(is_single, row, i, list[numbering->places[0][i]]);
        }
    vector_publish(correction, numbering->space, unknown);
}

// A number that belongs to no point keeps whatever it had, even NaN, so its scale of 0 must not just
// multiply.
static void scale_list(const Numbering *numbering, const double *scales) {
    for (int32_t i = 0; i < numbering->size; i++)
        numbering->list[i] = scales[i] == 0 ? 0 : numbering->list[i] * scales[i];
}

void numbering_gather(const Numbering *numbering, const Vector *residual) {
    const CourantProblem *problem = numbering->space->problem;
    if (numbering->pattern)
        pattern_gather(numbering->pattern, residual, numbering->list);
    for (int32_t i = 0; !numbering->pattern && i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field)
            gather_field(numbering, residual, i);
        else if (numbering->field_count == 0)
            numbering->list[i] = residual->numbers[i];
    scale_list(numbering, numbering->row_scales);
}

void numbering_scatter(const Numbering *numbering, Vector *correction) {
    const CourantProblem *problem = numbering->space->problem;
    scale_list(numbering, numbering->column_scales);
    if (numbering->pattern)
        pattern_scatter(numbering->pattern, numbering->list, correction);
    for (int32_t i = 0; !numbering->pattern && i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field)
            scatter_field(numbering, correction, i);
        else
            correction->numbers[i] = numbering->field_count == 0 ? numbering->list[i] : 0;
}

// ---- Entries ----

typedef struct Assembly {
    Matrix *matrix;
    const Numbering *numbering;
    int32_t *slots; // by coupling: its place in a row
} Assembly;

static bool is_diagonal(const CourantCoupling *coupling) {
    return coupling->row == coupling->column && !coupling->offset[0] && !coupling->offset[1] &&
           !coupling->offset[2];
}

static bool assign_slots(Assembly *assembly) {
    Matrix *matrix = assembly->matrix;
    const CourantProblem *problem = matrix->holding.space.problem;
    assembly->slots = holding_take(&matrix->holding, problem->coupling_count, sizeof(int32_t));
    int32_t *counts = holding_take(&matrix->holding, problem->unknown_count, sizeof(int32_t));
    if (!assembly->slots || !counts)
        return false;
    matrix->width = space_field_count(&matrix->holding.space) > 0 ? 1 : problem->unknown_count;
    for (int32_t i = 0; i < problem->coupling_count; i++) {
        assembly->slots[i] = is_diagonal(&problem->couplings[i]) ? 0 : ++counts[problem->couplings[i].row];
        matrix->width = (int32_t)index_max(matrix->width, assembly->slots[i] + 1);
    }
    return true;
}

static int64_t reached(const DomainAxis *axis, int64_t index) {
    return axis->periodic ? index_wrap(index, axis->cells) : index;
}

static void receive(void *context, int32_t index, const int64_t point[COURANT_MAX_AXES], int64_t stride,
                    int64_t count, const double *coefficients) {
    const Assembly *assembly = context;
    const Numbering *numbering = assembly->numbering;
    const Matrix *matrix = assembly->matrix;
    const DomainAxis *axes = numbering->space->run->domain.axes;
    const CourantCoupling *coupling = &numbering->space->problem->couplings[index];
    const int32_t row = row_number(numbering, coupling->row, point[1], point[2]);
    const int32_t column =
        row_number(numbering, coupling->column, reached(&axes[1], point[1] + coupling->offset[1]),
                   reached(&axes[2], point[2] + coupling->offset[2]));
    for (int64_t n = 0, i = point[0]; n < count; n++, i += stride) {
        const int64_t at = (int64_t)(row + numbering->places[0][i]) * matrix->width + assembly->slots[index];
        matrix->values[at] = coefficients[n];
        matrix->columns[at] = column + numbering->places[0][reached(&axes[0], i + coupling->offset[0])];
    }
}

static bool fill_from_vars(const Matrix *matrix) {
    if (!dense_jacobian(&matrix->holding.space, matrix->values))
        return false;
    for (int32_t row = 0; row < matrix->size; row++) {
        double *values = matrix->values + (int64_t)row * matrix->width;
        const double diagonal = values[row];
        values[row] = values[0];
        values[0] = diagonal;
        for (int32_t i = 1; i < matrix->width; i++)
            matrix->columns[(int64_t)row * matrix->width + i] = i == row ? 0 : i;
    }
    return true;
}

// ---- Pins ----

static int32_t pin_number(const Numbering *numbering, const Raft *raft, int32_t unknown) {
    int64_t point[COURANT_MAX_AXES];
    part_middle(&raft->part, point);
    if (numbering->pattern)
        return pattern_row(numbering->pattern, unknown, point);
    return row_number(numbering, unknown, point[1], point[2]) + numbering->places[0][point[0]];
}

// Empties each pin's row and column.
static bool make_room_for_pins(Matrix *matrix, const Numbering *numbering, const Floating *floating) {
    bool *is_pinned = holding_take(&matrix->holding, matrix->size, sizeof(bool));
    if (!is_pinned)
        return false;
    for (const Raft *raft = floating->rafts; raft < floating->rafts + floating->raft_count; raft++) {
        if (!raft->floats_near)
            continue;
        is_pinned[pin_number(numbering, raft, raft->unknown)] = true;
        const int32_t row = pin_number(numbering, raft, raft->source);
        for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++)
            matrix->values[i] = 0;
    }
    for (int64_t i = 0; i < matrix_start(matrix, matrix->size); i++)
        if (is_pinned[matrix->columns[i]])
            matrix->values[i] = 0;
    return true;
}

static void set_pins(const Matrix *matrix, const Numbering *numbering, const Floating *floating) {
    for (int64_t row = 0; row < matrix->size; row++)
        if (numbering->row_scales[row] == 0 && numbering->column_scales[row] == 0 &&
            numbering->field_count > 0)
            matrix->values[matrix_start(matrix, row)] = 1;
    for (int64_t i = 0; i < floating->raft_count; i++) {
        const Raft *raft = &floating->rafts[i];
        if (!raft->floats_near)
            continue;
        const int64_t first = matrix_start(matrix, pin_number(numbering, raft, raft->source));
        matrix->values[first] = 1;
        matrix->columns[first] = pin_number(numbering, raft, raft->unknown);
    }
}

static bool open_matrix(Matrix *matrix, Assembly *assembly) {
    const Space *space = &matrix->holding.space;
    const int32_t field_count = space_field_count(space);
    double size = field_count > 0 ? field_count : space->problem->unknown_count;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        size *= (double)extent_along(space, axis);
    if (!assign_slots(assembly))
        return false;
    if (size * matrix->width >= INT32_MAX)
        return run_fail(
            space->run, STATUS_RUN_FAILED, &space->problem->site,
            "this has too many couplings for a sparse matrix; use fewer cells, or leave out 'with'");
    matrix->size = (int32_t)size;
    matrix->values = holding_take(&matrix->holding, (int64_t)size * matrix->width, sizeof(double));
    matrix->columns = matrix->values
                          ? holding_take(&matrix->holding, (int64_t)size * matrix->width, sizeof(int32_t))
                          : NULL;
    for (int32_t row = 0; matrix->columns && row < matrix->size; row++)
        matrix->columns[(int64_t)row * matrix->width] = row;
    return matrix->columns != NULL;
}

static bool fill_on_grid(Matrix *matrix, Numbering *numbering, Holding *keeper, const Making *making) {
    Assembly assembly = {.matrix = matrix, .numbering = numbering};
    if (!open_matrix(matrix, &assembly) || !number_points(numbering, keeper, matrix->size, NULL))
        return false;
    return numbering->field_count > 0 ? stencil_matrix_probe(making, receive, &assembly)
                                      : fill_from_vars(matrix);
}

// Its rows have their weights.
static bool fill_on_sets(Matrix *matrix, Numbering *numbering, Holding *keeper, const Making *making) {
    const Pattern *pattern = &making->jacobian->pattern;
    matrix->size = pattern->size;
    matrix->starts = pattern->starts;
    matrix->values = holding_take(&matrix->holding, pattern->starts[pattern->size], sizeof(double));
    matrix->columns = holding_take(&matrix->holding, pattern->starts[pattern->size], sizeof(int32_t));
    if (!matrix->values || !matrix->columns || !number_points(numbering, keeper, pattern->size, pattern) ||
        !set_jacobian_assemble(making->jacobian, making->scratch))
        return false;
    for (int32_t row = 0; row < pattern->size; row++)
        for (int32_t i = pattern->starts[row]; i < pattern->starts[row + 1]; i++) {
            const int32_t column = pattern->columns[i],
                          at = column == row ? pattern->starts[row] : i + (column < row);
            matrix->values[at] = making->jacobian->values[i];
            matrix->columns[at] = column;
        }
    return true;
}

bool matrix_assemble(Matrix *matrix, Numbering *numbering, Holding *keeper, const Making *making) {
    *matrix = (Matrix){.holding = {.space = *making->space}};
    if (!(making->jacobian ? fill_on_sets : fill_on_grid)(matrix, numbering, keeper, making))
        return false;
    if (making->floating->raft_count > 0 && !make_room_for_pins(matrix, numbering, making->floating))
        return false;
    if (!equilibrate(matrix, numbering))
        return false;
    set_pins(matrix, numbering, making->floating);
    for (int32_t row = 0; making->jacobian && row < matrix->size; row++)
        numbering->row_scales[row] *= making->jacobian->weights[row];
    return true;
}

void matrix_shift(const Matrix *matrix, double shift) {
    for (int64_t row = 0; row < matrix->size; row++)
        matrix->values[matrix_start(matrix, row)] +=
            copysign(shift, matrix->values[matrix_start(matrix, row)]);
}

// A counting sort, in which `p` first counts each column's entries, and then says where its next one goes.
static void fill_columns(const Matrix *matrix, gsl_spmatrix *compressed) {
    const int64_t entry_count = matrix_start(matrix, matrix->size);
    int *starts = compressed->p;
    memset(starts, 0, ((size_t)matrix->size + 1) * sizeof *starts);
    for (int64_t i = 0; i < entry_count; i++)
        starts[matrix->columns[i]] += matrix->values[i] != 0;
    for (int32_t column = 1; column <= matrix->size; column++)
        starts[column] += starts[column - 1];
    for (int32_t row = matrix->size - 1; row >= 0; row--)
        for (int64_t i = matrix_start(matrix, row + 1) - 1; i >= matrix_start(matrix, row); i--)
            if (matrix->values[i] != 0) {
                const int at = --starts[matrix->columns[i]];
                compressed->i[at] = row;
                compressed->data[at] = matrix->values[i];
            }
    compressed->nz = (size_t)starts[matrix->size];
}

gsl_spmatrix *matrix_compress(const Matrix *matrix, Holding *counter) {
    size_t count = 1;
    for (int64_t i = 0; i < matrix_start(matrix, matrix->size); i++)
        count += matrix->values[i] != 0;
    if (!holding_count(counter, 12 * ((double)count + matrix->size)))
        return NULL;
    make_gsl_return_errors();
    gsl_spmatrix *compressed =
        gsl_spmatrix_alloc_nzmax((size_t)matrix->size, (size_t)matrix->size, count, GSL_SPMATRIX_CSC);
    if (compressed)
        fill_columns(matrix, compressed);
    else
        run_fail_for_memory(counter->space.run, &counter->space.problem->site);
    return compressed;
}
