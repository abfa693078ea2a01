#include "compiler/commands/view/onlooker.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device/arrays.h"
#include "runtime/solve/solve.h"

static const CourantTrigger *find_look(const CourantModel *model, int32_t index) {
    for (int32_t i = 0; i < model->trigger_count; i++)
        if (model->triggers[i].kind == COURANT_LOOK && index-- == 0)
            return &model->triggers[i];
    return NULL;
}

static void exchange_solvers(Onlooker *onlooker, Run *run) {
    struct Solver *own = onlooker->solvers;
    onlooker->solvers = run->solvers;
    run->solvers = own;
}

static bool make_room(Onlooker *onlooker, Run *run) {
    if (onlooker->storage.mapping)
        return true;
    const int32_t count = run->model->state_count;
    if (!onlooker->kept)
        onlooker->kept = run_allocate(run, count, sizeof *onlooker->kept);
    onlooker->storage = storage_like(&run->storage);
    return onlooker->kept &&
           storage_map(&onlooker->storage, &run->domain, onlooker->kept, count, &run->error);
}

static void copy_answers(const Onlooker *onlooker, const Run *run, bool is_back) {
    for (int32_t i = 0; i < run->model->state_count; i++) {
        const CourantState *state = &run->model->states[i];
        if (!state->is_answer || state->value.buffer == COURANT_NONE)
            continue;
        const CourantArray *own = &run->context.buffers[state->value.buffer], *kept = &onlooker->kept[i];
        const CourantBox all = courant_set_of(state->value.stagger)
                                   ? domain_points(&run->domain, state->value.stagger)
                                   : domain_with_halo(&run->domain);
        storage_copy(&run->storage, is_back ? own : kept, is_back ? kept : own, &all);
    }
}

static bool look_aside(Onlooker *onlooker, Run *run, CourantProcedure *body) {
    const size_t size = (size_t)run->model->slot_count * sizeof(double);
    double *slots = make_room(onlooker, run) ? run_allocate(run, 1, size) : NULL;
    if (!slots)
        return false;
    memcpy(slots, run->context.slots, size);
    copy_answers(onlooker, run, false);
    exchange_solvers(onlooker, run);
    const bool has_looked = run_call(run, body);
    exchange_solvers(onlooker, run);
    copy_answers(onlooker, run, true);
    memcpy(run->context.slots, slots, size);
    free(slots);
    return has_looked;
}

bool onlooker_look(Onlooker *onlooker, Run *run, int32_t index, Error *error) {
    const CourantTrigger *look = find_look(run->model, index);
    if (!look || !run->has_started)
        return fail(error, STATUS_BAD_INPUT, look ? "the run has no first values" : "there is no such field");
    const Error own_error = run->error;
    const CourantSite own_site = run->error_site;
    run->error = (Error){0};
    const bool has_looked = look->changes_state && !run->has_concluded ? look_aside(onlooker, run, look->body)
                                                                       : run_call(run, look->body);
    *error = run->error;
    run->error = own_error;
    run->error_site = own_site;
    return has_looked;
}

void onlooker_forget(Onlooker *onlooker, Run *run) {
    exchange_solvers(onlooker, run);
    solvers_close(run);
    exchange_solvers(onlooker, run);
    storage_unmap(&onlooker->storage);
    free(onlooker->kept);
    *onlooker = (Onlooker){0};
}
