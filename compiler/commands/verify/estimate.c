#include "compiler/commands/verify/estimate.h"

#include <math.h>

static const double least_order = 0.4; // that counts as convergence
static const double most_order = 40, most_erratic_order = 1.5;
static const double in_line = 0.9; // the cosine between two differences that have one shape
static const double plunge = 8;    // a difference that falls so many times leaves little to extrapolate
static const double far_apart[] = {0.1, 0.25}; // for the two finest runs: of a var, and of a field
static const double faint = 1e-3;
static const double bound_factor = 3; // from differences that do not fall, to a bound on the error

enum { MANY_POINTS = 16 }; // so many do not fall in line by chance

// ---- Norms ----

static void add_point(Sizes *sizes, Points points, size_t index, double value) {
    const double weight = points.weights[index];
    if (!isfinite(value) || !isfinite(weight))
        return;
    // Squares are kept in units of the largest so far, so that none overflows or vanishes.
    double *largest = &sizes->in[NORM_LARGEST];
    if (fabs(value) > *largest) {
        sizes->in[NORM_RMS] *= (*largest / value) * (*largest / value);
        *largest = fabs(value);
        sizes->worst = index;
    }
    sizes->in[NORM_MEAN] += weight * fabs(value);
    sizes->in[NORM_RMS] += value == 0 ? 0 : weight * (value / *largest) * (value / *largest);
}

static Sizes finished(Sizes sizes) {
    sizes.in[NORM_RMS] = sizes.in[NORM_LARGEST] * sqrt(sizes.in[NORM_RMS]);
    return sizes;
}

static Sizes measure_difference(Points points, const double *a, const double *b, double offset) {
    Sizes sizes = {0};
    for (size_t i = 0; i < points.count; i++)
        add_point(&sizes, points, i, a[i] - (b ? b[i] : offset));
    return finished(sizes);
}

Sizes points_measure(Points points, const double *values) {
    return measure_difference(points, values, NULL, 0);
}

// About the mean, so that 300 K counts for no more than 27 °C. What is level has only its size to go by.
static double variation_of(Points points, const double *values) {
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < points.count; i++) {
        if (isfinite(values[i]) && isfinite(points.weights[i])) {
            sum += points.weights[i] * values[i];
            weight += points.weights[i];
        }
    }
    const double size = points_measure(points, values).in[NORM_RMS];
    const double spread = measure_difference(points, values, NULL, sum / weight).in[NORM_RMS];
    return spread > faint * size ? spread : size;
}

static double error_at(const Estimate *estimate, Norm norm, size_t i) {
    if (!estimate->own)
        return 0;
    return estimate->own[i] - estimate->fine[i] +
           (estimate->reach[norm] * (estimate->middle[i] - estimate->fine[i]));
}

Sizes estimates_add(Points points, const Estimate *estimates, int count) {
    Sizes total = {0};
    for (Norm norm = NORM_RMS; norm < NORMS; norm++) {
        Sizes sizes = {0};
        for (size_t i = 0; i < points.count; i++) {
            double error = 0;
            for (int k = 0; k < count; k++)
                error += error_at(&estimates[k], norm, i);
            add_point(&sizes, points, i, error);
        }
        total.in[norm] = finished(sizes).in[norm];
        total.worst = sizes.worst;
        for (int k = 0; k < count; k++)
            total.in[norm] += estimates[k].margin[norm];
    }
    return total;
}

// ---- Orders ----

// The error of the finest run, in differences between the two finest.
static double reach_at(const Series *series, double order) {
    return 1 / expm1(order * log(series->spacings[1] / series->spacings[2]));
}

// The first difference over the second.
static double fall_at(const Series *series, double order) {
    const double *h = series->spacings;
    return expm1(order * log(h[0] / h[1])) / -expm1(order * log(h[2] / h[1]));
}

static double observed_order(const Series *series, const Sizes gaps[2], Norm norm) {
    const double fall = gaps[0].in[norm] / gaps[1].in[norm];
    double low = -most_order;
    double high = most_order + 1; // so that no middle is 0
    for (int i = 0; i < 40; i++) {
        const double middle = (low + high) / 2;
        *(fall_at(series, middle) < fall ? &low : &high) = middle;
    }
    return fmin(low, most_order);
}

static double cosine_of_gaps(const Series *series, const Sizes gaps[2]) {
    const Points points = series->points;
    const double *const *values = series->values;
    double sum = 0;
    for (size_t i = 0; i < points.count; i++) {
        const double term = points.weights[i] * ((values[0][i] - values[1][i]) / gaps[0].in[NORM_RMS]) *
                            ((values[1][i] - values[2][i]) / gaps[1].in[NORM_RMS]);
        sum += isfinite(term) ? term : 0;
    }
    return sum;
}

