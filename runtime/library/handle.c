// The life of a run in a library: making it, advancing it, and what it has to say.
#include "runtime/library/handle.h"

#include <stdarg.h>
#include <stdlib.h>

// ---- Messages ----

int handle_refuse(CourantRun *handle, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(handle->error, sizeof handle->error, format, arguments);
    va_end(arguments);
    return COURANT_BAD_CALL;
}

static void compose(char *line, size_t size, const CourantSite *site, const char *text) {
    if (site->file)
        snprintf(line, size, "%.400s:%d:%d: %s", site->file, site->line, site->column, text);
    else
        snprintf(line, size, "%s", text);
}

int handle_pass_on_failure(CourantRun *handle) {
    const Run *run = &handle->course.run;
    compose(handle->error, sizeof handle->error, &run->error_site, run->error.message);
    return handle->course.stage == STAGE_FAILED && handle->is_open ? COURANT_RUN_FAILED
                                                                   : (int)run->error.status;
}

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    static const int kinds[] = {[MESSAGE_NOTE] = COURANT_NOTE,
                                [MESSAGE_WARNING] = COURANT_WARNING,
                                [MESSAGE_ERROR] = COURANT_ERROR,
                                [MESSAGE_STATISTIC] = COURANT_NOTE};
    CourantRun *handle = self;
    char line[sizeof handle->error];
    compose(line, sizeof line, site, text);
    if (kind == MESSAGE_ERROR)
        snprintf(handle->error, sizeof handle->error, "%s", line);
    if (handle->hear)
        handle->hear(handle->user, kinds[kind], line);
}

static bool hear_print(void *self, const char *line, Error *error) {
    (void)error;
    const CourantRun *handle = self;
    if (handle->hear)
        handle->hear(handle->user, COURANT_PRINT, line);
    return true;
}

static bool ignore_progress(void *self, const Progress *progress, Error *error) {
    (void)self, (void)progress, (void)error;
    return true;
}

const char *courant_error(const CourantRun *run) {
    return run ? run->error : "there is no run";
}

void courant_listen(CourantRun *run, void (*hear)(void *user, int kind, const char *text), void *user) {
    if (!run)
        return;
    run->hear = hear;
    run->user = user;
}

// ---- Opening and closing ----

CourantRun *courant_create(const struct CourantProgram *program) {
    CourantRun *handle = program ? calloc(1, sizeof *handle) : NULL;
    // A later setting takes the place of an earlier one, so there is at most one for each param.
    const char **settings =
        handle ? (const char **)calloc((size_t)program->variants[0].model->param_count + 1, sizeof *settings)
               : NULL;
    if (!settings) {
        free(handle);
        return NULL;
    }
    handle->program = program;
    handle->plan = (Plan){.overrides = {.settings = {settings}},
                          .picture_formats = program->picture_formats,
                          .input_readers = program->input_readers,
                          .home = ""};
    return handle;
}

int handle_call(CourantRun *handle, int (*work)(CourantRun *handle, const void *arguments),
                const void *arguments) {
    if (!handle)
        return COURANT_BAD_CALL;
    Modes modes;
    if (!modes_enter(&modes))
        return handle_refuse(handle, "out of memory");
    const int status = work(handle, arguments);
    modes_leave(&modes);
    return status;
}

// A run that cannot start is closed again, so that its caller can mend the plan.
int handle_open(CourantRun *handle) {
    static const atomic_bool never = false;
    if (handle->is_open)
        return COURANT_OK;
    Error error = {0};
    const CourantModel *model = host_check_backend(&handle->plan, &error)
                                    ? host_choose_variant(handle->program, &handle->plan, &error)
                                    : NULL;
    if (!model) {
        handle_refuse(handle, "%s", error.message);
        return (int)error.status;
    }
    const Listener listener = {.self = handle,
                               .message = hear_message,
                               .print = hear_print,
                               .progress = ignore_progress,
                               .interrupted = &never};
    handle->is_open = course_open(&handle->course, model, &listener, &handle->plan);
    return handle->is_open ? COURANT_OK : (int)course_close(&handle->course);
}

