#include "runtime/time/variable.h"

#include "runtime/run/watch.h"
#include "runtime/time/collapse.h"

static const double stretch = 1 + 1e-9; // by which a step may be lengthened to land, as rounding adds up
static const double latest_time = 1e200;

// A front that crosses a grid switches each point at another time, which is too many to land on. Steps see a
// pulse that outlasts this many of them for themselves.
static const double brief_steps = 4;

typedef struct Leg {
    double from, to;
    double arrival; // the time afterwards: `to`, or just beyond it if a jump lies between
    bool ends_on_jump;
} Leg;

// This runs many times in every step of an ODE, where calls to fmin would show.
static double least(double a, double b) {
    return a < b ? a : b;
}

static bool is_same_instant(double earlier, double later) {
    return isfinite(earlier) && later - earlier <= time_rounding(earlier, later);
}

// The next trigger, the goal, or the end.
static double next_target(const VariableMarch *march) {
    const double end = march->run->context.slots[COURANT_SLOT_END];
    const double due = march->triggers->next_time;
    const double next = is_same_instant(march->goal_time, due) ? due : least(march->goal_time, due);
    return is_same_instant(next, end) ? end : least(next, end);
}

// It looks two steps ahead, so as to take two even ones rather than a full one and a sliver.
static bool aim(VariableMarch *march, double step, Leg *leg) {
    const double from = run_time(march->run);
    const double target = next_target(march);
    Jump jump;
    march->switches.brief = brief_steps * step;
    if (!switches_find(&march->switches, least(target, from + 2 * step), &jump))
        return false;
    const double stop = least(target, jump.before);
    const double unresolved = least(stretch * step, stop - from);
    double resolved = unresolved;
    if (!stepper_resolve_forcing(&march->stepper, &resolved))
        return false;
    step = resolved < unresolved ? resolved : step;
    if (stop - from <= stretch * step + time_rounding(from, from)) {
        const double arrival = is_same_instant(least(target, jump.after), target) ? target : jump.after;
        *leg = (Leg){.from = from, .to = stop, .arrival = arrival, .ends_on_jump = isfinite(jump.before)};
    } else {
        const double to = from + least(step, (stop - from) / 2);
        *leg = (Leg){.from = from, .to = to, .arrival = to};
    }
    return true;
}

static bool check_leg(const VariableMarch *march, const Leg *leg) {
    Run *run = march->run;
    const CourantSite *site = &run->model->integrate_site;
    if (!(leg->to > leg->from))
        return collapse_unexplained(&march->stepper.scheme.unknowns);
    if (leg->to > latest_time && isinf(run_span(run)))
        return run_fail(run, STATUS_RUN_FAILED, site, "the run has passed t = %g, and %s", latest_time,
                        run->model->until_steady ? "never settles" : "nothing has reached 'stop'");
    return true;
}

// A cap comes first in `least`, so that one which is NaN cannot keep a rejected step from shrinking.
static bool take_leg(VariableMarch *march, Leg *leg) {
    Run *run = march->run;
    const double cap = least(march->steady.step_cap, run->context.slots[COURANT_SLOT_MAX_STEP]);
    Verdict verdict = VERDICT_REJECTED;
    while (verdict == VERDICT_REJECTED) {
        if (!stepper_propose(&march->stepper, &march->wanted_step))
            return false;
        march->wanted_step = least(march->wanted_step, cap);
        if (!aim(march, least(march->crossings.step_cap, march->wanted_step), leg) || !check_leg(march, leg))
            return false;
        verdict = stepper_try(&march->stepper, leg->from, leg->to);
        run->rejected_steps += verdict == VERDICT_REJECTED;
    }
    return verdict == VERDICT_KEPT;
}

// Returns to the equations after a jump that lies within rounding of the present.
static bool pass_jumps(VariableMarch *march) {
    double *time = &march->run->context.slots[COURANT_SLOT_TIME];
    double clear = 0;
    if (!switches_clear(&march->switches, &clear))
        return false;
    if (clear > *time)
        stepper_restart(&march->stepper);
    *time = clear;
    return true;
}

static bool reach_next_instant(VariableMarch *march) {
    Run *run = march->run;
    double *slots = run->context.slots;
    if (!pass_jumps(march))
        return false;
    if (is_same_instant(run_time(run), next_target(march))) {
        slots[COURANT_SLOT_TIME] = next_target(march);
        return true;
    }
    if (run->shuffles && !run->model->rates) // a method would keep values of its own from step to step
        shuffles_review(run);
    Leg leg;
    if (!take_leg(march, &leg))
        return false;
    slots[COURANT_SLOT_TIME] = leg.arrival;
    slots[COURANT_SLOT_STEPS]++;
    if (march->lands_on_crossings && !crossings_land(&march->crossings, leg.from, leg.to))
        return false;
    if (leg.ends_on_jump)
        stepper_restart(&march->stepper);
    return watch_vars(run) && run_call(run, run->model->after_step);
}

static bool fire(VariableMarch *march) {
    const double time = run_time(march->run);
    if (!triggers_fire_due(march->triggers, march->run, time + time_rounding(time, time)))
        return false;
    if (march->triggers->changed_state)
        stepper_restart(&march->stepper);
    return true;
}

static bool look_back(VariableMarch *march) {
    if (march->lands_on_crossings && !crossings_review(&march->crossings, march->wanted_step))
        return false;
    if (stepper_controls_error(&march->stepper) &&
        (!stiffness_look(&march->stiffness, &march->stepper.controller) ||
         !crawl_look(&march->crawl, &march->stepper.controller)))
        return false;
    march->steady.is_implicit = scheme_is_implicit(&march->stepper.scheme);
    return steady_look(&march->steady, march->triggers);
}

bool variable_is_over(const VariableMarch *march) {
    return run_time(march->run) >= march->run->context.slots[COURANT_SLOT_END] || march->steady.is_settled;
}

bool variable_has_reached(const VariableMarch *march, Goal goal) {
    return march->run->context.slots[COURANT_SLOT_STEPS] >= goal.steps || run_time(march->run) >= goal.time;
}

bool variable_go(VariableMarch *march, Goal goal) {
    march->goal_time = goal.time;
    while (!variable_is_over(march) && !variable_has_reached(march, goal))
        if (!reach_next_instant(march) || !fire(march) || !look_back(march) || !run_may_go_on(march->run))
            return false;
    return true;
}

bool variable_open(VariableMarch *march, Run *run, Triggers *triggers, bool is_under_way) {
    *march = (VariableMarch){
        .run = run,
        .triggers = triggers,
        .switches = {.run = run},
        .crawl = crawl_start(run),
        .stiffness = stiffness_start(run),
        .lands_on_crossings = triggers->has_when && !run->model->has_noise,
    };
    return stepper_open(&march->stepper, run, march->lands_on_crossings) && (is_under_way || fire(march)) &&
           crossings_open(&march->crossings, &march->stepper.scheme, triggers) &&
           steady_open(&march->steady, run);
}

void variable_close(VariableMarch *march) {
    steady_close(&march->steady);
    crossings_close(&march->crossings);
    stepper_close(&march->stepper);
}

void variable_keep(VariableMarch *march, Archive *archive) {
    stepper_keep(&march->stepper, archive);
    stiffness_keep(&march->stiffness, &march->stepper.scheme, archive);
    crawl_keep(&march->crawl, archive);
    switches_keep(&march->switches, archive);
    crossings_keep(&march->crossings, archive);
    steady_keep(&march->steady, archive);
    archive_number(archive, "wanted step", &march->wanted_step);
}
