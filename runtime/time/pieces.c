#include "runtime/time/pieces.h"

// Each step has one draw of the noise, which pieces could not share out.
bool pieces_may_help(Run *run) {
    const bool stage_failed = run->stage_failed;
    run->stage_failed = false;
    return stage_failed && !run->model->has_noise && run_forgive(run);
}

bool pieces_give_up(Run *run, double piece) {
    const Error cause = run->error;
    return run_fail(run, STATUS_RUN_FAILED, &run->model->integrate_site,
                    "'%s' cannot go on from t = %.9g, even by a step of %.3g: %s", run->model->method.name,
                    run_time(run), piece, cause.message);
}

// Fractions of the step are powers of two, so they add up exactly.
bool pieces_take(Run *run) {
    double *slots = run->context.slots;
    const double start = run_time(run);
    const double step = slots[COURANT_SLOT_STEP];
    if (run->rejected_steps++ == 0)
        run_tell(run, MESSAGE_NOTE, &run->model->integrate_site,
                 "Newton's method fails on the step from t = %g, so such steps are taken in pieces", start);
    double done = 0;
    int halvings = 1;
    while (done < 1) {
        const double piece = ldexp(1, -halvings);
        slots[COURANT_SLOT_TIME] = start + (done * step);
        slots[COURANT_SLOT_STEP] = piece * step;
        if (run_call(run, run->model->integrate)) {
            done += piece;
            halvings -= halvings > 1 && fmod(done, 2 * piece) == 0;
        } else if (run->stage_failed && halvings == MOST_HALVINGS) {
            return pieces_give_up(run, piece * step);
        } else if (pieces_may_help(run)) {
            halvings++;
        } else {
            return false;
        }
    }
    slots[COURANT_SLOT_TIME] = start;
    slots[COURANT_SLOT_STEP] = step;
    return true;
}