// ---- Findings ----

// One run may have NaN, or an infinity, all over a var or a field for which another has numbers.
static bool is_comparable(Points points, const double *a, const double *b) {
    bool differ = false;
    for (size_t i = 0; i < points.count; i++) {
        if (isfinite(a[i]) && isfinite(b[i]))
            return true;
        differ |= isfinite(a[i]) || isfinite(b[i]);
    }
    return !differ;
}

static Estimate bounded(Estimate estimate, double rounding) {
    estimate.finding = FINDING_NEGLIGIBLE;
    estimate.order = NAN;
    estimate.is_erratic = false;
    estimate.own = NULL;
    for (Norm norm = 0; norm < NORMS; norm++)
        estimate.error.in[norm] = estimate.margin[norm] =
            fmax(rounding, bound_factor * fmax(estimate.gaps[0].in[norm], estimate.gaps[1].in[norm]));
    return estimate;
}

// A smeared jump converges in the mean, at half that order in the root mean square, and not at all at its
// worst point. An order above the scheme's own is taken for luck.
static void extrapolate(Estimate *estimate, const Series *series, double cosine) {
    const double in_mean = observed_order(series, estimate->gaps, NORM_MEAN);
    const double at_worst = observed_order(series, estimate->gaps, NORM_LARGEST);
    estimate->taken_order = fmin(fmax(estimate->order, fmax(in_mean / 2, least_order)), series->order);
    estimate->stalls_at_worst = at_worst < least_order;
    const double orders[NORMS] = {
        [NORM_RMS] = estimate->taken_order, [NORM_LARGEST] = fmin(fmax(at_worst, 1), series->order)};
    const bool swings = !(cosine > 0);
    for (Norm norm = NORM_RMS; norm < NORMS; norm++) {
        estimate->reach[norm] = swings ? 0 : reach_at(series, orders[norm]);
        estimate->margin[norm] = swings ? estimate->gaps[1].in[norm] : 0;
    }
    const double whole = fmax(1, round(estimate->order));
    const double fall =
        estimate->gaps[0].in[NORM_RMS] / estimate->gaps[1].in[NORM_RMS] / fall_at(series, whole);
    estimate->doubt = estimate->reach[NORM_RMS] * estimate->gaps[1].in[NORM_RMS] *
                      fmin(1, sqrt(fmax(0, 1 - (2 * fall * cosine) + (fall * fall))));
}

static bool are_far_apart(const Series *series, const Estimate *estimate) {
    const Points points = series->points;
    const double variation =
        fmax(variation_of(points, series->values[0]), variation_of(points, series->values[2]));
    return estimate->gaps[1].in[NORM_RMS] > far_apart[points.count >= MANY_POINTS] * variation;
}

// Runs that have nothing to do with each other, as chaotic ones do, may come closer by chance. So while
// they are far apart, only one shape, or a whole order, will do.
static Finding judge(const Series *series, const Estimate *estimate, double cosine) {
    const double order = estimate->order;
    const double first = estimate->gaps[0].in[NORM_RMS];
    const double second = estimate->gaps[1].in[NORM_RMS];
    if (fmax(order, observed_order(series, estimate->gaps, NORM_MEAN)) < least_order)
        return FINDING_DIVERGENT;
    const bool is_power = cosine > in_line && order > 0.75 && order < series->order + 1.5;
    const bool is_whole = is_power && fabs(order - round(order)) < 0.25 && round(order) <= series->order;
    const bool is_no_chance = is_whole || (is_power && series->points.count >= MANY_POINTS);
    if (!is_no_chance && are_far_apart(series, estimate))
        return FINDING_DIVERGENT;
    if (series->is_own_finest) // all of its error is extrapolated, so the order must be sound
        return is_power && order < series->order + 0.5 ? FINDING_ROUGH : FINDING_DIVERGENT;
    return is_power || first > plunge * second ? FINDING_REGULAR : FINDING_ROUGH;
}

// A field that is exact on every grid still shows the error of interpolating it, mostly from the middle one.
static bool is_only_noise(const Series *series, double widest_gap, double own_gap) {
    const bool is_interpolation = series->points.count >= MANY_POINTS && !series->is_own_finest &&
                                  plunge * own_gap < widest_gap &&
                                  widest_gap < faint * variation_of(series->points, series->own);
    return is_interpolation || fmax(widest_gap, own_gap) <= series->noise;
}