int handle_settle(CourantRun *handle) {
    const int status = handle_open(handle);
    Course *course = &handle->course;
    const Change change = handle->change;
    handle->change = CHANGE_NONE;
    if (status || change == CHANGE_NONE || course->stage == STAGE_FAILED)
        return status;
    if (change == CHANGE_OF_VALUES ? course_note_new_values(course) : course_revise(course))
        return COURANT_OK;
    course->stage = STAGE_FAILED;
    return handle_pass_on_failure(handle);
}

static int close_course(CourantRun *handle, const void *arguments) {
    (void)arguments;
    if (!handle->is_open)
        return COURANT_OK;
    if (handle->plan.checkpoint && handle_settle(handle) == COURANT_OK)
        course_suspend(&handle->course);
    return (int)course_close(&handle->course);
}

int courant_destroy(CourantRun *run) {
    if (!run)
        return COURANT_OK;
    const int status = handle_call(run, close_course, NULL);
    const Words settings = run->plan.overrides.settings;
    for (int i = 0; i < settings.count; i++)
        free((void *)settings.items[i]);
    free((void *)settings.items);
    for (int i = 0; i < OPTION_COUNT; i++)
        free(run->texts[i]);
    free(run);
    return status;
}

// ---- Advancing ----

static int64_t count_failed_expectations(const Run *run) {
    int64_t count = 0;
    for (int32_t i = 0; i < run->failed_count; i++)
        count += run->failed[i].count;
    return count;
}

static int check_time(CourantRun *handle, double time) {
    const Run *run = &handle->course.run;
    const double *slots = run->context.slots;
    const double rounding = time_rounding(slots[COURANT_SLOT_START], time);
    const double slack = run->model->stepping == COURANT_STEPS_CONSTANT ? slots[COURANT_SLOT_STEP] / 2 : 0;
    if (!(time >= run_time(run) - slack - rounding))
        return handle_refuse(handle, "the run is at t = %.9g, and cannot go to %.9g", run_time(run), time);
    if (isfinite(time) && time > slots[COURANT_SLOT_END] + rounding)
        return handle_refuse(handle,
                             "the model ends at t = %.9g, before %.9g; configure \"to\" for a later end",
                             slots[COURANT_SLOT_END], time);
    return COURANT_OK;
}

// The goal's steps are counted from the present one.
static int advance(CourantRun *handle, const void *arguments) {
    Goal goal = *(const Goal *)arguments;
    Course *course = &handle->course;
    int status = handle_settle(handle);
    if (status)
        return status;
    if (course->stage == STAGE_FAILED)
        return handle_pass_on_failure(handle);
    if (course->stage == STAGE_ENDED)
        return handle_refuse(handle, "the run has ended, at t = %.9g", run_time(&course->run));
    status = check_time(handle, goal.time);
    if (status)
        return status;
    const int64_t failed_before = count_failed_expectations(&course->run);
    goal.steps += course->run.context.slots[COURANT_SLOT_STEPS];
    if (!course_go(course, goal))
        return handle_pass_on_failure(handle);
    return count_failed_expectations(&course->run) > failed_before ? COURANT_EXPECT_FAILED : COURANT_OK;
}

int courant_advance_to(CourantRun *run, double time) {
    return handle_call(run, advance, &(Goal){time, INFINITY});
}

int courant_advance(CourantRun *run, int64_t steps) {
    if (run && steps < 0)
        return handle_refuse(run, "the count of steps cannot be negative");
    return handle_call(run, advance, &(Goal){INFINITY, (double)steps});
}

double courant_time(const CourantRun *run) {
    return run && run->is_open ? run_time(&run->course.run) : NAN;
}

int courant_has_ended(const CourantRun *run) {
    return run && run->is_open && run->course.stage == STAGE_ENDED;
}
