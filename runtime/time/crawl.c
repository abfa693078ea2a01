#include "runtime/time/crawl.h"

#include <math.h>

#include "runtime/stability/advice.h"

static const double interval = 1e5;   // in steps
static const double slowdown = 1e-4;  // of the mean step, against the longest so far
static const double many_steps = 1e7; // still to go

Crawl crawl_start(const Run *run) {
    return (Crawl){.next_step = run->context.slots[COURANT_SLOT_STEPS] + interval,
                   .last_time = run_time(run)};
}

// Where a rate jumps with the state and pushes it back from both sides, every step crosses the jump.
static void tell_of_chatter(const Controller *controller, double step) {
    const Unknowns *unknowns = &controller->scheme->unknowns;
    const CourantState *state = unknowns->items[controller->culprit].state;
    run_tell(
        unknowns->run, MESSAGE_WARNING, &state->site,
        "'%s' holds the steps to about %.2g at t = %g; if its rate jumps with the state, as with sign or if, "
        "smooth the jump with tanh, switch a var in a 'when', or give a step",
        state->value.name, step, run_time(unknowns->run));
}

bool crawl_look(Crawl *crawl, const Controller *controller) {
    Run *run = controller->scheme->unknowns.run;
    const double *slots = run->context.slots;
    if (slots[COURANT_SLOT_STEP] > crawl->longest_step)
        crawl->longest_step = slots[COURANT_SLOT_STEP];
    if (slots[COURANT_SLOT_STEPS] < crawl->next_step)
        return true;
    const double step = (run_time(run) - crawl->last_time) / interval;
    const double steps_left = (slots[COURANT_SLOT_END] - run_time(run)) / step;
    const bool has_stalled = step < slowdown * crawl->longest_step && steps_left > many_steps;
    const bool is_first_look = crawl->next_step == interval;
    bool is_stiff = false;
    if ((has_stalled || (is_first_look && steps_left > interval)) &&
        !scheme_is_implicit(controller->scheme) && !advise_on_stiffness(run, step, &is_stiff))
        return false;
    if (has_stalled && !is_stiff)
        tell_of_chatter(controller, step);
    crawl->next_step += has_stalled || is_stiff ? INFINITY : interval;
    crawl->last_time = run_time(run);
    return true;
}

void crawl_keep(Crawl *crawl, Archive *archive) {
    archive_number(archive, "crawl next step", &crawl->next_step);
    archive_number(archive, "crawl last time", &crawl->last_time);
    archive_number(archive, "crawl longest step", &crawl->longest_step);
}
