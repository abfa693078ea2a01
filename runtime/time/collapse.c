#include "runtime/time/collapse.h"

#include <math.h>

#include "runtime/run/watch.h"

static bool blame(Run *run, const Unknown *culprit, const char *other_cause) {
    const double size = unknown_size(run, culprit);
    int64_t point[COURANT_MAX_AXES];
    unknown_fastest_point(run, culprit, point);
    return run_fail(
        run, STATUS_RUN_FAILED, &culprit->state->site,
        "the step shrank to nothing at t = %.9g%s, forced by '%s', whose size is %g; the solution "
        "may be singular there%s",
        run_time(run), watch_place(run, &culprit->state->value, point).text, culprit->state->value.name, size,
        other_cause);
}

bool collapse_unexplained(const Unknowns *unknowns) {
    Run *run = unknowns->run;
    if (!run_call(run, run->model->rates))
        return false;
    const Unknown *culprit = NULL;
    double fastest = 0;
    for (int32_t i = 0; i < unknowns->count; i++) {
        const double rate = unknown_speed(run, &unknowns->items[i]) / unknown_size(run, &unknowns->items[i]);
        if (rate > fastest) {
            fastest = rate;
            culprit = &unknowns->items[i];
        }
    }
    return culprit ? blame(run, culprit, "")
                   : run_fail(run, STATUS_RUN_FAILED, &run->model->integrate_site,
                              "the step shrank to nothing at t = %.9g", run_time(run));
}

bool collapse_by_error(Run *run, const Unknown *culprit) {
    return run_call(run, run->model->rates) && blame(run, culprit, ", or the tolerance too tight");
}

// Within a step a NaN spreads from stage to stage, so a rate that is not finite already is the better guide.
bool collapse_by_overflow(Run *run, const Unknown *culprit, const int64_t point[COURANT_MAX_AXES]) {
    if (!run_call(run, run->model->rates))
        return false;
    int64_t source[COURANT_MAX_AXES];
    const bool is_at_source = !isfinite(unknown_fastest_point(run, culprit, source));
    return run_fail(
        run, STATUS_RUN_FAILED, &culprit->state->site,
        "the step shrank to nothing at t = %.9g%s: '%s' becomes NaN or infinite however short it is",
        run_time(run), watch_place(run, &culprit->state->value, is_at_source ? source : point).text,
        culprit->state->value.name);
}
