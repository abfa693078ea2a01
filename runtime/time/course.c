#include "runtime/time/course.h"

#include "runtime/base/resources.h"
#include "runtime/run/inputs.h"
#include "runtime/run/origin.h"
#include "runtime/run/outputs.h"
#include "runtime/solve/solve.h"
#include "runtime/time/checkpoint.h"
#include "runtime/time/lifetime.h"
#include "runtime/time/statistics.h"

// In seconds. Unless the plan says otherwise, checkpoints come this far apart, or take no more than that
// share.
static const double usual_interval = 60, usual_share = 0.02;

// How long a checkpoint waits for the march to be fresh: at the least, and after a signal.
static const double least_patience = 10, patience_when_interrupted = 3;

// ---- Checkpoints ----

static double interval_of(const Course *course) {
    return course->run.plan.checkpoint_seconds > 0 ? course->run.plan.checkpoint_seconds : usual_interval;
}

// The report has the listener pass on what has been printed, which a resumed run will not print again.
static bool write_checkpoint(Course *course) {
    Run *run = &course->run;
    if (!run->plan.checkpoint)
        return true;
    const double start = wall_seconds();
    shuffles_undo(run);
    const bool is_written = pace_report(run) && checkpoint_write(run, &course->triggers, &course->march);
    const double now = wall_seconds();
    run->output_seconds += now - start;
    const double cost = run->plan.checkpoint_seconds > 0 ? 0 : (now - start) / usual_share;
    course->checkpoint_due = now + fmax(interval_of(course), cost);
    return is_written;
}

static bool end_on_signal(Course *course) {
    Run *run = &course->run;
    if (!write_checkpoint(course))
        return false;
    run_tell(run, MESSAGE_NOTE, NULL, "to go on from here, add --resume %s", run->plan.checkpoint);
    return run_fail(run, STATUS_INTERRUPTED, NULL, "interrupted");
}

typedef enum Urge { URGE_NONE, URGE_TO_WRITE, URGE_TO_END } Urge;

// By this process's own clock and signals.
static Urge urge_of(Course *course) {
    const double now = wall_seconds();
    if (*course->run.listener.interrupted && course->signal_seconds == 0)
        course->signal_seconds = now;
    const bool is_fresh = march_is_fresh(&course->march);
    if (course->signal_seconds > 0 && (is_fresh || now > course->signal_seconds + patience_when_interrupted))
        return URGE_TO_END;
    const double patience = is_fresh ? 0 : fmax(least_patience, interval_of(course));
    return now < course->checkpoint_due + patience ? URGE_NONE : URGE_TO_WRITE;
}

// All ranks follow the strongest urge that any has.
static bool keep_checkpoints(Course *course) {
    const Run *run = &course->run;
    if (!run->plan.checkpoint || march_is_over(&course->march))
        return true;
    const Urge urge = (Urge)cluster_max(run->cluster, urge_of(course));
    return urge == URGE_NONE || (urge == URGE_TO_END ? end_on_signal(course) : write_checkpoint(course));
}

bool course_suspend(Course *course) {
    return course->stage != STAGE_UNDER_WAY || write_checkpoint(course);
}

// ---- From start to end ----

// Unless the run has failed, it has come to its end or to a `stop`.
static bool finish(Course *course) {
    Run *run = &course->run;
    const bool has_ended = run->error.status == STATUS_DONE && write_checkpoint(course) &&
                           triggers_fire_all(&course->triggers, run, COURANT_AT_END);
    course->stage = has_ended ? STAGE_ENDED : STAGE_FAILED;
    return has_ended;
}

static bool begin(Course *course) {
    Run *run = &course->run;
    const CourantModel *model = run->model;
    if (!triggers_fire_all(&course->triggers, run, COURANT_AT_START))
        return false;
    // Stable steps name the method themselves, along with the step.
    if (model->method.was_chosen && model->rates && model->stepping != COURANT_STEPS_STABLE)
        run_tell(run, MESSAGE_NOTE, NULL, "integrating with %s", model->method.name);
    return march_open(&course->march, run, &course->triggers, false);
}

bool course_open(Course *course, const CourantModel *model, const Listener *listener, const Plan *plan) {
    *course = (Course){.first_seconds = wall_seconds()};
    Run *run = &course->run;
    if (!run_prepare(run, model, listener, plan) || !checkpoint_check(run) || !run_initialize(run) ||
        !triggers_open(&course->triggers, run))
        return false;
    if (model->stepping == COURANT_STEPS_GSL)
        run_name_host_part(run, &model->integrate_site, "this method of GSL's, but for the rates,");
    course->checkpoint_due = course->first_seconds + interval_of(course);
    if (plan->resume && !checkpoint_resume(run, &course->triggers, &course->march))
        return false;
    course->stage = plan->resume ? STAGE_UNDER_WAY : STAGE_READY;
    course->pace = pace_start(run);
    return true;
}

static bool march_to(Course *course, Goal goal) {
    March *march = &course->march;
    while (!march_is_over(march) && !march_has_reached(march, goal))
        if (!march_go(march, (Goal){goal.time, fmin(goal.steps, course->pace.next_step)}) ||
            !pace_keep(&course->pace, &course->run) || !keep_checkpoints(course))
            return false;
    return true;
}

bool course_go(Course *course, Goal goal) {
    Run *run = &course->run;
    if (course->stage == STAGE_READY && !begin(course))
        return finish(course);
    course->stage = STAGE_UNDER_WAY;
    if (run->plan.checkpoint && run->listener.insisted)
        run->halting = run->listener.insisted;
    const bool has_paused = !run->is_stopping && march_to(course, goal) && !march_is_over(&course->march);
    run->halting = run->listener.interrupted;
    shuffles_undo(run);
    return has_paused || finish(course);
}

// ---- Changes from outside ----

static bool forget_answers(Run *run) {
    return run_call(run, run->model->outdate) && run_call(run, run->model->restore);
}

bool course_note_new_values(Course *course) {
    if (course->march.run)
        march_restart(&course->march);
    return forget_answers(&course->run);
}

// Solvers and steps may have taken for constant what has now changed.
bool course_revise(Course *course) {
    Run *run = &course->run;
    solvers_forget(run);
    if (!outputs_wait(run) || !inputs_read(run) || !origin_take(run) ||
        !run_call(run, run->model->constants) || !forget_answers(run))
        return false;
    triggers_retime(&course->triggers, run);
    if (course->stage != STAGE_UNDER_WAY || run->is_stopping)
        return true;
    march_close(&course->march);
    return march_open(&course->march, run, &course->triggers, true);
}

static void wind_up(Course *course) {
    Run *run = &course->run;
    march_close(&course->march);
    triggers_close(&course->triggers);
    outputs_finish(run); // so that the statistics count the wait
    if (run->listener.wants_statistics && run->has_started)
        statistics_tell(run, wall_seconds() - course->first_seconds);
}

Status course_conclude(Course *course) {
    if (!course->run.has_concluded)
        wind_up(course);
    return run_conclude(&course->run);
}

Status course_close(Course *course) {
    if (!course->run.has_concluded)
        wind_up(course);
    return run_close(&course->run);
}
