// Gaussian elimination with partial pivoting within a band.
#include "runtime/solve/algebra/rows.h"
#include "runtime/solve/factors.h"

enum { SHORT_ROW = 12 };

// Row i holds the columns from i - below to i + below + above; the last `below` fill only by swaps. Each
// multiplier stays where the entry was that it removed, and the diagonal holds the inverses of the pivots.
typedef struct Band {
    Factors base;
    Holding holding;
    int64_t size, below, above, pitch;
    double *entries;
    int32_t *swaps, *ends; // by row: the row that it changed places with, and the column after its last
} Band;

static void measure(const Matrix *matrix, int64_t *below, int64_t *above) {
    *below = *above = 0;
    for (int64_t row = 0; row < matrix->size; row++)
        for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++)
            if (matrix->values[i] != 0) {
                *below = index_max(*below, row - matrix->columns[i]);
                *above = index_max(*above, matrix->columns[i] - row);
            }
}

double band_operations(const Matrix *matrix) {
    int64_t below = 0, above = 0;
    measure(matrix, &below, &above);
    return 2.0 * matrix->size * (double)(below + 1) * (double)(above + 1);
}

// Indexed by column.
static double *row_at(const Band *band, int64_t row) {
    return band->entries + row * (band->pitch - 1) + band->below;
}

static void load(const Band *band, const Matrix *matrix) {
    for (int64_t row = 0; row < matrix->size; row++) {
        band->ends[row] = (int32_t)row + 1;
        for (int64_t i = matrix_start(matrix, row); i < matrix_start(matrix, row + 1); i++)
            if (matrix->values[i] != 0) {
                row_at(band, row)[matrix->columns[i]] = matrix->values[i];
                band->ends[row] = (int32_t)index_max(band->ends[row], matrix->columns[i] + 1);
            }
    }
}

// The diagonal is kept unless another entry is a good deal larger, since a swap widens the band.
static void bring_up_pivot(const Band *band, int64_t k, int64_t end) {
    int64_t best = k;
    double largest = 2 * fabs(row_at(band, k)[k]);
    for (int64_t i = k + 1; i < end; i++)
        if (fabs(row_at(band, i)[k]) > largest) {
            largest = fabs(row_at(band, i)[k]);
            best = i;
        }
    band->swaps[k] = (int32_t)best;
    if (best == k)
        return;
    double *upper = row_at(band, k), *lower = row_at(band, best);
    band->ends[k] = band->ends[best] = (int32_t)index_max(band->ends[k], band->ends[best]);
    for (int64_t j = k; j < band->ends[k]; j++) {
        const double held = upper[j];
        upper[j] = lower[j];
        lower[j] = held;
    }
}

static void eliminate_below(const Band *band, int64_t k, int64_t end) {
    const double *pivot_row = row_at(band, k);
    const int64_t length = band->ends[k] - k - 1;
    for (int64_t i = k + 1; i < end; i++) {
        double *row = row_at(band, i);
        if (row[k] == 0)
            continue;
        const double factor = row[k] *= pivot_row[k];
        band->ends[i] = (int32_t)index_max(band->ends[i], band->ends[k]);
        if (length >= SHORT_ROW)
            row_combine(false, length, row + k + 1, -factor, pivot_row + k + 1, 1, row + k + 1, NULL);
        else
            for (int64_t j = k + 1; j <= k + length; j++)
                row[j] -= factor * pivot_row[j];
    }
}

static bool factorise(Band *band) {
    band->base.least_pivot = 1;
    for (int64_t k = 0; k < band->size && band->base.least_pivot > 0; k++) {
        const int64_t end = index_min(band->size, k + band->below + 1);
        bring_up_pivot(band, k, end);
        double *pivot = &row_at(band, k)[k];
        if (!(fabs(*pivot) >= band->base.least_pivot))
            band->base.least_pivot = fabs(*pivot);
        *pivot = 1 / *pivot;
        eliminate_below(band, k, end);
        if (!run_may_go_on(band->holding.space.run))
            return false;
    }
    return true;
}

static bool solve(Factors *self, double *list) {
    const Band *band = (Band *)self;
    for (int64_t k = 0; k < band->size; k++) {
        const double own = list[band->swaps[k]];
        list[band->swaps[k]] = list[k];
        list[k] = own;
        for (int64_t i = k + 1; i < index_min(band->size, k + band->below + 1); i++)
            list[i] -= row_at(band, i)[k] * own;
    }
    for (int64_t k = band->size - 1; k >= 0; k--) {
        const double *row = row_at(band, k);
        double rest = list[k];
        if (band->ends[k] - k > SHORT_ROW)
            rest -= row_dot(false, band->ends[k] - k - 1, row + k + 1, list + k + 1);
        else
            for (int64_t j = band->ends[k] - 1; j > k; j--)
                rest -= row[j] * list[j];
        list[k] = rest * row[k];
    }
    return true;
}

static void destroy(Factors *self) {
    holding_release(&((Band *)self)->holding);
}

static bool fill(Band *band, const Matrix *matrix, Making *making) {
    measure(matrix, &band->below, &band->above);
    band->pitch = 2 * band->below + band->above + 1;
    band->base.entries = (double)band->size * (double)(band->below + band->above + 1);
    band->base.operations = band->base.entries * (double)(band->below + 1);
    if (band->base.operations > making->most_operations)
        return making_decline(making, "its factors would take too long");
    band->entries = holding_take(&band->holding, band->size * band->pitch, sizeof(double));
    band->swaps = band->entries ? holding_take(&band->holding, 2 * band->size, sizeof(int32_t)) : NULL;
    if (!band->swaps)
        return false;
    band->ends = band->swaps + band->size;
    load(band, matrix);
    return factorise(band);
}

Factors *band_factorise(const Matrix *matrix, Making *making) {
    Holding holding = {.space = *making->space};
    Band *band = holding_take(&holding, 1, sizeof *band);
    if (!band)
        return NULL;
    *band = (Band){.base = {.solve = solve, .destroy = destroy}, .holding = holding, .size = matrix->size};
    if (fill(band, matrix, making))
        return &band->base;
    destroy(&band->base);
    return NULL;
}
