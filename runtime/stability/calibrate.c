#include "runtime/stability/calibrate.h"

#include <string.h>

#include "runtime/stability/vectors.h"

enum { MOST_BALANCED = 32, POWER_STEPS = 4, BALANCING_PASSES = 40 };

// How strongly each unknown's rate answers to each unknown.
typedef struct Couplings {
    double of[MOST_BALANCED][MOST_BALANCED];
    int32_t count;
} Couplings;

// The scales are to suit the fastest modes, so they are measured on a vector that is rich in those. Each
// unknown's part has size 1.
static bool find_fast_vector(Jacobian *jacobian, double *vector, double *product) {
    const Unknowns *unknowns = &jacobian->unknowns;
    jacobian_fill_signs(jacobian, vector);
    for (int step = 0; step < POWER_STEPS; step++) {
        if (!jacobian_apply(jacobian, vector, product))
            return false;
        for (int32_t i = 0; i < unknowns->count; i++) {
            const Unknown *unknown = &unknowns->items[i];
            if (vector_normalize(product + unknown->first, unknown->count) > 0)
                memcpy(vector + unknown->first, product + unknown->first,
                       (size_t)unknown->count * sizeof *vector);
        }
    }
    return true;
}

static bool measure_couplings(Jacobian *jacobian, Couplings *couplings, double *work) {
    const Unknowns *unknowns = &jacobian->unknowns;
    double *fast = work;
    double *part = fast + jacobian->most_length;
    double *product = part + jacobian->most_length;
    if (!find_fast_vector(jacobian, fast, product))
        return false;
    for (int32_t j = 0; j < couplings->count; j++) {
        const Unknown *source = &unknowns->items[j];
        memset(part, 0, (size_t)unknowns->length * sizeof *part);
        memcpy(part + source->first, fast + source->first, (size_t)source->count * sizeof *part);
        if (!jacobian_apply(jacobian, part, product))
            return false;
        for (int32_t i = 0; i < couplings->count; i++)
            couplings->of[i][j] = vector_size(product + unknowns->items[i].first, unknowns->items[i].count);
    }
    return true;
}

// The size of the eigenvalues, roughly, whatever the scales are.
static double typical_rate(const Couplings *couplings) {
    double rate = 0;
    for (int32_t i = 0; i < couplings->count; i++)
        for (int32_t j = 0; j <= i; j++)
            rate = fmax(rate, sqrt(couplings->of[i][j]) * sqrt(couplings->of[j][i]));
    return rate;
}

// Rescales one unknown so that it drives the others as strongly as they drive it. Counting `slight` on both
// sides shrinks a coupling that goes one way only until it is harmless. Returns the factor.
static double balance_one(Couplings *couplings, int32_t i, double slight) {
    double driven = slight;
    double driving = slight;
    for (int32_t j = 0; j < couplings->count; j++) {
        driven += j == i ? 0 : couplings->of[i][j];
        driving += j == i ? 0 : couplings->of[j][i];
    }
    const double factor = sqrt(driven / driving);
    if (!(factor > 0 && isfinite(factor)) || fmax(driven, driving) < 10 * slight)
        return 1;
    for (int32_t j = 0; j < couplings->count; j++) {
        couplings->of[i][j] /= factor;
        couplings->of[j][i] *= factor;
    }
    return factor;
}

static bool balance(Jacobian *jacobian, double *work) {
    Couplings couplings = {.count = jacobian->unknowns.count};
    if (!measure_couplings(jacobian, &couplings, work))
        return false;
    const double slight = 1e-3 * typical_rate(&couplings);
    for (int pass = 0; pass < BALANCING_PASSES; pass++)
        for (int32_t i = 0; i < couplings.count; i++)
            jacobian->scales[i] *= balance_one(&couplings, i, slight);
    return true;
}

static double largest_entry(const double *vector, int64_t length) {
    double largest = 0;
    for (int64_t i = 0; i < length; i++)
        largest = fabs(vector[i]) > largest ? fabs(vector[i]) : largest;
    return largest;
}

// Across a jump in the equations, such as sign(u) at 0, a difference is as steep as it is short, and the
// weights of a WENO scheme answer steeply to the slightest ripple. Neither limits a step, since what they
// make grow stays tiny. So a longer nudge is taken if it makes the slope much less.
static bool step_over_jumps(Jacobian *jacobian, double *work) {
    const double most_enlargement = 0.01 / sqrt(jacobian_epsilon(jacobian));
    double *product = work + jacobian->most_length;
    jacobian_fill_signs(jacobian, work);
    double enlargement = 1;
    double least_slope = INFINITY;
    for (int tries = 0; ldexp(1, 4 * tries) < 16 * most_enlargement; tries++) {
        const double trial = fmin(ldexp(1, 4 * tries), most_enlargement);
        jacobian_set_nudge(jacobian, trial);
        if (!jacobian_apply(jacobian, work, product))
            return false;
        const double slope = largest_entry(product, jacobian->unknowns.length);
        if (slope < 0.8 * least_slope && (slope > 0 || tries == 0)) {
            least_slope = slope;
            enlargement = trial;
        }
    }
    jacobian_set_nudge(jacobian, enlargement);
    return true;
}

bool calibrate_jacobian(Jacobian *jacobian, double *work) {
    const int32_t count = jacobian->unknowns.count;
    for (int32_t i = 0; i < count; i++)
        jacobian->scales[i] = jacobian->sizes[i] > 0 ? jacobian->sizes[i] : 1;
    // A member of a family that is only rounding noise must still be nudged by more than that.
    unknowns_spread_over_families(&jacobian->unknowns, jacobian->scales);
    jacobian_set_nudge(jacobian, 1);
    if (count > 1 && count <= MOST_BALANCED && !balance(jacobian, work))
        return false;
    jacobian_set_nudge(jacobian, 1);
    return jacobian->unknowns.run->model->has_constant_jacobian || step_over_jumps(jacobian, work);
}
