#include "runtime/time/stepper.h"

#include <math.h>

bool stepper_controls_error(const Stepper *stepper) {
    const CourantStepping stepping = stepper->run->model->stepping;
    return stepping == COURANT_STEPS_ADAPTIVE || stepping == COURANT_STEPS_GSL;
}

bool stepper_open(Stepper *stepper, Run *run, bool will_retake) {
    const CourantModel *model = run->model;
    *stepper = (Stepper){.run = run};
    if (!scheme_open(&stepper->scheme, run, will_retake))
        return false;
    if (model->stepping == COURANT_STEPS_COMPUTED)
        return true;
    if (stepper->scheme.unknowns.count == 0)
        return run_fail(run, STATUS_BAD_INPUT, &model->integrate_site,
                        "there are no equations to choose a step from; give one with `step`");
    return stepper_controls_error(stepper) ? controller_open(&stepper->controller, &stepper->scheme)
                                           : stable_open(&stepper->stable, run);
}

void stepper_close(Stepper *stepper) {
    stable_close(&stepper->stable);
    controller_close(&stepper->controller);
    scheme_close(&stepper->scheme);
}

static bool compute_step(Run *run, double *step) {
    if (!run_call(run, run->model->choose_step))
        return false;
    *step = run->context.slots[COURANT_SLOT_RESULT];
    // A step such as dx/max(speed) is infinite for a flow at rest, which is no reason to leap to the end.
    if (*step == INFINITY)
        *step = fmin(run_span(run) / 1000, run->context.slots[COURANT_SLOT_MAX_STEP]);
    if (*step > 0 && isfinite(*step))
        return true;
    return run_fail(run, STATUS_RUN_FAILED, &run->model->integrate_site,
                    "the step must be positive and finite, but is %g at t = %.9g", isnan(*step) ? NAN : *step,
                    run_time(run));
}

bool stepper_propose(Stepper *stepper, double *step) {
    switch (stepper->run->model->stepping) {
    case COURANT_STEPS_COMPUTED: return compute_step(stepper->run, step);
    case COURANT_STEPS_STABLE: return stable_propose(&stepper->stable, step);
    default: return controller_propose(&stepper->controller, step);
    }
}

Verdict stepper_try(Stepper *stepper, double from, double to) {
    if (stepper_controls_error(stepper))
        return controller_try(&stepper->controller, from, to);
    return scheme_take(&stepper->scheme, from, to) ? VERDICT_KEPT : VERDICT_UNWOUND;
}

void stepper_restart(Stepper *stepper) {
    scheme_forget(&stepper->scheme);
    stable_restart(&stepper->stable);
    stepper->controller.is_fresh = true;
}
