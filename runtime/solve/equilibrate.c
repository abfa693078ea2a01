#include "runtime/solve/equilibrate.h"

enum { BLOCK_SWEEPS = 30 };

static double entry(const Matrix *matrix, int64_t row, int64_t column) {
    for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++)
        if (matrix->values[i] != 0 && matrix->columns[i] == column)
            return matrix->values[i];
    return 0;
}

// With a diagonal of one sign, which is left in `sign`.
static bool is_symmetric(const Matrix *matrix, double epsilon, double *sign) {
    *sign = 0;
    for (int64_t row = 0; row < matrix->size; row++) {
        const double *values = matrix->values + matrix_start(matrix, row);
        const int32_t *columns = matrix->columns + matrix_start(matrix, row);
        if (values[0] * *sign < 0)
            return false;
        if (values[0] != 0)
            *sign = copysign(1, values[0]);
        for (int32_t i = 1; i < matrix_start(matrix, row + 1) - matrix_start(matrix, row); i++)
            if (values[i] != 0 && (values[0] == 0 || fabs(entry(matrix, columns[i], row) - values[i]) >
                                                         64 * epsilon * fabs(values[i])))
                return false;
    }
    return *sign != 0;
}

static void scale_by_diagonal(const Matrix *matrix, const Numbering *numbering, double sign) {
    for (int64_t row = 0; row < matrix->size; row++) {
        const double diagonal = fabs(matrix->values[matrix_start(matrix, row)]);
        numbering->column_scales[row] = diagonal > 0 ? 1 / sqrt(diagonal) : 0;
        numbering->row_scales[row] = sign * numbering->column_scales[row];
    }
}

// Makes the logarithms of one row or column of blocks add up to 0.
static double centring_shift(const double *sizes, int64_t stride, const double *other_shifts, int32_t count) {
    double sum = 0, terms = 0;
    for (int32_t i = 0; i < count; i++)
        if (isfinite(sizes[i * stride])) {
            sum += sizes[i * stride] + other_shifts[i];
            terms++;
        }
    return terms > 0 ? -sum / terms : 0;
}

// Curtis and Reid's least squares on the logarithms, with a block for each pair of unknowns. Scaling by the
// largest entries alone could leave the viscosity of a Stokes problem at 1e-20.
static bool scale_unknowns(Matrix *matrix, const Numbering *numbering) {
    const int32_t count = numbering->field_count > 0 ? numbering->field_count : matrix->size;
    double *sizes = holding_take(&matrix->holding, (int64_t)count * (count + 2), sizeof(double));
    if (!sizes)
        return false;
    double *row_shifts = sizes + (int64_t)count * count, *column_shifts = row_shifts + count;
    for (int64_t row = 0; count > 1 && row < matrix->size; row++)
        for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++) {
            double *size = &sizes[numbering_rank(numbering, (int32_t)row) * count +
                                  numbering_rank(numbering, matrix->columns[i])];
            *size = fabs(matrix->values[i]) > *size ? fabs(matrix->values[i]) : *size;
        }
    for (int64_t i = 0; i < (int64_t)count * count; i++)
        sizes[i] = log(sizes[i]);
    for (int sweep = 0; count > 1 && sweep < BLOCK_SWEEPS; sweep++) {
        for (int32_t i = 0; i < count; i++)
            row_shifts[i] = centring_shift(sizes + (int64_t)i * count, 1, column_shifts, count);
        for (int32_t i = 0; i < count; i++)
            column_shifts[i] = centring_shift(sizes + i, count, row_shifts, count);
    }
    for (int32_t i = 0; i < count; i++)
        column_shifts[i] = exp(column_shifts[i]);
    for (int32_t i = 0; i < matrix->size; i++)
        numbering->column_scales[i] = column_shifts[numbering_rank(numbering, i)];
    return true;
}

static void scale_by_largest(const Matrix *matrix, const Numbering *numbering) {
    double *column_sizes = numbering->list;
    for (int64_t row = 0; row < matrix->size; row++) {
        const double *values = matrix->values + matrix_start(matrix, row);
        const int32_t *columns = matrix->columns + matrix_start(matrix, row);
        double largest = 0;
        for (int32_t i = 0; i < matrix_start(matrix, row + 1) - matrix_start(matrix, row); i++) {
            const double size = fabs(values[i]) * numbering->column_scales[columns[i]];
            largest = size > largest ? size : largest;
        }
        numbering->row_scales[row] = largest > 0 ? 1 / largest : 0;
        for (int32_t i = 0; i < matrix_start(matrix, row + 1) - matrix_start(matrix, row); i++) {
            const double size = fabs(values[i]) * numbering->row_scales[row];
            column_sizes[columns[i]] = size > column_sizes[columns[i]] ? size : column_sizes[columns[i]];
        }
    }
    for (int64_t i = 0; i < matrix->size; i++)
        numbering->column_scales[i] = column_sizes[i] > 0 ? 1 / column_sizes[i] : 0;
}

bool equilibrate(Matrix *matrix, const Numbering *numbering) {
    double sign = 0;
    matrix->is_symmetric = is_symmetric(matrix, space_epsilon(numbering->space), &sign);
    if (matrix->is_symmetric)
        scale_by_diagonal(matrix, numbering, sign);
    else if (scale_unknowns(matrix, numbering))
        scale_by_largest(matrix, numbering);
    else
        return false;
    for (int64_t row = 0; row < matrix->size; row++)
        for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++)
            matrix->values[i] *= numbering->row_scales[row] * numbering->column_scales[matrix->columns[i]];
    return true;
}
