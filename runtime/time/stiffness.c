#include "runtime/time/stiffness.h"

#include "runtime/solve/tally.h"
#include "runtime/stability/advice.h"

static const double first_look = 32;          // steps
static const double fewest_steps_left = 1000; // that are worth saving
static const double explicit_work = 8;        // in a step, with its sums
static const double trial_steps = 400; // of the explicit method, that the other may waste before it yields

Stiffness stiffness_start(const Run *run) {
    return (Stiffness){.next_look = run->model->stiff_method.name ? first_look : INFINITY,
                       .patience = first_look,
                       .last_time = run_time(run)};
}

static double work_so_far(const Run *run) {
    double work = 0;
    for (int32_t i = 0; i < run->model->problem_count; i++)
        work += tally_of(run, i) ? tally_of(run, i)->work : 0;
    return work;
}

static void note_progress(Stiffness *stiffness, const Run *run) {
    stiffness->last_time = run_time(run);
    stiffness->last_steps = run->context.slots[COURANT_SLOT_STEPS];
    stiffness->last_work = work_so_far(run);
    stiffness->next_look =
        stiffness->last_steps + fmax(stiffness->patience, floor(stiffness->last_steps / 4));
}

static bool go_implicit(Stiffness *stiffness, Controller *controller, double step) {
    Run *run = controller->scheme->unknowns.run;
    const CourantModel *model = run->model;
    if (!stiffness->implicit_step) {
        stiffness->implicit_step = model->integrate_stiff;
        if (!stiffness->implicit_step && run->listener.compile_stiff_step)
            stiffness->implicit_step = run->listener.compile_stiff_step(run->listener.self);
        if (!stiffness->implicit_step)
            return run_fail(run, STATUS_RUN_FAILED, &model->integrate_site,
                            "these equations are stiff, and the implicit method could not be compiled; name "
                            "one, as in 'with %s'",
                            model->stiff_method.name);
        run_tell(run, MESSAGE_NOTE, NULL, "these equations are stiff, so %s takes over at t = %g",
                 model->stiff_method.name, run_time(run));
    }
    const double steps = run->context.slots[COURANT_SLOT_STEPS] - stiffness->last_steps;
    const double step_work = explicit_work + ((work_so_far(run) - stiffness->last_work) / steps);
    stiffness->explicit_pace = step_work / step;
    stiffness->credit = trial_steps * step_work;
    scheme_replace_step(controller->scheme, stiffness->implicit_step);
    return true;
}

// Solves can cost more than they save, as when waves or sharp fronts keep the steps short anyway.
static void weigh_gain(Stiffness *stiffness, Controller *controller) {
    Run *run = controller->scheme->unknowns.run;
    const double saved = stiffness->explicit_pace * (run_time(run) - stiffness->last_time);
    stiffness->credit += saved - explicit_work - (work_so_far(run) - stiffness->last_work);
    if (stiffness->credit < 0) {
        if (stiffness->patience == first_look)
            run_tell(run, MESSAGE_NOTE, NULL, "%s is the faster after all, and is back at t = %g",
                     run->model->method.name, run_time(run));
        stiffness->patience = 4 * fmax(stiffness->patience, trial_steps);
        scheme_replace_step(controller->scheme, NULL);
        controller->is_fresh = true;
    }
    note_progress(stiffness, run);
}

bool stiffness_look(Stiffness *stiffness, Controller *controller) {
    Run *run = controller->scheme->unknowns.run;
    const double *slots = run->context.slots;
    if (controller->scheme->stiff_step) {
        // Without a grid, either method's steps cost next to nothing.
        if (run->model->axis_count > 0 && run->model->integrate)
            weigh_gain(stiffness, controller);
        return true;
    }
    if (slots[COURANT_SLOT_STEPS] < stiffness->next_look)
        return true;
    const double step =
        (run_time(run) - stiffness->last_time) / (slots[COURANT_SLOT_STEPS] - stiffness->last_steps);
    bool is_stiff = false;
    if (slots[COURANT_SLOT_END] - run_time(run) > fewest_steps_left * step &&
        !measure_stiffness(run, step, &is_stiff))
        return false;
    if (is_stiff && !go_implicit(stiffness, controller, step))
        return false;
    note_progress(stiffness, run);
    return true;
}
