#include "runtime/run/origin.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/wording.h"
#include "runtime/run/provenance.h"

void origin_free(Run *run) {
    for (int i = 0; i < run->origin.param_count; i++) {
        free((void *)run->origin.params[i].text);
        free((void *)run->origin.params[i].numbers);
    }
    free((void *)run->origin.params);
    free((void *)run->origin.overrides);
    run->origin = (Origin){0};
}

static bool take_param(Run *run, const CourantParam *param, FrameParam *taken) {
    taken->name = param->name;
    if (param->slot == COURANT_NONE) {
        taken->text = wording_expand(&param->text, run->context.slots, run->given_texts);
        return taken->text || run_fail_for_memory(run, NULL);
    }
    taken->count = param->rows * param->columns;
    double *numbers = run_allocate(run, taken->count, sizeof *numbers);
    taken->numbers =
        numbers ? memcpy(numbers, run->context.slots + param->slot, (size_t)taken->count * sizeof *numbers)
                : NULL;
    return numbers != NULL;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

bool origin_take(Run *run) {
    const CourantModel *model = run->model;
    origin_free(run);
    FrameParam *params = run_allocate(run, model->param_count, sizeof *params);
    const Bytes overrides = provenance_overrides(run);
    run->origin = (Origin){or_empty(model->path),
                           or_empty(model->text),
                           or_empty(model->imported_text),
                           overrides.data,
                           params,
                           params ? model->param_count : 0};
    if (overrides.out_of_memory)
        return run_fail_for_memory(run, NULL);
    for (int i = 0; params && i < model->param_count; i++)
        if (!take_param(run, &model->params[i], &params[i]))
            return false;
    return params != NULL;
}
