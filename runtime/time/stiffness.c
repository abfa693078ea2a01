#include "runtime/time/stiffness.h"

#include "runtime/solve/solve.h"
#include "runtime/stability/advice.h"

static const double first_look = 32;          // steps
static const double fewest_steps_left = 1000; // that are worth saving
static const double explicit_work = 8;        // in a step, with its sums
static const double trial_steps = 400; // of the explicit method, that the other may waste before it yields

Stiffness stiffness_start(const Run *run) {
    const double steps = run->context.slots[COURANT_SLOT_STEPS];
    return (Stiffness){.next_look = run->model->stiff_method.name ? steps + first_look : INFINITY,
                       .last_steps = steps,
                       .last_work = solvers_work(run),
                       .patience = first_look,
                       .last_time = run_time(run)};
}

static void note_progress(Stiffness *stiffness, const Run *run) {
    stiffness->last_time = run_time(run);
    stiffness->last_steps = run->context.slots[COURANT_SLOT_STEPS];
    stiffness->last_work = solvers_work(run);
    stiffness->next_look =
        stiffness->last_steps + fmax(stiffness->patience, floor(stiffness->last_steps / 4));
}

static bool find_implicit_step(Stiffness *stiffness, Run *run) {
    const CourantModel *model = run->model;
    stiffness->implicit_step = model->integrate_stiff;
    if (!stiffness->implicit_step && model->stiff_method.name && run->listener.compile_stiff_step)
        stiffness->implicit_step = run->listener.compile_stiff_step(run->listener.self);
    return stiffness->implicit_step ||
           run_fail(
               run, STATUS_RUN_FAILED, &model->integrate_site,
               "these equations are stiff, and the implicit method could not be compiled; name one, as in "
               "'with esdirk4'");
}

static bool go_implicit(Stiffness *stiffness, Controller *controller, double step) {
    Run *run = controller->scheme->unknowns.run;
    if (!stiffness->implicit_step) {
        if (!find_implicit_step(stiffness, run))
            return false;
        run_tell(run, MESSAGE_NOTE, NULL, "these equations are stiff, so %s takes over at t = %g",
                 run->model->stiff_method.name, run_time(run));
    }
    const double steps = run->context.slots[COURANT_SLOT_STEPS] - stiffness->last_steps;
    const double step_work = explicit_work + ((solvers_work(run) - stiffness->last_work) / steps);
    stiffness->explicit_pace = step_work / step;
    stiffness->credit = trial_steps * step_work;
    scheme_replace_step(controller->scheme, stiffness->implicit_step);
    return true;
}

// Solves can cost more than they save, as when waves or sharp fronts keep the steps short anyway.
static void weigh_gain(Stiffness *stiffness, Controller *controller) {
    Run *run = controller->scheme->unknowns.run;
    const double saved = stiffness->explicit_pace * (run_time(run) - stiffness->last_time);
    stiffness->credit += saved - explicit_work - (solvers_work(run) - stiffness->last_work);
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
        if (run_has_fields(run) && run->model->integrate)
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

void stiffness_keep(Stiffness *stiffness, Scheme *scheme, Archive *archive) {
    archive_number(archive, "stiffness next look", &stiffness->next_look);
    archive_number(archive, "stiffness patience", &stiffness->patience);
    archive_number(archive, "stiffness last time", &stiffness->last_time);
    archive_number(archive, "stiffness last steps", &stiffness->last_steps);
    archive_number(archive, "stiffness explicit pace", &stiffness->explicit_pace);
    archive_number(archive, "stiffness last work", &stiffness->last_work);
    archive_number(archive, "stiffness credit", &stiffness->credit);
    bool is_implicit = scheme->stiff_step != NULL;
    archive_flag(archive, "stiffness has taken over", &is_implicit);
    if (!is_implicit || scheme->stiff_step)
        return;
    if (find_implicit_step(stiffness, scheme->unknowns.run))
        scheme_replace_step(scheme, stiffness->implicit_step);
    else
        archive->error = scheme->unknowns.run->error;
}
