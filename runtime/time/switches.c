#include "runtime/time/switches.h"

#include "runtime/time/triggers.h"

enum {
    SEARCH_BUDGET = 4000, // a clean jump takes about a hundred questions, or seven hundred at t = 0
    MOST_HOPS = 16,
    LONGEST_PAUSE = 1024,
};

// Near 0 there is always another number between two, so a shorter interval than this counts as an instant.
static const double instant = 1e-100;

static const Jump no_jump = {INFINITY, INFINITY};

static bool is_searching(const Switches *switches) {
    const Run *run = switches->run;
    return run->model->may_switch && run->context.slots[COURANT_SLOT_STEPS] >= switches->resume_step;
}

static bool ask(Switches *switches, double from, double to, bool *may_switch) {
    Run *run = switches->run;
    double *slots = run->context.slots;
    slots[COURANT_SLOT_ARGUMENT] = from;
    slots[COURANT_SLOT_ARGUMENT + 1] = to;
    slots[COURANT_SLOT_BRIEF] = switches->brief;
    slots[COURANT_SLOT_DETAIL] = 0;
    switches->budget--;
    if (!run_call(run, run->model->may_switch))
        return false;
    *may_switch =
        slots[COURANT_SLOT_RESULT] != 0 && !(switches->needs_effect && slots[COURANT_SLOT_DETAIL] != 0);
    return true;
}

static void give_up(Switches *switches) {
    const Run *run = switches->run;
    if (switches->pause == 0)
        run_tell(run, MESSAGE_WARNING, &run->model->integrate_site,
                 "cannot tell when a comparison of t switches, near t = %g, so a short pulse "
                 "may be stepped over; 'max_step' prevents that",
                 run_time(run));
    switches->pause = fmin(LONGEST_PAUSE, fmax(1, 2 * switches->pause));
    switches->resume_step = run->context.slots[COURANT_SLOT_STEPS] + switches->pause;
}

bool switches_clear(Switches *switches, double *time) {
    *time = run_time(switches->run);
    if (!is_searching(switches))
        return true;
    const double hop = fmax(time_rounding(*time, *time), instant);
    for (int hops = 0; hops < MOST_HOPS; hops++) {
        const double from = *time + hops * hop;
        bool may_switch = false;
        if (!ask(switches, from, from + hop, &may_switch))
            return false;
        if (!may_switch) {
            *time = from;
            return true;
        }
    }
    give_up(switches);
    return true;
}

// The model errs towards "yes" over a long interval, so both halves of one may turn out to be clear.
static bool search(Switches *switches, double from, double to, Jump *jump) {
    bool may_switch = false;
    if (switches->budget > 0 && !ask(switches, from, to, &may_switch))
        return false;
    if (!may_switch)
        return true;
    const double middle = from + (to - from) / 2;
    if (middle <= from || middle >= to || to - from <= instant) {
        *jump = (Jump){from, to};
        return true;
    }
    return search(switches, from, middle, jump) &&
           (isfinite(jump->before) || search(switches, middle, to, jump));
}

bool switches_find(Switches *switches, double until, Jump *jump) {
    *jump = no_jump;
    if (!is_searching(switches))
        return true;
    switches->budget = SEARCH_BUDGET;
    if (!search(switches, run_time(switches->run), until, jump))
        return false;
    if (switches->budget <= 0 && isinf(jump->before))
        give_up(switches);
    return true;
}

void switches_keep(Switches *switches, Archive *archive) {
    archive_number(archive, "switches brief", &switches->brief);
    archive_number(archive, "switches resume step", &switches->resume_step);
    archive_number(archive, "switches pause", &switches->pause);
}
