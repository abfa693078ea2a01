// The step after one that is kept comes from a proportional-integral law: the error says how far to go, and
// its trend damps the answer, which would otherwise swing about the stability limit with a rejection at each
// swing.
#include "runtime/time/controller.h"

#include <math.h>

#include "runtime/time/collapse.h"

static const double safety = 0.9;
static const double most_growth = 5;
static const double most_shrinkage = 0.1;
static const double integral_gain = 0.65;
static const double proportional_gain = 0.2;
static const double least_error = 1e-4; // that the trend takes seriously

bool controller_open(Controller *controller, Scheme *scheme) {
    *controller =
        (Controller){.scheme = scheme, .step = INFINITY, .is_fresh = true, .culprit_is_finite = true};
    return tolerances_open(&controller->tolerances, scheme);
}

void controller_close(Controller *controller) {
    tolerances_close(&controller->tolerances);
}

static Run *run_under(const Controller *controller) {
    return controller->scheme->unknowns.run;
}

static double least_step(const Run *run) {
    return fmax(8 * DBL_EPSILON * fabs(run_time(run)), 1e-200);
}

// The error of a step is about (step/T)^(order + 1), where a state changes by its size in time T.
static bool choose_fresh_step(Controller *controller) {
    Run *run = run_under(controller);
    const Unknowns *unknowns = &controller->scheme->unknowns;
    tolerances_measure_states(&controller->tolerances);
    if (!run_call(run, run->model->rates))
        return false;
    double timescale = INFINITY;
    for (int32_t i = 0; i < unknowns->count; i++) {
        const double size = tolerances_family_size(&controller->tolerances, i);
        if (size > 0)
            timescale = fmin(timescale, size / unknown_speed(run, &unknowns->items[i]));
    }
    const double tolerance = fmax(run->context.slots[COURANT_SLOT_TOLERANCE], 1e-12);
    const double guess = timescale * pow(tolerance, 1.0 / (scheme_error_order(controller->scheme) + 1)) / 2;
    // States that are at rest or at 0 say nothing, and a step that is too short is soon made up for.
    const double span = isfinite(run_span(run)) ? run_span(run) : 1;
    const double ceiling =
        isfinite(controller->step) ? controller->step : span * (isinf(guess) ? 1e-4 : 1e-2);
    controller->step = fmax(fmin(guess, ceiling), fmax(1e-9 * ceiling, 1024 * least_step(run)));
    controller->last_error = 1;
    controller->is_fresh = false;
    return true;
}

static bool explain_collapse(const Controller *controller) {
    Run *run = run_under(controller);
    if (controller->failure.status != STATUS_DONE)
        return run_fail(run, STATUS_RUN_FAILED, &controller->failure_site,
                        "the step shrank to nothing at t = %.9g: %s", run_time(run),
                        controller->failure.message);
    const Unknown *culprit = &controller->scheme->unknowns.items[controller->culprit];
    return controller->culprit_is_finite ? collapse_by_error(run, culprit)
                                         : collapse_by_overflow(run, culprit, controller->overflow_point);
}

bool controller_propose(Controller *controller, double *step) {
    if (controller->is_fresh && !choose_fresh_step(controller))
        return false;
    *step = controller->step;
    if (*step < least_step(run_under(controller)))
        return explain_collapse(controller);
    return tolerances_review(&controller->tolerances, *step);
}

// The worst of the unknowns' errors, which is infinite if any of them is not finite.
static double worst_error(Controller *controller) {
    double worst = 0;
    for (int32_t i = 0; i < controller->scheme->unknowns.count; i++) {
        const ErrorEstimate *estimate = &controller->scheme->estimates[i];
        const bool is_finite = isfinite(estimate->size) && !isnan(estimate->error);
        const double error = is_finite ? estimate->error : INFINITY;
        if (error > worst) {
            worst = error;
            controller->culprit = i;
            controller->culprit_is_finite = is_finite;
        }
    }
    return worst;
}

