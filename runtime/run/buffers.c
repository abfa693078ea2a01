#include "runtime/run/buffers.h"

#include <stdlib.h>

#include "runtime/device/arrays.h"
#include "runtime/domain/coordinates.h"
#include "runtime/domain/incidence.h"
#include "runtime/run/ranks.h"
#include "runtime/run/sets.h"

static bool reserve_grid(Run *run) {
    double bytes = storage_bytes(&run->storage, &run->domain, run->model->buffer_count);
    for (int i = 0; i < COURANT_MAX_AXES; i++)
        bytes += coordinates_bytes(&run->domain.axes[i]);
    return run_reserve(run, bytes, &run->model->grid_site,
                       run->model->axis_count ? "this grid" : "this model");
}

static bool fits_accelerator(Run *run) {
    return !run->accelerator ||
           accelerator_lay_out(run->accelerator, &run->domain, &run->storage, run->model->buffer_count) ||
           run_is_sound(run);
}

static bool open_buffers(Run *run) {
    const CourantModel *model = run->model;
    if (run->accelerator)
        accelerator_give_tables(run->accelerator, run->context.lookups, run->lookup_length);
    if (!run_is_sound(run) ||
        !storage_map(&run->storage, &run->domain, run->context.buffers, model->buffer_count, &run->error))
        return false;
    const bool is_open = device_open(&run->device, &run->domain, &run->storage, run->plan.threads);
    run->device.keeps_bits = model->problem_count == 0 || model->stiff_method.name;
    return (is_open &&
            device_start_tiling(&run->device, model->slot_count, model->uses_opencl ? 0 : model->lanes)) ||
           run_fail_for_memory(run, NULL);
}

// Moves the loaded fields to or from a dense list, if there is one. Gives its length.
static int64_t move_inputs(Run *run, double *values, bool is_out) {
    int64_t length = 0;
    for (int32_t i = 0; i < run->model->input_count; i++) {
        const CourantInput *input = &run->model->inputs[i];
        if (input->buffer == COURANT_NONE)
            continue;
        const CourantBox box = domain_points(&run->domain, input->stagger);
        if (values && is_out)
            storage_read(&run->storage, &run->context.buffers[input->buffer], &box, values + length);
        else if (values)
            storage_write(&run->storage, &run->context.buffers[input->buffer], &box, values + length);
        length += box_points(&box);
    }
    return length;
}

bool buffers_renew(Run *run) {
    Domain *domain = &run->domain;
    double *loaded = run_allocate(run, move_inputs(run, NULL, true), sizeof *loaded);
    if (!loaded)
        return false;
    move_inputs(run, loaded, true);
    device_close(&run->device);
    storage_unmap(&run->storage);
    run->reserved_bytes -= storage_bytes(&run->storage, domain, run->model->buffer_count);
    domain->largest_set = domain_largest_set(domain);
    const bool is_open = fits_accelerator(run) &&
                         run_reserve(run, storage_bytes(&run->storage, domain, run->model->buffer_count),
                                     NULL, "this model") &&
                         open_buffers(run);
    if (is_open)
        move_inputs(run, loaded, false);
    free(loaded);
    return is_open && run_is_sound(run);
}

bool buffers_build_grid(Run *run) {
    const CourantModel *model = run->model;
    CourantContext *context = &run->context;
    run->storage.point_size = model->single_precision ? sizeof(float) : sizeof(double);
    if (!domain_measure(&run->domain, model, context->slots, &run->error) || !ranks_split(run) ||
        !sets_measure(run) || !fits_accelerator(run) || !reserve_grid(run))
        return false;
    for (int i = 0; i < COURANT_MAX_AXES; i++) {
        if (!coordinates_build(&run->domain.axes[i], context, &run->error))
            return false;
        context->coordinates[i] = run->domain.axes[i].coordinates;
    }
    return open_buffers(run);
}