Estimate estimate_series(const Series *series) {
    const Points points = series->points;
    const double *const *values = series->values;
    Estimate estimate = {.finding = FINDING_DIVERGENT,
                         .order = NAN,
                         .taken_order = series->order,
                         .gaps = {measure_difference(points, values[0], values[1], 0),
                                  measure_difference(points, values[1], values[2], 0)},
                         .own = series->own,
                         .middle = values[1],
                         .fine = values[2]};
    if (!is_comparable(points, series->own, values[2]) || !is_comparable(points, values[0], values[1]) ||
        !is_comparable(points, values[1], values[2]))
        return estimate;
    const double second = estimate.gaps[1].in[NORM_RMS];
    const double widest = fmax(estimate.gaps[0].in[NORM_RMS], second);
    const double own_gap = measure_difference(points, series->own, values[2], 0).in[NORM_RMS];
    if (second <= series->rounding && own_gap > plunge * series->rounding) {
        estimate.finding = FINDING_REGULAR;
    } else if (second <= series->rounding || widest <= plunge * series->rounding) {
        estimate.gaps[0] = measure_difference(points, series->own, values[2], 0);
        return bounded(estimate, series->rounding);
    } else {
        const double cosine = cosine_of_gaps(series, estimate.gaps);
        estimate.order = observed_order(series, estimate.gaps, NORM_RMS);
        estimate.finding = judge(series, &estimate, cosine);
        estimate.is_erratic = estimate.finding >= FINDING_ROUGH && cosine <= in_line;
        if (estimate.finding == FINDING_DIVERGENT)
            return is_only_noise(series, widest, own_gap) ? bounded(estimate, series->rounding) : estimate;
        extrapolate(&estimate, series, cosine);
    }
    estimate.error = estimates_add(points, &estimate, 1);
    return estimate;
}

Estimate estimate_again(const Series *series, const Series *wide) {
    Series about_own = *wide;
    about_own.own = wide->values[1];
    Estimate estimate = estimate_series(&about_own);
    estimate.finding = estimate.finding == FINDING_DIVERGENT ? FINDING_DIVERGENT : FINDING_ROUGH;
    estimate.taken_order = fmin(estimate.taken_order, most_erratic_order);
    estimate.own = estimate.middle = series->own;
    estimate.fine = series->values[LEVELS - 1];
    estimate.reach[NORM_RMS] = reach_at(wide, estimate.taken_order);
    estimate.reach[NORM_LARGEST] = reach_at(wide, fmax(1, estimate.taken_order));
    estimate.margin[NORM_RMS] = estimate.margin[NORM_LARGEST] = 0;
    estimate.error = estimates_add(series->points, &estimate, 1);
    return estimate;
}

// A jump is smeared over a width that goes as the order in the mean. The errors of two widths differ by the
// share that the narrower lacks, and their root mean squares go as the root of the width.
//
// Its shape depends on where it falls within a cell, so runs that agree to a cell need show no trend.
Estimate estimate_front(const Series *series, double shift) {
    Series from_coarsest = *series;
    from_coarsest.own = series->values[0];
    from_coarsest.is_own_finest = false;
    Estimate estimate = estimate_series(&from_coarsest);
    const Sizes gap = measure_difference(series->points, series->values[0], series->values[LEVELS - 1], 0);
    const double ratio = series->spacings[LEVELS - 1] / series->spacings[0];
    const bool is_within_a_cell = gap.in[NORM_MEAN] * ratio < shift / 2 && !are_far_apart(series, &estimate);
    if (estimate.finding == FINDING_NEGLIGIBLE ||
        (estimate.finding == FINDING_DIVERGENT && !is_within_a_cell))
        return estimate;
    const double in_mean = observed_order(series, estimate.gaps, NORM_MEAN);
    const double order = in_mean < least_order ? 1 : fmin(in_mean, 1);
    const double narrowing = pow(ratio, order);
    estimate.finding = FINDING_ROUGH;
    estimate.has_front = true;
    estimate.is_erratic = false;
    estimate.taken_order = order / 2;
    estimate.own = NULL;
    estimate.error = gap;
    estimate.error.in[NORM_RMS] *= (series->is_own_finest ? sqrt(narrowing) : 1) / (1 - narrowing);
    estimate.error.in[NORM_LARGEST] /= 1 - ratio;
    for (Norm norm = 0; norm < NORMS; norm++)
        estimate.margin[norm] = estimate.error.in[norm];
    return estimate;
}

Estimate estimate_difference(const Series *series) {
    const double *better = series->values[LEVELS - 1];
    const Sizes gap = measure_difference(series->points, series->own, better, 0);
    const Estimate estimate = {.finding = FINDING_REGULAR,
                               .order = NAN,
                               .gaps = {gap, gap},
                               .error = gap,
                               .own = series->own,
                               .middle = better,
                               .fine = better};
    if (!is_comparable(series->points, series->own, better))
        return (Estimate){.finding = FINDING_DIVERGENT, .order = NAN};
    return gap.in[NORM_RMS] <= series->rounding ? bounded(estimate, series->rounding) : estimate;
}
