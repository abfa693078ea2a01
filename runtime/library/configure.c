// Params and options of a run in a library.
#include <stdlib.h>
#include <string.h>

#include "runtime/library/handle.h"
#include "runtime/run/params.h"

typedef struct Request {
    const char *option, *value;
} Request;

static const char *const option_names[] = {[OPTION_TO] = "to",         [OPTION_STEP] = "step",
                                           [OPTION_OUT] = "out",       [OPTION_CHECKPOINT] = "checkpoint",
                                           [OPTION_RESUME] = "resume", [OPTION_DEVICE] = "device"};

static void point_plan_at_texts(CourantRun *handle) {
    Plan *plan = &handle->plan;
    plan->overrides.to = handle->texts[OPTION_TO];
    plan->overrides.step = handle->texts[OPTION_STEP];
    plan->out = handle->texts[OPTION_OUT];
    plan->checkpoint = handle->texts[OPTION_CHECKPOINT];
    plan->device = handle->texts[OPTION_DEVICE];
    plan->resume = handle->texts[OPTION_RESUME];
}

// Puts `text` in its place and gives what was there. Null takes the last setting off the list.
static char *exchange(CourantRun *handle, char **place, char *text) {
    char *old = *place;
    *place = text;
    Words *settings = &handle->plan.overrides.settings;
    for (settings->count = 0; settings->items[settings->count];)
        settings->count++;
    point_plan_at_texts(handle);
    handle->course.run.plan = handle->plan;
    return old;
}

// A run that is open takes it at once, or else goes back to what it had.
static int replace(CourantRun *handle, char **place, const char *value) {
    Run *run = &handle->course.run;
    if (handle->is_open && handle->course.stage == STAGE_FAILED)
        return handle_pass_on_failure(handle);
    if (handle->is_open && handle->course.stage == STAGE_ENDED && place == &handle->texts[OPTION_TO])
        return handle_refuse(handle, "the run has ended, at t = %.9g; give a later end before it gets there",
                             run_time(run));
    char *text = strdup(value);
    if (!text)
        return handle_refuse(handle, "out of memory");
    char *old = exchange(handle, place, text);
    if (!handle->is_open || params_change(run)) {
        handle->change = handle->is_open ? CHANGE_OF_EQUATIONS : CHANGE_NONE;
        free(old);
        return COURANT_OK;
    }
    handle_pass_on_failure(handle);
    run->error = (Error){0};
    run->error_site = (CourantSite){0};
    free(exchange(handle, place, old));
    params_change(run);
    return COURANT_BAD_CALL;
}

static int take_setting(CourantRun *handle, const char *setting) {
    const CourantParam *param = params_find(handle->program->variants[0].model, setting);
    if (!param)
        return handle_refuse(handle, "the model has no param '%.*s'", (int)strcspn(setting, " ="), setting);
    if (handle->is_open && param->shapes_grid)
        return handle_refuse(
            handle, "'%s' shapes the grid%s, and so must be set before the first values are computed",
            param->name, handle->course.run.domain.set_count ? ", the mesh or a set" : "");
    const char **place = handle->plan.overrides.settings.items;
    while (*place && !params_are_same(*place, setting))
        place++;
    return replace(handle, (char **)place, setting);
}

// Those whose text need not be kept are read as a built program reads them.
static int take_at_once(CourantRun *handle, const Request *request) {
    char flag[sizeof "--checkpoint-every"];
    snprintf(flag, sizeof flag, "--%s", request->option);
    RunOptions options = {.plan = handle->plan};
    Error error = {0};
    host_take_option(&options, 2, (char *const[]){flag, (char *)request->value}, &(int){0}, &error);
    if (error.status)
        return handle_refuse(handle, "%s", error.message);
    handle->plan = options.plan;
    return COURANT_OK;
}

static int configure(CourantRun *handle, const void *arguments) {
    const Request *request = arguments;
    if (!request->option || !request->value || !*request->value)
        return handle_refuse(handle, "an option needs a name and a value");
    if (strcmp(request->option, "set") == 0)
        return take_setting(handle, request->value);
    int option = 0;
    while (option < OPTION_COUNT && strcmp(request->option, option_names[option]) != 0)
        option++;
    const bool is_read_at_once = strcmp(request->option, "threads") == 0 ||
                                 strcmp(request->option, "checkpoint-every") == 0 ||
                                 strcmp(request->option, "backend") == 0;
    if (option == OPTION_COUNT && !is_read_at_once)
        return handle_refuse(
            handle,
            "unknown option '%.100s'; there are set, to, step, out, threads, backend, device, "
            "checkpoint, checkpoint-every and resume",
            request->option);
    if (handle->is_open && option > OPTION_STEP)
        return handle_refuse(handle, "'%s' must be given before the first values are computed",
                             request->option);
    return is_read_at_once ? take_at_once(handle, request)
                           : replace(handle, &handle->texts[option], request->value);
}

int courant_configure(CourantRun *run, const char *option, const char *value) {
    return handle_call(run, configure, &(Request){option, value});
}

typedef struct Assignment {
    const char *param;
    double value;
} Assignment;

// Seventeen digits read back exactly.
static int set(CourantRun *handle, const void *arguments) {
    const Assignment *assignment = arguments;
    if (!assignment->param || strpbrk(assignment->param, " ="))
        return handle_refuse(handle, "that is not the name of a param");
    const CourantParam *param = params_find(handle->program->variants[0].model, assignment->param);
    if (param && (param->slot == COURANT_NONE || param->rank > 0))
        return handle_refuse(handle, "'%s' is not one number; configure \"set\" with its text", param->name);
    if (isnan(assignment->value))
        return handle_refuse(handle, "a param cannot be NaN");
    char *setting = NULL;
    if (asprintf(&setting, "%s=%.17g", assignment->param, assignment->value) < 0)
        return handle_refuse(handle, "out of memory");
    const int status = take_setting(handle, setting);
    free(setting);
    return status;
}

int courant_set(CourantRun *run, const char *param, double value) {
    return handle_call(run, set, &(Assignment){param, value});
}
