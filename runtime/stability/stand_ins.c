#include "runtime/stability/stand_ins.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device/arrays.h"

static const double least_buffer_bytes = 4e6; // that is worth the trouble

bool stand_ins_open(StandIns *stand_ins, const Unknowns *unknowns) {
    Run *run = unknowns->run;
    *stand_ins = (StandIns){.storage = {.point_size = run->storage.point_size, .is_sparse = true}};
    if (run->accelerator || run->cluster ||
        storage_bytes(&stand_ins->storage, &run->domain, 1) < least_buffer_bytes)
        return true;
    const int32_t count = unknowns->count + 1;
    CourantArray *arrays = run_allocate(run, (int64_t)count + run->model->buffer_count, sizeof *arrays);
    if (!arrays)
        return false;
    Error ignored; // without the address space, the run's own buffers serve
    if (storage_map(&stand_ins->storage, &run->domain, arrays, count, &ignored)) {
        stand_ins->arrays = arrays;
        stand_ins->own_table = arrays + count;
    } else {
        free(arrays);
    }
    return true;
}

void stand_ins_close(StandIns *stand_ins) {
    storage_unmap(&stand_ins->storage);
    free(stand_ins->arrays);
}

// The rate of a position may simply be its velocity's own buffer.
static bool holds_state(const CourantModel *model, int32_t buffer) {
    for (int32_t i = 0; i < model->state_count; i++)
        if (model->states[i].value.buffer == buffer)
            return true;
    return false;
}

void stand_ins_enter(const StandIns *stand_ins, const Unknowns *unknowns) {
    if (!stand_ins->arrays)
        return;
    const Run *run = unknowns->run;
    memcpy(stand_ins->own_table, run->context.buffers,
           (size_t)run->model->buffer_count * sizeof(CourantArray));
    for (int32_t i = 0; i < unknowns->count; i++) {
        const Unknown *unknown = &unknowns->items[i];
        if (!unknown_is_field(unknown) || holds_state(run->model, unknown->state->rate))
            continue;
        CourantArray array = stand_ins->arrays[i + 1];
        array.origin =
            storage_address(&stand_ins->storage, &array, 0, -unknown->box.low[1], -unknown->box.low[2]);
        run->context.buffers[unknown->state->rate] = array;
    }
}

void stand_ins_leave(const StandIns *stand_ins, const Unknowns *unknowns) {
    const Run *run = unknowns->run;
    if (stand_ins->arrays)
        memcpy(run->context.buffers, stand_ins->own_table,
               (size_t)run->model->buffer_count * sizeof(CourantArray));
}
