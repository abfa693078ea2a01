#include "runtime/time/computed.h"

#include <math.h>

#include "runtime/time/pieces.h"

static const double leeway = 2;

static bool evaluate(Run *run, double *value) {
    if (!run_call(run, run->model->choose_step))
        return false;
    *value = run->context.slots[COURANT_SLOT_RESULT];
    return true;
}

bool computed_propose(ComputedSteps *computed, double *step) {
    Run *run = computed->scheme->unknowns.run;
    const double last_value = computed->value;
    if (!evaluate(run, &computed->value))
        return false;
    if (!(computed->value > 0))
        return run_fail(run, STATUS_RUN_FAILED, &run->model->integrate_site,
                        "the step must be positive, but is %g at t = %.9g",
                        isnan(computed->value) ? NAN : computed->value, run_time(run));
    computed->is_trusted &= computed->value < leeway * last_value;
    *step = isinf(computed->value) ? run_time_scale(run) / 1000 : computed->value;
    if (computed->cap > 0)
        *step = fmin(*step, computed->cap);
    return true;
}

static Verdict halve(ComputedSteps *computed, double step) {
    Run *run = computed->scheme->unknowns.run;
    if (run->stage_failed && ldexp(step, MOST_HALVINGS) < fmin(computed->value, run_time_scale(run)))
        pieces_give_up(run, step);
    else if (pieces_may_help(run))
        computed->cap = step / 2;
    return computed->cap > 0 ? VERDICT_REJECTED : VERDICT_UNWOUND;
}

// TIME is still that of the step's start, so an expression in t alone is always taken at its word.
Verdict computed_try(ComputedSteps *computed, double from, double to) {
    Run *run = computed->scheme->unknowns.run;
    computed->cap = 0;
    if (!scheme_take(computed->scheme, from, to))
        return halve(computed, to - from);
    if (computed->is_trusted || run->model->has_noise)
        return VERDICT_KEPT;
    double allowed = 0;
    if (!evaluate(run, &allowed))
        return VERDICT_UNWOUND;
    computed->is_trusted = allowed * leeway > computed->value;
    if (!(allowed > 0 && allowed * leeway < to - from))
        return VERDICT_KEPT;
    scheme_undo(computed->scheme);
    computed->cap = (to - from) / 4;
    return VERDICT_REJECTED;
}

void computed_keep(ComputedSteps *computed, Archive *archive) {
    archive_number(archive, "computed value", &computed->value);
    archive_flag(archive, "computed is trusted", &computed->is_trusted);
}
