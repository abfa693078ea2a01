#include "runtime/time/simulate.h"

#include "runtime/base/modes.h"
#include "runtime/time/course.h"
#include "runtime/time/lifetime.h"

static bool enter(Modes *modes, const Listener *listener) {
    if (modes_enter(modes))
        return true;
    listener->message(listener->self, MESSAGE_ERROR, &(CourantSite){0}, "out of memory");
    return false;
}

Status simulate(const CourantModel *model, const Listener *listener, const Plan *plan) {
    Modes modes;
    if (!enter(&modes, listener))
        return STATUS_RUN_FAILED;
    Course course;
    if (course_open(&course, model, listener, plan))
        course_go(&course, (Goal){INFINITY, INFINITY});
    const Status status = course_close(&course);
    modes_leave(&modes);
    return status;
}

Status rehearse(const CourantModel *model, const Listener *listener, const Plan *plan) {
    Modes modes;
    if (!enter(&modes, listener))
        return STATUS_RUN_FAILED;
    Run run;
    run_prepare(&run, model, listener, plan);
    const Status status = run_close(&run);
    modes_leave(&modes);
    return status;
}