static double growth_after(const Controller *controller, double error) {
    const Scheme *scheme = controller->scheme;
    const double power = scheme_error_order(scheme) + 1;
    if (scheme->odeiv && odeiv_is_multistep(scheme->odeiv)) {
        // Each change of step disturbs a multistep method's history, so it is made seldom, and amply.
        const double growth = pow(4 * error, -1 / power);
        return growth > 1.3 ? fmin(growth, 2) : fmin(1, growth / safety);
    }
    const double trend = pow(controller->last_error, proportional_gain / power);
    return fmin(most_growth, safety * pow(error, -(integral_gain + proportional_gain) / power) * trend);
}

// While the estimate sees nothing but rounding, it would let a step grow over whatever comes next.
static double longest_step(const Controller *controller, double error) {
    const Run *run = run_under(controller);
    // Near a steady state nothing else would hold an implicit step, and it would magnify the rates' rounding.
    if (isinf(run_span(run)) && scheme_is_implicit(controller->scheme))
        return (run_time(run) - run->context.slots[COURANT_SLOT_START]) / 2;
    const bool is_blind =
        error * run->context.slots[COURANT_SLOT_TOLERANCE] < 4 * DBL_EPSILON && error < 1e-6;
    return run_span(run) / (is_blind ? 100 : 10);
}

static void keep(Controller *controller, double step, double error) {
    tolerances_note_accepted(&controller->tolerances);
    const double growth = growth_after(controller, error);
    const bool was_cut_short = step < 0.99 * controller->step;
    // A step that was cut short to land on something says little about the one that was wanted.
    if (!was_cut_short || error > 0.5)
        controller->step = step * (controller->was_rejected ? fmin(1, growth) : growth);
    if (!was_cut_short)
        controller->last_error = fmax(error, least_error);
    controller->step = fmin(controller->step, fmax(step, longest_step(controller, error)));
    controller->was_rejected = false;
}

static Verdict reject(Controller *controller, double step, double error) {
    const double power = scheme_error_order(controller->scheme) + 1;
    controller->step = step * fmax(most_shrinkage, safety * pow(error, -1 / power));
    controller->was_rejected = true;
    return VERDICT_REJECTED;
}

Verdict controller_try(Controller *controller, double from, double to) {
    Run *run = run_under(controller);
    controller->failure.status = STATUS_DONE;
    tolerances_set(&controller->tolerances, to - from);
    if (!scheme_take(controller->scheme, from, to)) {
        // An overflow, or a wall's iteration that fails, may only mean that the step was too long.
        run->stage_failed = false;
        controller->failure = run->error;
        controller->failure_site = run->error_site;
        return run_forgive(run) ? reject(controller, to - from, INFINITY) : VERDICT_UNWOUND;
    }
    const double error = worst_error(controller);
    if (error <= 1 || run->model->has_noise) {
        keep(controller, to - from, error);
        return VERDICT_KEPT;
    }
    if (!controller->culprit_is_finite)
        unknown_largest_point(run, &controller->scheme->unknowns.items[controller->culprit],
                              controller->overflow_point);
    scheme_undo(controller->scheme);
    return tolerances_note_rejected(&controller->tolerances, to - from) ? reject(controller, to - from, error)
                                                                        : VERDICT_UNWOUND;
}

void controller_keep(Controller *controller, Archive *archive) {
    tolerances_keep(&controller->tolerances, archive);
    archive_number(archive, "controller step", &controller->step);
    archive_number(archive, "controller last error", &controller->last_error);
    archive_flag(archive, "controller is fresh", &controller->is_fresh);
    archive_flag(archive, "controller was rejected", &controller->was_rejected);
    controller->culprit = (int32_t)archive_whole(archive, "controller culprit", controller->culprit,
                                                 controller->scheme->unknowns.count - 1);
}
