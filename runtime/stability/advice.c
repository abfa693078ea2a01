#include "runtime/stability/advice.h"

#include <math.h>
#include <stdio.h>

#include "runtime/base/resources.h"
#include "runtime/stability/region.h"
#include "runtime/stability/survey.h"

enum {
    GLANCE_VECTORS = 10,
    LEAST_WINDOWS = 27, // the corners, edges, faces and centre of a cube
    MOST_WINDOWS = 4096,
    WINDOW_COST = 200000, // of scanning one, in steps of one point
};

static const double scan_share = 0.005; // of the run's cost
static const double glance_error = 1.1; // a glance may overestimate the limit by this factor
static const double wind_error = 2.5;   // or by this one, until it has followed the wind
static const double limit_error = 1.01; // a close look may underestimate it by this factor

// A mode that the step resolves is a matter of accuracy, not of stability: Euler's method on a slow spring.
// But on a grid the fastest waves are not the solution, and it is enough that they would swamp it.
static bool is_beyond_accuracy(const Run *run, double complex z, double step_count) {
    const CourantModel *model = run->model;
    if (creal(z) > 0.05 * cabs(z)) // it grows of itself
        return false;
    if (cabs(z) > 1)
        return true;
    const double complex damped = fmin(0, creal(z)) - 0.05 * cabs(z) + cimag(z) * I; // in case it is
    return !is_pointwise(model) && step_count * log(region_amplification(&model->method, damped)) > log(1e6);
}

// A warning gives the benefit of the doubt: a mode that does not oscillate may be no oscillator's at all.
static double longest_step(const Run *run, double complex mode) {
    const CourantMethod *method = &run->model->method;
    const double longest = region_longest_step(method, mode, run_span(run));
    return fabs(cimag(mode)) < 0.01 * cabs(mode) ? fmax(longest, method->oscillation_limit / cabs(mode))
                                                 : longest;
}

typedef struct Trial {
    Run *run;
    Survey survey;
    double step, step_count;
    Spectrum spectrum;
    double limit;
} Trial;

static void find_limit(Trial *trial) {
    trial->limit = INFINITY;
    for (int i = 0; i < trial->spectrum.count; i++)
        if (is_beyond_accuracy(trial->run, trial->step * trial->spectrum.modes[i], trial->step_count))
            trial->limit = fmin(trial->limit, longest_step(trial->run, trial->spectrum.modes[i]));
}

static bool look(Trial *trial, int size) {
    const Run *run = trial->run;
    if (!survey_spectrum(&trial->survey, trial->step, size, &trial->spectrum))
        return false;
    const bool is_near =
        trial->step * wind_error > region_limit(&run->model->method, &trial->spectrum, run_span(run));
    if (is_near && !survey_follow_wind(&trial->survey, trial->step, size, &trial->spectrum))
        return false;
    find_limit(trial);
    return true;
}

bool advise_other_method(Run *run, bool is_fatal) {
    const CourantModel *model = run->model;
    static const char advice[] = "use 'rk4' or 'ssprk3', or 'verlet' for equations in 'dtt'";
    static const char trouble[] =
        "has no stable step for these equations, since it makes their oscillations grow";
    if (is_fatal)
        return run_fail(run, STATUS_BAD_INPUT, &model->integrate_site, "'%s' %s; %s", model->method.name,
                        trouble, advice);
    run_tell(run, MESSAGE_WARNING, &model->integrate_site, "'%s' %s; %s", model->method.name, trouble,
             advice);
    return true;
}

static void warn(const Trial *trial) {
    Run *run = trial->run;
    const CourantModel *model = run->model;
    if (region_has_no_step(&model->method, &trial->spectrum)) {
        advise_other_method(run, false);
        return;
    }
    char moment[48] = "";
    if (!model->has_constant_jacobian)
        snprintf(moment, sizeof moment, " at t = %g", run_time(run));
    run_tell(run, MESSAGE_WARNING, &model->integrate_site,
             "the step %g is beyond the stability limit of '%s' for these equations, which is about %.3g%s; "
             "take a smaller one, or leave 'step' out",
             trial->step, model->method.name, trial->limit, moment);
}

// Most steps are well inside the limit, and a glance shows it.
static bool judge(Trial *trial, bool *has_warned) {
    if (!survey_explore(&trial->survey, trial->step) || !look(trial, GLANCE_VECTORS))
        return false;
    if (trial->step * glance_error < trial->limit)
        return true;
    if (trial->spectrum.is_rough && !look(trial, MOST_KRYLOV_VECTORS))
        return false;
    *has_warned = trial->step > limit_error * trial->limit;
    if (*has_warned)
        warn(trial);
    return true;
}

// Before the first step a sample of the grid must do. Later there is cause for suspicion.
static double affordable_windows(const Run *run, double step_count) {
    if (run->context.slots[COURANT_SLOT_STEPS] > 0)
        return INFINITY;
    const double windows = scan_share * step_count * (double)run->device.cell_count / WINDOW_COST;
    return fmin(MOST_WINDOWS, fmax(LEAST_WINDOWS, windows));
}

bool advise_on_constant_step(Run *run, double step, double step_count, bool *has_warned) {
    const CourantModel *model = run->model;
    const bool knows_region = model->method.amplification_count > 0 || model->method.oscillation_limit > 0;
    if (!model->rates || !knows_region || step_count == 0)
        return true;
    const double start = wall_seconds();
    Trial trial = {.run = run, .step = step, .step_count = step_count};
    const bool went_well =
        survey_open(&trial.survey, run, affordable_windows(run, step_count)) && judge(&trial, has_warned);
    survey_close(&trial.survey);
    run->advice_seconds += wall_seconds() - start;
    return went_well;
}

bool measure_stiffness(Run *run, double step, bool *is_stiff) {
    Survey survey;
    Spectrum spectrum;
    const bool went_well = survey_open(&survey, run, MOST_WINDOWS) && survey_explore(&survey, step) &&
                           survey_spectrum(&survey, step, GLANCE_VECTORS, &spectrum);
    survey_close(&survey);
    *is_stiff = went_well && -creal(spectrum_fastest(&spectrum)) * step > 1;
    return went_well;
}

bool advise_on_stiffness(Run *run, double step, bool *is_stiff) {
    const bool went_well = measure_stiffness(run, step, is_stiff);
    if (*is_stiff && !run->model->stiff_method.name)
        run_tell(run, MESSAGE_NOTE, &run->model->integrate_site,
                 "these equations are stiff: stability holds the steps of '%s' to about %.2g, so a looser "
                 "tolerance will not make the run faster; an implicit method such as esdirk4 may",
                 run->model->method.name, step);
    return went_well;
}
