#include "runtime/solve/spectrum.h"

#include <stdlib.h>

#include "runtime/domain/guard.h"
#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/algebra/rows.h"

// Layers are whole cache lines. They are eliminated in chunks, so that the layer before is still in the
// cache.
enum { LINE = 8, CHUNK = 1024, COST_PER_POINT = 8 };

typedef struct Tuning {
    Spectrum *spectrum;
    const Separable *field;
    int layer_axis;
    bool is_floating;
    // By tap, then by place in a layer: the product of the cosines that the tap puts on that wave, less 1.
    double *dips;
    double *is_wave;  // 1 there, and 0 in the padding
    double *diagonal; // of one layer
} Tuning;

static int64_t padded(int64_t count) {
    const int64_t lines = (count + LINE - 1) / LINE;
    return (lines + (lines % 16 == 0)) * LINE; // off powers of two, which would crowd the cache
}

// An answer's layers are whole cache lines too, and its padding and halo may be overwritten, unless they are
// guarded.
static bool can_share(const Domain *domain, const View *answers, int layer_axis) {
    return !answers->is_single && layer_axis > 0 && layer_axis == domain->axis_count - 1 &&
           domain->axes[layer_axis].halo > 0 && !guards_are_on();
}

static void lay_out(Spectrum *spectrum, const Separable *field, int layer_axis) {
    int64_t stride = 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        if (axis == layer_axis)
            continue;
        spectrum->amplitudes.strides[axis] = stride;
        stride = stride == 1 ? padded(field->spans[axis].count) : stride * field->spans[axis].count;
    }
    spectrum->amplitudes.strides[layer_axis] = padded(stride);
}

static double tap_cosine(const Separable *field, int32_t tap, int axis, int64_t index) {
    const int32_t offset = field->offsets[tap][axis];
    return offset == 0 ? 1 : cos(offset * span_wavenumber(&field->spans[axis], index));
}

static void find_dips(const Tuning *tuning, int32_t tap) {
    const Separable *field = tuning->field;
    const int fast = tuning->layer_axis == 0 ? 1 : 0, slow = tuning->layer_axis == 2 ? 1 : 2;
    double *dips = tuning->dips + tap * tuning->spectrum->layer_size;
    for (int64_t i = 0; i < field->spans[fast].count; i++)
        tuning->diagonal[i] = tap_cosine(field, tap, fast, i);
    for (int64_t j = 0; j < field->spans[slow].count; j++) {
        const double cosine = tap_cosine(field, tap, slow, j);
        const int64_t first = j * tuning->spectrum->amplitudes.strides[slow];
        for (int64_t i = 0; i < field->spans[fast].count; i++) {
            dips[first + i] = tuning->diagonal[i] * cosine - 1;
            tuning->is_wave[first + i] = 1;
        }
    }
}

// A sum that is only the rounding of the coefficients would disturb the longest waves.
static double row_sum(const Tuning *tuning, const double *row, double *size) {
    double sum = 0;
    *size = 0;
    for (int32_t tap = 0; tap < tuning->field->tap_count; tap++) {
        sum += row[tap];
        *size += fabs(row[tap]);
    }
    return tuning->is_floating || fabs(sum) <= DBL_EPSILON / 2 * *size ? 0 : sum;
}

// Leaves the padding at 0. Returns the sum of the sizes of the coefficients.
static double find_diagonal(const Tuning *tuning, int64_t layer) {
    const Separable *field = tuning->field;
    const Spectrum *spectrum = tuning->spectrum;
    const int axis = tuning->layer_axis;
    const double *row = separable_row(field, field->spans[axis].first + layer);
    double size = 0, level = row_sum(tuning, row, &size);
    row_fill(false, spectrum->layer_size, tuning->diagonal, 0);
    for (int32_t tap = 0; tap < field->tap_count; tap++) {
        const int32_t *offset = field->offsets[tap];
        const double cosine = spectrum->before ? offset[axis] == 0 : tap_cosine(field, tap, axis, layer);
        level += row[tap] * (cosine - 1);
        if (spectrum->before && offset[axis] != 0)
            (offset[axis] < 0 ? spectrum->before : spectrum->after)[layer] += row[tap];
        else if (row[tap] != 0 && abs(offset[0]) + abs(offset[1]) + abs(offset[2]) > abs(offset[axis]))
            row_combine(false, spectrum->layer_size, tuning->diagonal, row[tap] * cosine,
                        tuning->dips + tap * spectrum->layer_size, 1, tuning->diagonal, NULL);
    }
    row_combine(false, spectrum->layer_size, tuning->diagonal, level, tuning->is_wave, 1, tuning->diagonal,
                NULL);
    return size;
}

static int64_t count_set(const Mask *counts) {
    return -((*counts)[0] + (*counts)[1] + (*counts)[2] + (*counts)[3]);
}

// A pivot no larger than `least` gets the inverse 0. Counts the pivots that are positive, and negative.
VECTORIZED static void invert_layer(const Tuning *tuning, int64_t layer, double least, int64_t counts[2]) {
    const Spectrum *spectrum = tuning->spectrum;
    double *inverses = spectrum->inverses + layer * spectrum->layer_size;
    const double link =
        spectrum->before && layer > 0 ? spectrum->before[layer] * spectrum->after[layer - 1] : 0;
    Mask positive = {0}, negative = {0};
    for (int64_t i = 0; i < spectrum->layer_size; i += LANES) {
        Lanes pivot = load_lanes(false, tuning->diagonal, i);
        if (link != 0)
            pivot -= link * load_lanes(false, inverses - spectrum->layer_size, i);
        positive += pivot > least;
        negative += pivot < -least;
        const Lanes inverse = (Lanes)((Mask)(1 / pivot) & ((pivot > least) | (pivot < -least)));
        store_lanes(false, inverses, i, &inverse);
    }
    counts[0] += count_set(&positive);
    counts[1] += count_set(&negative);
}

