#include "runtime/stability/region.h"

#include <math.h>

// Along a ray from 0, in units of |λ|·dt.
static const double stride = 1.0 / 16;
static const double farthest = 1000;

static bool is_symplectic(const CourantMethod *method) {
    return method->amplification_count == 0;
}

double region_amplification(const CourantMethod *method, double complex z) {
    double complex factor = 0;
    for (int32_t i = method->amplification_count - 1; i >= 0; i--)
        factor = factor * z + method->amplification[i];
    return cabs(factor);
}

// `slack` is the growth that is allowed for each unit of distance.
static bool is_stable(const CourantMethod *method, double complex direction, double distance, double slack) {
    return region_amplification(method, distance * direction) <= 1 + 1e-13 + fmin(slack * distance, 0.01);
}

static double distance_to_edge(const CourantMethod *method, double complex direction, double slack) {
    double inside = 0;
    while (inside < farthest && is_stable(method, direction, inside + stride, slack))
        inside += stride;
    double outside = inside + stride;
    while (outside - inside > 1e-4 * outside) {
        const double middle = (inside + outside) / 2;
        *(is_stable(method, direction, middle, slack) ? &inside : &outside) = middle;
    }
    return inside;
}

// A mode that does not oscillate is taken to be critically damped, which is the worst that it could be.
static double damped_limit(const CourantMethod *method, double ratio) {
    const double place = ratio * COURANT_DAMPINGS;
    const int below = (int)fmin(place, COURANT_DAMPINGS - 1);
    const double *loss = &method->damping_loss[below];
    return method->oscillation_limit * (1 - loss[0] - (place - below) * (loss[1] - loss[0]));
}

double region_longest_step(const CourantMethod *method, double complex mode, double span) {
    const double speed = cabs(mode);
    if (!(speed > 0 && isfinite(speed)))
        return INFINITY;
    if (is_symplectic(method))
        return damped_limit(method, fabs(creal(mode)) / speed) / speed;
    const double complex direction = (-fabs(creal(mode)) + cimag(mode) * I) / speed;
    const double slack = cimag(direction) * cimag(direction) * (isfinite(span) ? 1 / (span * speed) : 1e-3);
    return distance_to_edge(method, direction, slack) / speed;
}

double region_limit(const CourantMethod *method, const Spectrum *spectrum, double span) {
    const double slow = 1e-3 * cabs(spectrum_fastest(spectrum)); // the direction of a slower mode is noise
    double limit = INFINITY;
    for (int i = 0; i < spectrum->count; i++)
        if (cabs(spectrum->modes[i]) > slow)
            limit = fmin(limit, region_longest_step(method, spectrum->modes[i], span));
    return limit;
}

bool region_has_no_step(const CourantMethod *method, const Spectrum *spectrum) {
    const double complex fastest = spectrum_fastest(spectrum);
    const bool is_undamped = fabs(creal(fastest)) < (spectrum->is_rough ? 0.02 : 1e-6) * cabs(fastest);
    return is_undamped && !is_symplectic(method) && distance_to_edge(method, I, 0) < 0.5;
}

bool is_pointwise(const CourantModel *model) {
    for (int32_t i = 0; i < model->axis_count; i++)
        if (model->axes[i].halo > 0)
            return false;
    for (int32_t i = 0; i < model->set_count; i++)
        if (model->sets[i].collected_ends)
            return false;
    return true;
}
