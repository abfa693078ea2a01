#include "runtime/run/validate.h"

#include <float.h>
#include <math.h>

static bool is_positive(double number) {
    return number > 0 && isfinite(number);
}

static bool refuse(Run *run, const CourantSite *site, const char *rule, double number) {
    return run_fail(run, STATUS_BAD_INPUT, site, "%s, not %g", rule, isnan(number) ? NAN : number);
}

static bool validate_span(Run *run) {
    const CourantSite *site = &run->model->integrate_site;
    const double start = run->context.slots[COURANT_SLOT_START];
    const double end = run->context.slots[COURANT_SLOT_END];
    if (!isfinite(start))
        return refuse(run, site, "the start must be finite", start);
    if (isnan(end))
        return refuse(run, site, "the end must be a number", end);
    if (end < start)
        return run_fail(run, STATUS_BAD_INPUT, site, "the end, %g, is before the start, %g", end, start);
    return true;
}

// Whether times that are `interval` apart can be told apart throughout the run.
static bool is_resolved(const Run *run, double interval) {
    const double start = run->context.slots[COURANT_SLOT_START];
    const double end = run->context.slots[COURANT_SLOT_END];
    return interval > 16 * DBL_EPSILON * fmax(fabs(start), isfinite(end) ? fabs(end) : 0);
}

static bool validate_step(Run *run) {
    const CourantSite *site = &run->model->integrate_site;
    const double step = run->context.slots[COURANT_SLOT_STEP];
    if (!is_positive(step))
        return refuse(run, site, "the step must be positive and finite", step);
    if (!is_resolved(run, step))
        return run_fail(run, STATUS_BAD_INPUT, site, "the step %g is lost in the rounding of t", step);
    return true;
}

static bool validate_tolerances(Run *run) {
    const CourantSite *site = &run->model->integrate_site;
    const double tolerance = run->context.slots[COURANT_SLOT_TOLERANCE];
    const double absolute = run->context.slots[COURANT_SLOT_ABSOLUTE];
    if (absolute < 0 || isinf(absolute))
        return refuse(run, site, "'absolute' must be finite and at least 0", absolute);
    if (!(tolerance < 1 && (tolerance > 0 || (tolerance == 0 && absolute > 0))))
        return refuse(run, site, "'tolerance' must be between 0 and 1", tolerance);
    const bool is_single = run->model->single_precision && run_has_fields(run);
    if (tolerance < (is_single ? FLT_EPSILON : DBL_EPSILON) && !(absolute > 0))
        run_tell(run, MESSAGE_WARNING, site, "the tolerance %g is finer than %s precision can meet",
                 tolerance, is_single ? "single" : "double");
    return true;
}

static bool validate_stepping(Run *run) {
    const CourantModel *model = run->model;
    const bool controls_error =
        model->stepping == COURANT_STEPS_ADAPTIVE || model->stepping == COURANT_STEPS_GSL;
    if ((controls_error || model->until_steady) && !validate_tolerances(run))
        return false;
    if (model->stepping == COURANT_STEPS_CONSTANT)
        return validate_step(run);
    const double max_step = run->context.slots[COURANT_SLOT_MAX_STEP];
    return model->stepping == COURANT_STEPS_NONE || max_step > 0 ||
           refuse(run, &model->integrate_site, "'max_step' must be positive", max_step);
}

static bool validate_period(Run *run, const CourantSite *site, double period) {
    if (!is_positive(period))
        return refuse(run, site, "the period must be positive and finite", period);
    if (run->model->stepping != COURANT_STEPS_CONSTANT && !is_resolved(run, period))
        return run_fail(run, STATUS_BAD_INPUT, site, "the period %g is lost in the rounding of t", period);
    return true;
}

static bool validate_trigger(Run *run, const CourantTrigger *trigger) {
    const double *slots = run->context.slots;
    switch (trigger->kind) {
    case COURANT_AT_TIME:
        return !isnan(slots[trigger->slot]) || refuse(run, &trigger->site, "the time must be a number", NAN);
    case COURANT_EVERY_TIME: return validate_period(run, &trigger->site, slots[trigger->slot]);
    case COURANT_EVERY_STEPS: {
        const double count = slots[trigger->slot];
        return (count >= 0.5 && fabs(count - round(count)) <= 4 * DBL_EPSILON * count) ||
               refuse(run, &trigger->site, "the number of steps must be positive and whole", count);
    }
    default: return true;
    }
}

bool validate_times(Run *run) {
    if (!validate_span(run) || !validate_stepping(run))
        return false;
    for (int32_t i = 0; i < run->model->trigger_count; i++)
        if (!validate_trigger(run, &run->model->triggers[i]))
            return false;
    return true;
}
