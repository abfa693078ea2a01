#include "runtime/time/stepper.h"

#include <math.h>

#include "runtime/time/forcing.h"

bool stepper_controls_error(const Stepper *stepper) {
    const CourantStepping stepping = stepper->run->model->stepping;
    return stepping == COURANT_STEPS_ADAPTIVE || stepping == COURANT_STEPS_GSL;
}

bool stepper_open(Stepper *stepper, Run *run, bool will_retake) {
    const CourantModel *model = run->model;
    *stepper = (Stepper){.run = run, .computed = {.scheme = &stepper->scheme}};
    if (!scheme_open(&stepper->scheme, run, will_retake))
        return false;
    if (model->stepping == COURANT_STEPS_COMPUTED)
        return true;
    if (stepper->scheme.unknowns.count == 0)
        return run_fail(run, STATUS_BAD_INPUT, &model->integrate_site,
                        "there are no equations to choose a step from; give one with 'step'");
    return stepper_controls_error(stepper) ? controller_open(&stepper->controller, &stepper->scheme)
                                           : stable_open(&stepper->stable, &stepper->scheme);
}

void stepper_close(Stepper *stepper) {
    stable_close(&stepper->stable);
    controller_close(&stepper->controller);
    scheme_close(&stepper->scheme);
}

bool stepper_propose(Stepper *stepper, double *step) {
    switch (stepper->run->model->stepping) {
    case COURANT_STEPS_COMPUTED: return computed_propose(&stepper->computed, step);
    case COURANT_STEPS_STABLE: return stable_propose(&stepper->stable, step);
    default: return controller_propose(&stepper->controller, step);
    }
}

// An error estimate need only be brought within sight of a pulse, and sees a wave for itself. A stable step
// has nothing else to go by.
bool stepper_resolve_forcing(const Stepper *stepper, double *step) {
    Run *run = stepper->run;
    const double angle = 5 * stable_resolved_angle(run->model);
    switch (run->model->stepping) {
    case COURANT_STEPS_COMPUTED: return true;
    case COURANT_STEPS_STABLE:
        return forcing_resolve(run, angle / 4, angle, step) && forcing_even_out(run, step);
    default: return forcing_resolve(run, 0.5, INFINITY, step);
    }
}

Verdict stepper_try(Stepper *stepper, double from, double to) {
    switch (stepper->run->model->stepping) {
    case COURANT_STEPS_COMPUTED: return computed_try(&stepper->computed, from, to);
    case COURANT_STEPS_STABLE: return stable_try(&stepper->stable, from, to);
    default: return controller_try(&stepper->controller, from, to);
    }
}

void stepper_restart(Stepper *stepper) {
    scheme_forget(&stepper->scheme);
    stable_restart(&stepper->stable);
    stepper->controller.is_fresh = true;
}

void stepper_keep(Stepper *stepper, Archive *archive) {
    for (int32_t i = 0; i < stepper->scheme.unknowns.count; i++) {
        archive_number(archive, "estimate absolute", &stepper->scheme.estimates[i].absolute);
        archive_number(archive, "estimate size", &stepper->scheme.estimates[i].size);
        archive_number(archive, "estimate error", &stepper->scheme.estimates[i].error);
    }
    if (stepper->run->model->stepping == COURANT_STEPS_COMPUTED)
        computed_keep(&stepper->computed, archive);
    else if (stepper_controls_error(stepper))
        controller_keep(&stepper->controller, archive);
    else
        stable_keep(&stepper->stable, archive);
}
