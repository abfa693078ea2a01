#include "runtime/time/forcing.h"

#include <math.h>

static const double shortest_share = 1e-12; // of a step; a pulse that is sharper still is a jump
static const double negligible_swing = 1e-9;
static const double lopsided_share = 0.8;
static const double slight_swing = 1e-3;
static const double span_growth = 1.1; // bounds over a longer span would be too wide to mean anything

static bool ask(Run *run, double from, double to) {
    run->context.slots[COURANT_SLOT_ARGUMENT] = from;
    run->context.slots[COURANT_SLOT_ARGUMENT + 1] = to;
    return run_call(run, run->model->forcing);
}

static double shortest_step(const Run *run, double step) {
    return run->model->forcing ? fmax(shortest_share * step, 64 * DBL_EPSILON * fabs(run_time(run))) : step;
}

bool forcing_resolve(Run *run, double swing, double phase, double *step) {
    const double *slots = run->context.slots;
    const double now = run_time(run);
    const double shortest = shortest_step(run, *step);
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

static bool measure_swing(Run *run, double from, double to, double *swing) {
    const bool went_well = ask(run, run_time(run) + from, run_time(run) + to);
    *swing = run->context.slots[COURANT_SLOT_RESULT];
    return went_well;
}

bool forcing_even_out(Run *run, double *step) {
    const double shortest = shortest_step(run, *step);
    while (*step > shortest) {
        double whole = 0;
        double early = 0;
        double late = 0;
        if (!measure_swing(run, 0, *step, &whole))
            return false;
        if (whole < negligible_swing)
            break;
        if (!measure_swing(run, 0, *step / 2, &early) || !measure_swing(run, *step / 2, *step, &late))
            return false;
        if (fmax(early, late) <= lopsided_share * whole)
            break;
        *step /= 2;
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
