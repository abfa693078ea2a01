#include "compiler/commands/view/tempo.h"

#include "runtime/base/resources.h"

// At the usual speed. Left to the view, a run without an end doubles its rate each second.
static const double seconds_for_span = 5, steps_each_second = 60;

// Steps that vary may grow fast, so the last one is trusted for only this share of the count so far.
static const double trusted_share = 1.0 / 64;

static double steps_taken(const Run *run) {
    return run->context.slots[COURANT_SLOT_STEPS];
}

static double reached(const Run *run) {
    return isfinite(run_span(run)) ? run_time(run) : steps_taken(run);
}

Tempo tempo_start(const Run *run, double speed) {
    const double now = wall_seconds();
    return (Tempo){.speed = speed, .allowed = reached(run), .first_seconds = now, .last_seconds = now};
}

static double rate_of(const Tempo *tempo, const Run *run) {
    if (isfinite(run_span(run)))
        return (tempo->speed > 0 ? tempo->speed : 1) * run_span(run) / seconds_for_span;
    return steps_each_second *
           (tempo->speed > 0 ? tempo->speed : exp2(tempo->last_seconds - tempo->first_seconds));
}

double tempo_steps_due(Tempo *tempo, const Run *run) {
    const double now = wall_seconds(), rate = rate_of(tempo, run);
    if (isinf(tempo->speed) || isinf(rate))
        return INFINITY;
    tempo->allowed += rate * (now - tempo->last_seconds);
    tempo->last_seconds = now;
    const double lag = tempo->allowed - reached(run);
    if (lag < 0)
        return 0;
    if (!isfinite(run_span(run)))
        return floor(lag) + 1;
    const double steps = floor(lag / run->context.slots[COURANT_SLOT_STEP]);
    const bool is_constant = run->model->stepping == COURANT_STEPS_CONSTANT;
    return fmax(1, is_constant ? steps : fmin(steps, floor(trusted_share * steps_taken(run))));
}
