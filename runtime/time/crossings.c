#include "runtime/time/crossings.h"

#include <stdlib.h>

enum { MOST_STUCK_FIRINGS = 1000 };

// A ball that bounces is left just under the floor, and one long step could carry it through a whole flight
// without the condition being seen to be false. So the steps after it begin this short, and grow this fast.
static const double first_look = 1e-9;
static const double look_growth = 1e3;

bool crossings_open(Crossings *crossings, Scheme *scheme, const Triggers *triggers) {
    Run *run = scheme->unknowns.run;
    *crossings = (Crossings){.scheme = scheme, .triggers = triggers, .step_cap = INFINITY};
    crossings->cadences = run_allocate(run, triggers->count, sizeof(Cadence));
    for (int32_t i = 0; crossings->cadences && i < triggers->count; i++)
        crossings->cadences[i].last_time = run_time(run);
    return crossings->cadences != NULL;
}

void crossings_close(Crossings *crossings) {
    free(crossings->cadences);
}

static bool any_turned_true(const Crossings *crossings, bool *has_turned) {
    *has_turned = false;
    for (int32_t i = 0; i < crossings->triggers->count && !*has_turned; i++) {
        const Alarm *alarm = &crossings->triggers->alarms[i];
        if (alarm->trigger->kind == COURANT_WHEN && !alarm->was_true &&
            !triggers_test(crossings->scheme->unknowns.run, alarm, has_turned))
            return false;
    }
    return true;
}

static bool move_to(Crossings *crossings, double from, double to) {
    if (!scheme_retake(crossings->scheme, from, to))
        return false;
    crossings->scheme->unknowns.run->context.slots[COURANT_SLOT_TIME] = to;
    return true;
}

// A condition is only true or false, so there is nothing better to go by than bisection.
bool crossings_land(Crossings *crossings, double from, double to) {
    Run *run = crossings->scheme->unknowns.run;
    const double arrival = run_time(run);
    bool is_true = false;
    if (!any_turned_true(crossings, &is_true))
        return false;
    if (!is_true)
        return true;
    double early = from;
    double late = to;
    while (late - early > DBL_EPSILON * (to - from) / 4) {
        const double middle = early + (late - early) / 2;
        if (middle <= early || middle >= late)
            break;
        if (!move_to(crossings, from, middle) || !any_turned_true(crossings, &is_true))
            return false;
        *(is_true ? &late : &early) = middle;
    }
    if (!is_true && !move_to(crossings, from, late))
        return false;
    // Whatever the step was aimed at shares its instant with a crossing within rounding of it.
    run->context.slots[COURANT_SLOT_TIME] = to - late <= time_rounding(to, to) ? arrival : late;
    return true;
}

static bool note_firing(Run *run, Cadence *cadence, const CourantSite *site, double wanted_step) {
    const double time = run_time(run);
    const double interval = time - cadence->last_time;
    cadence->shrinking = interval < cadence->last_interval ? cadence->shrinking + 1 : 0;
    cadence->stuck = interval < 1e-10 * fmax(fabs(time), wanted_step) ? cadence->stuck + 1 : 0;
    cadence->last_time = time;
    cadence->last_interval = interval;
    cadence->longest_interval = fmax(cadence->longest_interval, interval);
    if (cadence->stuck >= MOST_STUCK_FIRINGS)
        return run_fail(
            run, STATUS_RUN_FAILED, site,
            "this `when` fires over and over at t = %.9g, and time cannot go on; leave a gap between "
            "the conditions that undo each other, or give a constant step",
            time);
    if (cadence->shrinking >= 3 && interval < 1e-6 * cadence->longest_interval && !cadence->has_warned) {
        cadence->has_warned = true;
        run_tell(
            run, MESSAGE_WARNING, site,
            "this `when` fires ever faster towards t = %.6g, and will be missed once its instants are too "
            "close to tell apart",
            time);
    }
    return true;
}

bool crossings_review(Crossings *crossings, double wanted_step) {
    Run *run = crossings->scheme->unknowns.run;
    double cap = INFINITY;
    for (int32_t i = 0; i < crossings->triggers->count; i++) {
        const Alarm *alarm = &crossings->triggers->alarms[i];
        Cadence *cadence = &crossings->cadences[i];
        if (alarm->trigger->kind != COURANT_WHEN)
            continue;
        if (alarm->fired && !note_firing(run, cadence, &alarm->trigger->site, wanted_step))
            return false;
        const double next_look = alarm->fired ? first_look * fmin(wanted_step, cadence->last_interval)
                                              : look_growth * crossings->step_cap;
        cadence->may_rebound = alarm->was_true && next_look < wanted_step &&
                               (alarm->fired ? alarm->trigger->changes_state : cadence->may_rebound);
        if (cadence->may_rebound)
            cap = fmin(cap, next_look);
    }
    crossings->step_cap = fmax(cap, fmax(4 * time_rounding(run_time(run), 0), DBL_EPSILON * wanted_step));
    return true;
}
