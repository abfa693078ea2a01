#include "runtime/time/lifetime.h"

#include <stdlib.h>

#include "runtime/device/arrays.h"
#include "runtime/domain/coordinates.h"
#include "runtime/domain/incidence.h"
#include "runtime/run/buffers.h"
#include "runtime/run/inputs.h"
#include "runtime/run/origin.h"
#include "runtime/run/outputs.h"
#include "runtime/run/params.h"
#include "runtime/run/ranks.h"
#include "runtime/run/reports.h"
#include "runtime/run/searches.h"
#include "runtime/run/sets.h"
#include "runtime/run/validate.h"
#include "runtime/solve/solve.h"

static bool open_accelerator(Run *run) {
    const CourantModel *model = run->model;
    if (!model->uses_opencl)
        return true;
    const bool needs_doubles = !model->single_precision && run_has_fields(run);
    run->storage.accelerator = run->accelerator =
        accelerator_open(run->plan.device, needs_doubles, &run->error);
    if (!run->accelerator)
        return false;
    const DeviceFacts *device = &run->accelerator->device;
    if (!run_has_fields(run))
        run_tell(run, MESSAGE_NOTE, NULL, "this model has no grid, so all of it runs on the host");
    else
        run_tell(run, MESSAGE_NOTE, NULL, "running on OpenCL device %d, the %s '%s'%s", device->number,
                 device_kind(device), device->name,
                 device->has_doubles ? "" : ", where coordinates and sums have single precision too");
    return true;
}

static bool allocate_tables(Run *run) {
    run->context.slots = run_allocate(run, run->model->slot_count, sizeof(double));
    run->context.buffers =
        run_allocate(run, run->model->buffer_count + run->model->borrowed_count, sizeof(CourantArray));
    run->has_written = run_allocate(run, run->model->output_count, sizeof(bool));
    run->given_texts = (char **)run_allocate(run, run->model->param_count, sizeof(char *));
    const int64_t list_count =
        run->model->set_count + ((int64_t)run->model->search_count * COURANT_SEARCH_LISTS);
    run->context.lists = (const int32_t **)run_allocate(run, list_count, sizeof(int32_t *));
    run->context.list_lengths = run_allocate(run, list_count, sizeof(int64_t));
    return run->context.lists && run->context.list_lengths && run->context.slots && run->context.buffers &&
           run->has_written && run->given_texts;
}

bool run_prepare(Run *run, const CourantModel *model, const Listener *listener, const Plan *plan) {
    *run = (Run){.model = model, .listener = *listener, .plan = *plan, .halting = listener->interrupted};
    if (model->abi_version != COURANT_ABI_VERSION)
        return run_fail(run, STATUS_BAD_INPUT, NULL, "the model was compiled by another version of Courant");
    if (!ranks_check(run) || !allocate_tables(run) || !params_apply(run) || !validate_times(run) ||
        !open_accelerator(run))
        return false;
    if (!buffers_build_grid(run))
        return run_blame(run, &model->grid_site);
    run->files = files_create(plan->out, plan->picture_formats);
    if (!run->files)
        return run_fail_for_memory(run, NULL);
    run->context.slots[COURANT_SLOT_TIME] = run->context.slots[COURANT_SLOT_START];
    return (!plan->overrides.settings.count || run_call(run, model->check_grid)) && inputs_read(run) &&
           sets_make(run) && shuffles_open(run) && origin_take(run) && outputs_check(run);
}

bool run_initialize(Run *run) {
    run->has_started = run_call(run, run->model->initialize) && run_call(run, run->model->check_pins);
    return run->has_started;
}

static void tell_failure(const Run *run) {
    if (run->plan.cluster && run->plan.cluster->is_victim)
        return;
    if (run->error.status == STATUS_INTERRUPTED && run->has_started)
        run_tell(run, MESSAGE_WARNING, NULL, "interrupted at t = %g", run_time(run));
    else if (run->error.status == STATUS_INTERRUPTED)
        run_tell(run, MESSAGE_WARNING, NULL, "interrupted");
    else if (run->error.status != STATUS_DONE)
        run_tell(run, MESSAGE_ERROR, &run->error_site, "%s", run->error.message);
}

// Work that nothing has waited for may still fail.
static void close_grid(Run *run) {
    solvers_close(run);
    storage_unmap(&run->storage);
    const Error error = run->accelerator ? accelerator_close(run->accelerator) : (Error){0};
    run->storage.accelerator = run->accelerator = NULL;
    if (run->error.status == STATUS_DONE && error.status)
        run->error = error;
    run_forget_host_parts(run);
}

Status run_conclude(Run *run) {
    if (run->has_concluded)
        return run->conclusion;
    outputs_finish(run);
    reports_summarize(run);
    tell_failure(run);
    Status status = run->error.status;
    Error closing = {0};
    if (run->files && !files_close(run->files, &closing)) {
        run_tell(run, MESSAGE_ERROR, NULL, "%s", closing.message);
        status = status == STATUS_DONE ? closing.status : status;
    }
    if (status == STATUS_DONE && reports_failed_line(run))
        status = STATUS_EXPECT_FAILED;
    run->files = NULL;
    run->has_concluded = true;
    run->conclusion = status;
    return status;
}

Status run_close(Run *run) {
    outputs_finish(run);
    close_grid(run);
    const Status status = run_conclude(run);
    origin_free(run);
    inputs_free(run);
    searches_close(run);
    shuffles_close(run);
    device_close(&run->device);
    ranks_close(run);
    domain_free_sets(&run->domain);
    for (int i = 0; i < COURANT_MAX_AXES; i++)
        coordinates_free(&run->domain.axes[i]);
    for (int32_t i = 0; run->given_texts && i < run->model->param_count; i++)
        free(run->given_texts[i]);
    free((void *)run->given_texts);
    free(run->failed);
    free(run->has_written);
    free((void *)run->context.lists);
    free(run->context.list_lengths);
    free(run->context.buffers);
    free(run->context.slots);
    return status;
}
