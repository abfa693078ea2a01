#include "runtime/solve/dense_lu.h"

#include "runtime/solve/algebra/rows.h"

// Below this, calling the vectorised arithmetic costs more than it saves.
enum { SHORT_ROW = 12 };

bool dense_lu_open(DenseLu *lu, Holding *holding, int64_t size) {
    double *block = holding_take(holding, size * (size + 2), sizeof(double));
    int64_t *swaps = block ? holding_take(holding, size, sizeof(int64_t)) : NULL;
    if (swaps)
        *lu = (DenseLu){size, block, block + size * size, block + size * (size + 1), swaps};
    return swaps != NULL;
}

static void scale_rows(const DenseLu *lu) {
    for (int64_t i = 0; i < lu->size; i++) {
        double *row = lu->matrix + i * lu->size, largest = 0;
        for (int64_t j = 0; j < lu->size; j++)
            largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
        lu->row_scales[i] = largest > 0 ? 1 / largest : 0;
        for (int64_t j = 0; j < lu->size; j++)
            row[j] *= lu->row_scales[i];
    }
}

static void bring_up_pivot(const DenseLu *lu, int64_t k) {
    const int64_t n = lu->size;
    double *a = lu->matrix;
    int64_t best = k;
    for (int64_t i = k + 1; i < n; i++)
        if (fabs(a[i * n + k]) > fabs(a[best * n + k]))
            best = i;
    lu->swaps[k] = best;
    for (int64_t j = 0; best != k && j < n; j++) {
        const double held = a[k * n + j];
        a[k * n + j] = a[best * n + j];
        a[best * n + j] = held;
    }
}

// A pivot is judged against what was subtracted to make it, so the units of the unknowns do not matter.
static bool is_lost(const DenseLu *lu, int64_t k, double epsilon) {
    const double *a = lu->matrix;
    double subtracted = 0;
    for (int64_t j = 0; j < k; j++)
        subtracted += fabs(a[k * lu->size + j] * a[j * lu->size + k]);
    const double pivot = fabs(a[k * lu->size + k]);
    return !(pivot > fmax(4 * epsilon, 2 * (double)k * DBL_EPSILON) * subtracted && isfinite(pivot));
}

static void subtract(double *row, double factor, const double *other, int64_t length) {
    if (length >= SHORT_ROW)
        row_combine(false, length, row, -factor, other, 1, row, NULL);
    else
        for (int64_t j = 0; j < length; j++)
            row[j] -= factor * other[j];
}

bool dense_lu_factorise(const DenseLu *lu, const Run *run, double epsilon) {
    const int64_t n = lu->size;
    bool is_regular = true;
    scale_rows(lu);
    for (int64_t k = 0; k < n && !*run->halting; k++) {
        bring_up_pivot(lu, k);
        const double *pivot_row = lu->matrix + k * n;
        lu->inverse_pivots[k] = is_lost(lu, k, epsilon) ? 0 : 1 / pivot_row[k];
        is_regular = is_regular && lu->inverse_pivots[k] != 0;
        for (double *row = lu->matrix + (k + 1) * n; row < lu->matrix + n * n; row += n) {
            row[k] *= lu->inverse_pivots[k];
            if (row[k] != 0)
                subtract(row + k + 1, row[k], pivot_row + k + 1, n - k - 1);
        }
    }
    return is_regular;
}

static double product(const double *x, const double *y, int64_t length) {
    if (length >= SHORT_ROW)
        return row_dot(false, length, x, y);
    double sum = 0;
    for (int64_t j = 0; j < length; j++)
        sum += x[j] * y[j];
    return sum;
}

void dense_lu_solve(const DenseLu *lu, double *list) {
    const int64_t n = lu->size;
    for (int64_t i = 0; i < n; i++)
        list[i] *= lu->row_scales[i];
    for (int64_t i = 0; i < n; i++) {
        const double own = list[lu->swaps[i]];
        list[lu->swaps[i]] = list[i];
        list[i] = own - product(lu->matrix + i * n, list, i);
    }
    for (int64_t i = n - 1; i >= 0; i--)
        list[i] =
            (list[i] - product(lu->matrix + i * n + i + 1, list + i + 1, n - i - 1)) * lu->inverse_pivots[i];
}
