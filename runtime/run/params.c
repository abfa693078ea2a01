#include "runtime/run/params.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/formula.h"
#include "runtime/run/validate.h"

static const char rebuild[] = "build it again with that option";

bool params_are_same(const char *a, const char *b) {
    const size_t length = strcspn(a, " =");
    return length == strcspn(b, " =") && strncmp(a, b, length) == 0;
}

const CourantParam *params_find(const CourantModel *model, const char *name) {
    for (int32_t i = 0; i < model->param_count; i++)
        if (params_are_same(model->params[i].name, name))
            return &model->params[i];
    return NULL;
}

static bool refuse_name(Run *run, const char *setting) {
    char names[600] = "";
    for (int32_t i = 0; i < run->model->param_count; i++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", run->model->params[i].name);
    }
    return run_fail(run, STATUS_BAD_INPUT, NULL, "--set: the model has no param '%.*s'; %s%s",
                    (int)strcspn(setting, " ="), setting, *names ? "its params are " : "it has no params",
                    names);
}

static bool give_text(Run *run, const CourantParam *param, const char *value) {
    const size_t length = strlen(value);
    const bool is_quoted = value[0] == '"';
    if (is_quoted &&
        (length < 2 || strpbrk(value + 1, "\"{}\\") != value + length - 1 || value[length - 1] != '"'))
        return run_fail(run, STATUS_BAD_INPUT, NULL,
                        "--set %s: a built program takes a plain string; leave the quotes out, or %s",
                        param->name, rebuild);
    if (param->is_fixed)
        return strcmp(value, param->value) == 0 ||
               run_fail(run, STATUS_BAD_INPUT, NULL,
                        "--set %s: this program was built for %s, which is compiled in; %s", param->name,
                        param->value, rebuild);
    char **text = &run->given_texts[param - run->model->params];
    free(*text);
    *text = is_quoted ? strndup(value + 1, length - 2) : strdup(value);
    return *text || run_fail_for_memory(run, NULL);
}

static bool give_numbers(Run *run, const CourantParam *param, const char *value) {
    double *slots = run->context.slots;
    slots[param->given_slot] = 1;
    if (formula_read(value, param->rank, (const int32_t[]){param->rows, param->columns}, slots + param->slot))
        return true;
    char shape[64] = "a number";
    if (param->rank == 1)
        snprintf(shape, sizeof shape, "a vector of %d", param->rows);
    if (param->rank == 2)
        snprintf(shape, sizeof shape, "a %d by %d matrix", param->rows, param->columns);
    const char *advice = formula_advice(value);
    return run_fail(
        run, STATUS_BAD_INPUT, NULL, "--set %s: '%.200s' is not %s; %s", param->name, value, shape,
        advice ? advice : "a built program can work out only numbers, pi and inf, with + - * / ^ and sqrt");
}

static bool give(Run *run, const char *setting) {
    const char *sign = strchr(setting, '=');
    if (!sign || !sign[1])
        return run_fail(run, STATUS_BAD_INPUT, NULL, "--set takes name=value, not '%s'", setting);
    const CourantParam *param = params_find(run->model, setting);
    if (!param)
        return refuse_name(run, setting);
    return (param->slot == COURANT_NONE ? give_text : give_numbers)(run, param, sign + 1);
}

static bool replace_slot(Run *run, const char *flag, const char *text, CourantSlot slot) {
    if (formula_read(text, 0, NULL, &run->context.slots[slot]))
        return true;
    const char *advice = formula_advice(text);
    return run_fail(run, STATUS_BAD_INPUT, NULL, "%s: '%.200s' is not a number; %s%s", flag, text,
                    advice ? "" : "for anything else, ", advice ? advice : rebuild);
}

static bool refuse_flag(Run *run, const char *flag, const char *reason) {
    return run_fail(run, STATUS_BAD_INPUT, NULL, "%s: this program %s; %s", flag, reason, rebuild);
}

static bool replace_end(Run *run, const char *to) {
    const CourantModel *model = run->model;
    if (model->stepping == COURANT_STEPS_NONE)
        return refuse_flag(run, "--to", "was built to take no steps");
    if (model->until_steady)
        return strcmp(to, "steady") == 0 || refuse_flag(run, "--to", "was built to run until it is steady");
    return replace_slot(run, "--to", to, COURANT_SLOT_END);
}

static bool replace_schedule(Run *run) {
    const Overrides *overrides = &run->plan.overrides;
    if (overrides->method)
        return refuse_flag(run, "--method", "has its method compiled in");
    if (overrides->step && run->model->stepping != COURANT_STEPS_CONSTANT)
        return refuse_flag(run, "--step", "was built without a constant step");
    return (!overrides->to || replace_end(run, overrides->to)) &&
           (!overrides->step || replace_slot(run, "--step", overrides->step, COURANT_SLOT_STEP));
}

bool params_apply(Run *run) {
    const CourantModel *model = run->model;
    const Words settings = run->plan.overrides.settings;
    for (int32_t i = 0; i < model->param_count; i++) {
        run->context.slots[model->params[i].given_slot] = 0;
        free(run->given_texts[i]);
        run->given_texts[i] = NULL;
    }
    for (int i = 0; i < settings.count; i++)
        if (!give(run, settings.items[i]))
            return false;
    return run_call(run, model->setup) && (!settings.count || run_call(run, model->check_params)) &&
           replace_schedule(run);
}

bool params_change(Run *run) {
    const Clock clock = run_clock(run);
    const bool is_applied = params_apply(run) && validate_times(run) && run_call(run, run->model->check_grid);
    run_set_clock(run, clock);
    const double end = run->context.slots[COURANT_SLOT_END];
    const double slack = run->model->stepping == COURANT_STEPS_CONSTANT ? clock.step / 2 : 0;
    if (is_applied && end + slack + (4 * DBL_EPSILON * fabs(end)) < clock.time)
        return run_fail(run, STATUS_BAD_INPUT, NULL, "the run is at t = %.9g, and so cannot end at %.9g",
                        clock.time, end);
    return is_applied;
}
