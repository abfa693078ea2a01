#include "runtime/stability/advice.h"

#include <math.h>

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
static const double limit_error = 1.01; // and a close look may underestimate it by this one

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

static double limit_of(const Run *run, const Spectrum *spectrum, double step_count) {
    const double step = run->context.slots[COURANT_SLOT_STEP];
    double limit = INFINITY;
    for (int i = 0; i < spectrum->count; i++)
        if (is_beyond_accuracy(run, step * spectrum->modes[i], step_count))
            limit = fmin(limit, region_longest_step(&run->model->method, spectrum->modes[i], run_span(run)));
    return limit;
}

bool advise_other_method(Run *run, bool is_fatal) {
    const CourantModel *model = run->model;
    static const char advice[] = "use `rk4` or `ssprk3`, or `verlet` for equations in `dtt`";
    static const char trouble[] =
        "has no stable step for these equations, since it makes their oscillations grow";
    if (is_fatal)
        return run_fail(run, STATUS_BAD_INPUT, &model->integrate_site, "`%s` %s; %s", model->method.name,
                        trouble, advice);
    run_tell(run, MESSAGE_WARNING, &model->integrate_site, "`%s` %s; %s", model->method.name, trouble,
             advice);
    return true;
}

// Most steps are well inside the limit, and a glance shows it.
static bool judge_step(Run *run, Survey *survey, double step_count) {
    const CourantModel *model = run->model;
    const double step = run->context.slots[COURANT_SLOT_STEP];
    Spectrum spectrum;
    if (!survey_explore(survey, step) || !survey_spectrum(survey, step, GLANCE_VECTORS, &spectrum))
        return false;
    if (step * glance_error < limit_of(run, &spectrum, step_count))
        return true;
    if (spectrum.is_rough && !survey_spectrum(survey, step, MOST_KRYLOV_VECTORS, &spectrum))
        return false;
    const double limit = limit_of(run, &spectrum, step_count);
    if (step <= limit_error * limit)
        return true;
    if (region_has_no_step(&model->method, &spectrum))
        return advise_other_method(run, false);
    run_tell(run, MESSAGE_WARNING, &model->integrate_site,
             "the step %g is beyond the stability limit of `%s` for these equations, which is about %.3g%s; "
             "take a "
             "smaller one, or leave `step` out",
             step, model->method.name, limit, model->has_constant_jacobian ? "" : " at the start");
    return true;
}

bool advise_on_constant_step(Run *run, double step_count) {
    const CourantModel *model = run->model;
    const bool knows_region = model->method.amplification_count > 0 || model->method.oscillation_limit > 0;
    if (!model->rates || !knows_region || step_count == 0)
        return true;
    const double affordable = scan_share * step_count * (double)run->device.cell_count / WINDOW_COST;
    Survey survey;
    const bool went_well = survey_open(&survey, run, fmin(MOST_WINDOWS, fmax(LEAST_WINDOWS, affordable))) &&
                           judge_step(run, &survey, step_count);
    survey_close(&survey);
    return went_well;
}

bool advise_on_stiffness(Run *run, double step) {
    Survey survey;
    Spectrum spectrum;
    const bool went_well = survey_open(&survey, run, MOST_WINDOWS) && survey_explore(&survey, step) &&
                           survey_spectrum(&survey, step, GLANCE_VECTORS, &spectrum);
    survey_close(&survey);
    if (went_well && -creal(spectrum_fastest(&spectrum)) * step > 1)
        run_tell(run, MESSAGE_NOTE, &run->model->integrate_site,
                 "these equations are stiff: stability holds the steps of `%s` to about %.2g, so a looser "
                 "tolerance "
                 "will not make the run faster",
                 run->model->method.name, step);
    return went_well;
}
