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

// A step that is this much faster than usual has the limit checked before the next, or is taken again.
static const double suspect_surge = 1.5;
static const double alarming_surge = 3;
static const double retreat = 0.25;
static const double hopeless_fraction = 1e-6; // of the limit: a step that fails even so is not to blame

bool stable_open(StableSteps *stable, Scheme *scheme) {
    *stable = (StableSteps){.run = scheme->unknowns.run, .scheme = scheme, .interval = 1};
    return survey_open(&stable->survey, stable->run, INFINITY) && surge_open(&stable->surge, scheme);
}

void stable_close(StableSteps *stable) {
    surge_close(&stable->surge);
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
        !survey_spectrum(&stable->survey, typical_step(stable), KRYLOV_VECTORS, &spectrum) ||
        !survey_follow_wind(&stable->survey, typical_step(stable), KRYLOV_VECTORS, &spectrum))
        return false;
    stable->fastest_rate = cabs(spectrum_fastest(&spectrum));
    stable->stable_step = region_limit(&model->method, &spectrum, run_span(run));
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

// With noise, every method has order 1.
double stable_resolved_angle(const CourantModel *model) {
    static const double by_order[] = {0.002, 0.002, 0.02, 0.1};
    const int32_t order = model->has_noise ? 1 : model->method.order;
    return by_order[order < 3 ? order : 3];
}

static bool set_limit(StableSteps *stable) {
    const Run *run = stable->run;
    const double rise = stable->gauge > stable->spectrum_gauge && stable->spectrum_gauge > 0
                            ? stable->gauge / stable->spectrum_gauge
                            : 1;
    const double angle = stable_resolved_angle(run->model);
    // The limit is that of the step's start, so the equations must not change much within it.
    stable->limit = fmin(safety * stable->stable_step / rise, sqrt(gauge_per_step / stable->gauge_slope));
    // Without stencils the fastest mode is the solution itself, so a step must span only a small angle of it.
    if (is_pointwise(run->model))
        stable->limit =
            fmin(stable->limit, fmin(angle / (stable->fastest_rate * rise), run_span(run) / 1000));
    stable->limit = fmin(stable->limit, run_span(run) / 100);
    if (isinf(stable->limit))
        stable->limit = run_time_scale(run) / 1000;
    return !is_pointwise(run->model) || survey_resolve_forcing(&stable->survey, angle, &stable->limit);
}

// The relative change between two gauges, of which ones too small to matter at this step have little.
static double change_between(const StableSteps *stable, double a, double b) {
    const double matters =
        (is_pointwise(stable->run->model) ? stable_resolved_angle(stable->run->model) : 1) / 4;
    return fabs(a - b) / fmax(fmax(a, b), matters / stable->step);
}

// The gauge jitters as a shock passes from cell to cell. So while it sets the step, only the lesser of two
// slopes in a row counts, and neither if they disagree. Gives the relative change that does count.
static double note_trend(StableSteps *stable, double last_gauge) {
    const double elapsed = run_time(stable->run) - stable->check_time;
    if (elapsed == 0)
        return 0;
    const double slope = (stable->gauge - last_gauge) / elapsed;
    const double earlier = stable->last_slope;
    stable->gauge_slope = fabs(slope);
    if (fmin(stable->gauge, last_gauge) * stable->step > 1)
        stable->gauge_slope = slope * earlier < 0 ? 0 : fmin(fabs(slope), fabs(earlier));
    stable->last_slope = slope;
    return change_between(stable, stable->gauge,
                          stable->gauge - copysign(stable->gauge_slope * elapsed, slope));
}

// Between spectra a rising gauge shortens the step, so only a great change is urgent.
static bool is_spectrum_stale(StableSteps *stable) {
    const double change = change_between(stable, stable->gauge, stable->spectrum_gauge);
    const int checks = ++stable->checks_since_spectrum;
    return change > 0.7 || (change > 0.2 && checks >= CHECKS_PER_SPECTRUM / 4) ||
           checks >= CHECKS_PER_SPECTRUM;
}

// Checks come as often as the limit's drift needs. Each costs a gauge, and a spectrum if that has moved.
static bool follow_limit(StableSteps *stable) {
    const double last_gauge = stable->gauge;
    if (!survey_gauge(&stable->survey, stable->step, &stable->gauge))
        return false;
    const double drift = note_trend(stable, last_gauge);
    const double longest = stable->step < stable->limit / growth ? RAMP_INTERVAL : LONGEST_INTERVAL;
    stable->interval = fmax(1, fmin(longest, floor(stable->interval * fmin(2, drift_per_check / drift))));
    return (!is_spectrum_stale(stable) || study_spectrum(stable)) && set_limit(stable);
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
        surge_note_check(&stable->surge);
        stable->check_time = run_time(stable->run);
        stable->next_check = limit_moves(stable->run->model) ? steps + stable->interval : INFINITY;
    }
    const double grown = growth * stable->step;
    *step = stable->step = grown < stable->limit ? grown : stable->limit;
    return true;
}

static Verdict reject(StableSteps *stable, double step) {
    stable->step = retreat * step;
    stable->next_check = 0;
    return VERDICT_REJECTED;
}

// A surge that is much the same for a shorter step is the equations' own, as after a jump.
static bool is_doubtful(StableSteps *stable, double step) {
    const double surge = surge_factor(&stable->surge, step, stable->survey.jacobian.sizes);
    const bool is_confirmed = surge * suspect_surge > stable->doubted_surge && stable->doubted_surge > 0;
    stable->doubted_surge = surge > alarming_surge && isfinite(surge) && !is_confirmed ? surge : 0;
    return stable->doubted_surge > 0;
}

Verdict stable_try(StableSteps *stable, double from, double to) {
    Run *run = stable->run;
    const double step = to - from;
    const bool may_retake = !run->model->has_constant_jacobian && !run->model->has_noise &&
                            step > hopeless_fraction * stable->limit;
    if (!scheme_take(stable->scheme, from, to))
        return may_retake && run_forgive(run) ? reject(stable, step) : VERDICT_UNWOUND;
    if (may_retake && is_doubtful(stable, step)) {
        scheme_undo(stable->scheme);
        return reject(stable, step);
    }
    if (surge_factor(&stable->surge, step, NULL) > suspect_surge)
        stable_restart(stable);
    surge_note_step(&stable->surge, step);
    return VERDICT_KEPT;
}

void stable_keep(StableSteps *stable, Archive *archive) {
    survey_keep(&stable->survey, archive);
    surge_keep(&stable->surge, archive);
    archive_number(archive, "stable step", &stable->step);
    archive_number(archive, "stable limit", &stable->limit);
    archive_number(archive, "stable stable step", &stable->stable_step);
    archive_number(archive, "stable fastest rate", &stable->fastest_rate);
    archive_number(archive, "stable spectrum gauge", &stable->spectrum_gauge);
    archive_number(archive, "stable gauge", &stable->gauge);
    archive_number(archive, "stable check time", &stable->check_time);
    archive_number(archive, "stable gauge slope", &stable->gauge_slope);
    archive_number(archive, "stable last slope", &stable->last_slope);
    archive_number(archive, "stable interval", &stable->interval);
    archive_number(archive, "stable next check", &stable->next_check);
    archive_number(archive, "stable doubted surge", &stable->doubted_surge);
    stable->checks_since_spectrum = (int)archive_whole(archive, "stable checks since spectrum",
                                                       stable->checks_since_spectrum, INT_MAX - 1);
    archive_flag(archive, "stable has warned", &stable->has_warned);
}
