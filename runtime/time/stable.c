#include "runtime/time/stable.h"

#include <math.h>

#include "runtime/stability/advice.h"
#include "runtime/stability/region.h"

enum { KRYLOV_VECTORS = 24, CHECKS_PER_SPECTRUM = 32, LONGEST_INTERVAL = 256, RAMP_INTERVAL = 4 };

static const double safety = 0.9;
static const double drift_per_check = 0.04; // of the limit, which the safety factor must cover
static const double gauge_per_step = 0.1;   // the most that |λ|·dt may change in one step

// A limit that moves cannot be trusted for a whole step at first: a flow at rest has none at all.
static const double first_fraction = 1e-3;
static const double growth = 1.2;

bool stable_open(StableSteps *stable, Run *run) {
    *stable = (StableSteps){.run = run, .interval = 1};
    return survey_open(&stable->survey, run, INFINITY);
}

void stable_close(StableSteps *stable) {
    survey_close(&stable->survey);
}

void stable_restart(StableSteps *stable) {
    if (isfinite(stable->next_check))
        stable->next_check = 0;
}

static bool limit_moves(const CourantModel *model) {
    return !model->has_constant_jacobian || is_pointwise(model);
}

// Before the first step, any short time will do.
static double typical_step(const StableSteps *stable) {
    const double span = run_span(stable->run);
    return stable->step > 0 ? stable->step : 1e-6 * (isfinite(span) ? span : 1);
}

static bool study_spectrum(StableSteps *stable) {
    Run *run = stable->run;
    const CourantModel *model = run->model;
    Spectrum spectrum;
    if (!survey_explore(&stable->survey, typical_step(stable)) ||
        !survey_spectrum(&stable->survey, typical_step(stable), KRYLOV_VECTORS, &spectrum))
        return false;
    stable->fastest_rate = cabs(spectrum_fastest(&spectrum));
    stable->stable_step = INFINITY;
    for (int i = 0; i < spectrum.count; i++)
        if (cabs(spectrum.modes[i]) > 1e-3 * stable->fastest_rate) // the direction of a slower one is noise
            stable->stable_step = fmin(stable->stable_step,
                                       region_longest_step(&model->method, spectrum.modes[i], run_span(run)));
    if (!stable->has_warned && region_has_no_step(&model->method, &spectrum)) {
        stable->has_warned = true;
        // Equations that are not linear may only be passing through.
        if (!advise_other_method(run, model->has_constant_jacobian))
            return false;
    }
    stable->checks_since_spectrum = 0;
    if (limit_moves(model) && !survey_gauge(&stable->survey, typical_step(stable), &stable->gauge))
        return false;
    stable->spectrum_gauge = stable->gauge;
    return true;
}

// Without stencils the fastest mode is the solution itself, so a step must span only a small angle of it.
static double resolved_angle(const CourantMethod *method) {
    static const double by_order[] = {0.002, 0.002, 0.02, 0.1};
    return by_order[method->order < 3 ? method->order : 3];
}

static bool set_limit(StableSteps *stable) {
    const Run *run = stable->run;
    const double rise = stable->gauge > stable->spectrum_gauge && stable->spectrum_gauge > 0
                            ? stable->gauge / stable->spectrum_gauge
                            : 1;
    const double angle = resolved_angle(&run->model->method);
    // The limit is that of the step's start, so the equations must not change much within it.
    stable->limit = fmin(safety * stable->stable_step / rise, sqrt(gauge_per_step / stable->gauge_slope));
    if (is_pointwise(run->model))
        stable->limit =
            fmin(stable->limit, fmin(angle / (stable->fastest_rate * rise), run_span(run) / 1000));
    stable->limit = fmin(stable->limit, run_span(run) / 100);
    if (isinf(stable->limit))
        stable->limit = fmax(1, run_time(run) - run->context.slots[COURANT_SLOT_START]) / 1000;
    return !is_pointwise(run->model) || survey_resolve_forcing(&stable->survey, angle, &stable->limit);
}

// The relative change between two gauges, of which ones too small to matter at this step have little.
static double change_between(const StableSteps *stable, double a, double b) {
    const double matters =
        (is_pointwise(stable->run->model) ? resolved_angle(&stable->run->model->method) : 1) / 4;
    return fabs(a - b) / fmax(fmax(a, b), matters / stable->step);
}

// Checks come as often as the limit's drift needs. Each costs a gauge, and a spectrum if that has moved.
static bool follow_limit(StableSteps *stable) {
    const double last_gauge = stable->gauge;
    if (!survey_gauge(&stable->survey, stable->step, &stable->gauge))
        return false;
    stable->gauge_slope = fabs(stable->gauge - last_gauge) / (run_time(stable->run) - stable->check_time);
    const double drift = change_between(stable, stable->gauge, last_gauge);
    stable->interval = floor(stable->interval * fmin(2, drift_per_check / drift));
    stable->interval = fmax(
        1, fmin(stable->interval, stable->step < stable->limit / growth ? RAMP_INTERVAL : LONGEST_INTERVAL));
    const bool is_stale = change_between(stable, stable->gauge, stable->spectrum_gauge) > 0.2 ||
                          ++stable->checks_since_spectrum >= CHECKS_PER_SPECTRUM;
    return (!is_stale || study_spectrum(stable)) && set_limit(stable);
}

static bool choose_first_step(StableSteps *stable) {
    const Run *run = stable->run;
    const CourantModel *model = run->model;
    if (!study_spectrum(stable) || !set_limit(stable))
        return false;
    run_tell(run, MESSAGE_NOTE, NULL,
             "integrating with %s in steps of %.3g%s, chosen for stability rather than accuracy",
             model->method.name, fmin(stable->limit, run->context.slots[COURANT_SLOT_MAX_STEP]),
             limit_moves(model) ? " at first" : "");
    stable->step = model->has_constant_jacobian ? stable->limit : first_fraction * stable->limit;
    stable->step = fmax(stable->step, fmin(stable->limit, 1024 * DBL_EPSILON * fabs(run_time(run))));
    return true;
}

bool stable_propose(StableSteps *stable, double *step) {
    const double steps = stable->run->context.slots[COURANT_SLOT_STEPS];
    if (steps >= stable->next_check) {
        if (!(stable->step == 0 ? choose_first_step(stable) : follow_limit(stable)))
            return false;
        stable->check_time = run_time(stable->run);
        stable->next_check = limit_moves(stable->run->model) ? steps + stable->interval : INFINITY;
    }
    const double grown = growth * stable->step;
    *step = stable->step = grown < stable->limit ? grown : stable->limit;
    return true;
}
