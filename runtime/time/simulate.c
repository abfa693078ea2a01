#include "runtime/time/simulate.h"

#include <locale.h>

#include "runtime/base/resources.h"
#include "runtime/base/subnormals.h"
#include "runtime/run/outputs.h"
#include "runtime/run/statistics.h"
#include "runtime/time/constant.h"
#include "runtime/time/variable.h"

static bool march(Run *run, Triggers *triggers) {
    const CourantModel *model = run->model;
    // Stable steps name the method themselves, along with the step.
    if (model->method.was_chosen && model->rates && model->stepping != COURANT_STEPS_STABLE)
        run_tell(run, MESSAGE_NOTE, NULL, "integrating with %s", model->method.name);
    switch (model->stepping) {
    case COURANT_STEPS_NONE: return triggers_fire_due(triggers, run, run_time(run));
    case COURANT_STEPS_CONSTANT: return march_constant(run, triggers);
    default: return march_variable(run, triggers);
    }
}

static void live(Run *run) {
    Triggers triggers;
    if (!triggers_open(&triggers, run))
        return;
    const bool reached_end = triggers_fire_all(&triggers, run, COURANT_AT_START) && march(run, &triggers);
    if (reached_end || run->is_stopping)
        triggers_fire_all(&triggers, run, COURANT_AT_END);
    triggers_close(&triggers);
}

// The calling thread computes and writes numbers, so it gets the runtime's own modes for as long as it does.
Status simulate(const CourantModel *model, const Listener *listener, const char *out, int threads) {
    const locale_t plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain_locale) {
        listener->message(listener->self, MESSAGE_ERROR, &(CourantSite){0}, "out of memory");
        return STATUS_RUN_FAILED;
    }
    const locale_t callers_locale = uselocale(plain_locale);
    const FloatMode callers_mode = subnormals_flush();
    const double start = wall_seconds();
    Run run;
    if (run_open(&run, model, listener, out, threads))
        live(&run);
    outputs_finish(&run); // so that the statistics count the wait
    if (listener->wants_statistics && run.has_started)
        statistics_tell(&run, wall_seconds() - start);
    const Status status = run_close(&run);
    subnormals_restore(callers_mode);
    uselocale(callers_locale);
    freelocale(plain_locale);
    return status;
}
