#include "runtime/time/forcing.h"

#include <math.h>

static const double shortest_share = 1e-12; // of a step; a pulse that is sharper still is a jump
static const double slight_swing = 1e-3;
static const double span_growth = 1.1; // bounds over a longer span would be too wide to mean anything

static bool ask(Run *run, double from, double to) {
    run->context.slots[COURANT_SLOT_ARGUMENT] = from;
    run->context.slots[COURANT_SLOT_ARGUMENT + 1] = to;
    return run_call(run, run->model->forcing);
}

bool forcing_resolve(Run *run, double swing, double phase, double *step) {
    const double *slots = run->context.slots;
    const double now = run_time(run);
    const double shortest =
        run->model->forcing ? fmax(shortest_share * *step, 64 * DBL_EPSILON * fabs(now)) : *step;
    while (*step > shortest) {
        if (!ask(run, now, now + *step))
            return false;
        const double excess = fmax(slots[COURANT_SLOT_RESULT] / swing, slots[COURANT_SLOT_DETAIL] / phase);
        if (!(excess > 1))
            break;
        *step = fmax(shortest, *step * fmax(0.1, 0.9 / excess));
    }
    return true;
}

bool forcing_will_swing(Run *run, double until, bool *will_swing) {
    const double start = run->context.slots[COURANT_SLOT_START];
    double elapsed = run_time(run) - start;
    *will_swing = false;
    while (run->model->forcing && !*will_swing && elapsed > 0 && elapsed < until) {
        if (!ask(run, start + elapsed, start + span_growth * elapsed))
            return false;
        *will_swing = run->context.slots[COURANT_SLOT_RESULT] > slight_swing;
        elapsed *= span_growth;
    }
    return true;
}
