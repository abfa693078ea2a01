#include "runtime/time/crossings.h"

#include <stdlib.h>

enum { MOST_STUCK_FIRINGS = 1000 };

// A ball that bounces is left just under the floor, and one long step could carry it through a whole flight
// without the condition being seen to be false. So the steps after it begin this short, and grow this fast.
static const double first_look = 1e-9;
static const double look_growth = 1e3;

// A condition could turn and turn back within one step. So a step goes only a share of the way to where its
// margin is heading for 0, until that is a sliver of the step that is wanted. From afar the way may bend.
static const double far_approach = 0.5;
static const double near_approach = 0.9;
static const double near_distance = 0.05; // in wanted steps, as is the next
static const double last_approach = 1e-6;

bool crossings_open(Crossings *crossings, Scheme *scheme, const Triggers *triggers) {
    Run *run = scheme->unknowns.run;
    *crossings = (Crossings){
        .scheme = scheme, .triggers = triggers, .review_time = run_time(run), .step_cap = INFINITY};
    crossings->cadences = run_allocate(run, triggers->count, sizeof(Cadence));
    for (int32_t i = 0; crossings->cadences && i < triggers->count; i++)
        crossings->cadences[i] = (Cadence){.margin = triggers->alarms[i].margin, .last_time = run_time(run)};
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

// Whether it turned in the jump of t that follows the step, which needs no search.
static bool turned_on_arrival(const Crossings *crossings, double to, bool *has_turned) {
    double *time = &crossings->scheme->unknowns.run->context.slots[COURANT_SLOT_TIME];
    const double arrival = *time;
    bool was_true = true;
    *time = to;
    const bool went_well = arrival == to || any_turned_true(crossings, &was_true);
    *time = arrival;
    *has_turned = !was_true;
    return went_well;
}

// A margin may jump, or be missing, so it goes by bisection.
bool crossings_land(Crossings *crossings, double from, double to) {
    Run *run = crossings->scheme->unknowns.run;
    const double arrival = run_time(run);
    bool is_true = false;
    if (!any_turned_true(crossings, &is_true))
        return false;
    bool is_on_jump = false;
    if (is_true && !turned_on_arrival(crossings, to, &is_on_jump))
        return false;
    if (!is_true || is_on_jump)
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
            "this 'when' fires over and over at t = %.9g, and time cannot go on; leave a gap between "
            "the conditions that undo each other, or give a constant step",
            time);
    if (cadence->shrinking >= 3 && interval < 1e-6 * cadence->longest_interval && !cadence->has_warned) {
        cadence->has_warned = true;
        run_tell(
            run, MESSAGE_WARNING, site,
            "this 'when' fires ever faster towards t = %.6g, and will be missed once its instants are too "
            "close to tell apart",
            time);
    }
    return true;
}

static double approach_cap(Cadence *cadence, double margin, double elapsed, double wanted_step) {
    const double gained = fabs(cadence->margin) - fabs(margin);
    const bool is_nearing = gained > 0 && isfinite(gained) && (margin > 0) == (cadence->margin > 0);
    cadence->margin = margin;
    if (!is_nearing)
        return INFINITY;
    const double distance = elapsed * fabs(margin) / gained;
    const double share = distance < near_distance * wanted_step ? near_approach : far_approach;
    return fmax(share * distance, last_approach * wanted_step);
}

bool crossings_review(Crossings *crossings, double wanted_step) {
    Run *run = crossings->scheme->unknowns.run;
    const double elapsed = run_time(run) - crossings->review_time;
    crossings->review_time = run_time(run);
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
        cap = fmin(cap, approach_cap(cadence, alarm->margin, elapsed, wanted_step));
    }
    crossings->step_cap = fmax(cap, fmax(4 * time_rounding(run_time(run), 0), DBL_EPSILON * wanted_step));
    return true;
}

void crossings_keep(Crossings *crossings, Archive *archive) {
    archive_number(archive, "crossings review time", &crossings->review_time);
    archive_number(archive, "crossings step cap", &crossings->step_cap);
    for (int32_t i = 0; i < crossings->triggers->count; i++) {
        Cadence *cadence = &crossings->cadences[i];
        archive_number(archive, "cadence margin", &cadence->margin);
        archive_number(archive, "cadence last time", &cadence->last_time);
        archive_number(archive, "cadence last interval", &cadence->last_interval);
        archive_number(archive, "cadence longest interval", &cadence->longest_interval);
        cadence->shrinking =
            (int)archive_whole(archive, "cadence shrinking", cadence->shrinking, INT_MAX - 1);
        cadence->stuck = (int)archive_whole(archive, "cadence stuck", cadence->stuck, INT_MAX - 1);
        archive_flag(archive, "cadence has warned", &cadence->has_warned);
        archive_flag(archive, "cadence may rebound", &cadence->may_rebound);
    }
}