// The constant is the first wave. Along a line, it is its last pivot that is 0.
static void invert(const Tuning *tuning) {
    Spectrum *spectrum = tuning->spectrum;
    const Span *spans = tuning->field->spans;
    const int64_t null_layer = spectrum->before ? spectrum->layer_count - 1 : 0;
    int64_t counts[2] = {0, 0};
    for (int64_t layer = 0; layer < spectrum->layer_count; layer++) {
        const double size = find_diagonal(tuning, layer);
        if (tuning->is_floating && layer == null_layer)
            tuning->diagonal[0] = NAN;
        invert_layer(tuning, layer, 8 * DBL_EPSILON * size, counts);
    }
    const int64_t wave_count = spans[0].count * spans[1].count * spans[2].count - tuning->is_floating;
    spectrum->has_null_waves = counts[0] + counts[1] < wave_count;
    spectrum->is_definite = counts[0] == 0 || counts[1] == 0;
}

static bool allocate(Spectrum *spectrum, Holding *holding, bool has_line, bool is_shared) {
    const int64_t size = spectrum->layer_count * spectrum->layer_size;
    spectrum->amplitudes.origin = is_shared ? NULL : holding_take(holding, size, sizeof(double));
    if (!is_shared && !spectrum->amplitudes.origin)
        return false;
    spectrum->inverses = holding_take(holding, size, sizeof(double));
    if (!spectrum->inverses || !has_line)
        return spectrum->inverses != NULL;
    spectrum->before = holding_take(holding, spectrum->layer_count, sizeof(double));
    spectrum->after = holding_take(holding, spectrum->layer_count, sizeof(double));
    return spectrum->before && spectrum->after;
}

bool spectrum_open(Spectrum *spectrum, Holding *holding, const Separable *field, const View *answers,
                   bool is_floating) {
    const Space *space = &holding->space;
    Tuning tuning = {
        .spectrum = spectrum,
        .field = field,
        .layer_axis = field->line == COURANT_NONE ? space->run->domain.axis_count - 1 : field->line,
        .is_floating = is_floating,
    };
    const bool is_shared = can_share(&space->run->domain, answers, tuning.layer_axis);
    *spectrum = (Spectrum){.run = space->run, .layer_count = field->spans[tuning.layer_axis].count};
    if (is_shared)
        spectrum->amplitudes = *answers;
    else
        lay_out(spectrum, field, tuning.layer_axis);
    spectrum->layer_size = spectrum->amplitudes.strides[tuning.layer_axis];
    if (!allocate(spectrum, holding, field->line != COURANT_NONE, is_shared))
        return false;
    Holding scratch = {.space = *space};
    tuning.dips = holding_take(&scratch, (field->tap_count + 2) * spectrum->layer_size, sizeof(double));
    if (tuning.dips) {
        tuning.is_wave = tuning.dips + field->tap_count * spectrum->layer_size;
        tuning.diagonal = tuning.is_wave + spectrum->layer_size;
        for (int32_t tap = 0; tap < field->tap_count; tap++)
            find_dips(&tuning, tap);
        invert(&tuning);
    }
    holding_release(&scratch);
    return tuning.dips != NULL;
}

// ---- Solving ----

// Thomas's algorithm, on the waves from `low` to `high` at once.
VECTORIZED static void eliminate(const Spectrum *spectrum, int64_t low, int64_t high) {
    double *amplitudes = spectrum->amplitudes.origin;
    const double *inverses = spectrum->inverses;
    const int64_t size = spectrum->layer_size;
    for (int64_t layer = 0; layer < spectrum->layer_count; layer++) {
        const double before = spectrum->before && layer > 0 ? spectrum->before[layer] : 0;
        for (int64_t i = layer * size + low; i < layer * size + high; i += LANES) {
            Lanes value = load_lanes(false, amplitudes, i);
            if (before != 0)
                value -= before * load_lanes(false, amplitudes, i - size);
            value *= load_lanes(false, inverses, i);
            store_lanes(false, amplitudes, i, &value);
        }
    }
    for (int64_t layer = spectrum->layer_count - 2; spectrum->after && layer >= 0; layer--) {
        const double after = spectrum->after[layer];
        for (int64_t i = layer * size + low; i < layer * size + high; i += LANES) {
            const Lanes value =
                load_lanes(false, amplitudes, i) -
                after * load_lanes(false, inverses, i) * load_lanes(false, amplitudes, i + size);
            store_lanes(false, amplitudes, i, &value);
        }
    }
}

static void solve_share(void *argument, int share, int share_count) {
    const Spectrum *spectrum = argument;
    const int64_t lines = spectrum->layer_size / LINE;
    const int64_t end = lines * (share + 1) / share_count * LINE;
    for (int64_t low = lines * share / share_count * LINE; low < end; low += CHUNK)
        eliminate(spectrum, low, index_min(end, low + CHUNK));
}

void spectrum_solve(const Spectrum *spectrum) {
    Device *device = &spectrum->run->device;
    const CourantBox box = {.high = {spectrum->layer_size, spectrum->layer_count, 1}};
    thread_pool_run(device->pool, solve_share, (void *)spectrum,
                    device_share_count(device, &box, COST_PER_POINT));
}
