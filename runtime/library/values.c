// Reading and writing a run's numbers by name.
#include <string.h>

#include "runtime/device/arrays.h"
#include "runtime/library/handle.h"
#include "runtime/run/params.h"

typedef struct Values {
    const CourantState *state; // null for what cannot be written
    double *numbers;           // null for a field, and for ends
    const DomainSet *set;      // whose ends these are; or null
    CourantBox box;            // of a field
    int rank;
    size_t lengths[COURANT_MAX_AXES], count;
} Values;

static Values values_of_state(const Run *run, const CourantState *state) {
    if (state->value.buffer == COURANT_NONE)
        return (Values){.state = state, .numbers = &run->context.slots[state->value.slot], .count = 1};
    Values values = {.state = state,
                     .box = domain_points(&run->domain, state->value.stagger),
                     .rank = courant_set_of(state->value.stagger) ? 1 : run->domain.axis_count};
    for (int axis = 0; axis < values.rank; axis++)
        values.lengths[values.rank - 1 - axis] = (size_t)values.box.high[axis];
    values.count = (size_t)box_points(&values.box);
    return values;
}

static bool find_state(const Run *run, const char *name, Values *values) {
    for (int32_t i = 0; i < run->model->state_count; i++)
        if (strcmp(run->model->states[i].value.name, name) == 0) {
            *values = values_of_state(run, &run->model->states[i]);
            return true;
        }
    return false;
}

static bool find_param(const Run *run, const char *name, Values *values) {
    const CourantParam *param = params_find(run->model, name);
    if (!param || param->slot == COURANT_NONE || strcmp(param->name, name) != 0)
        return false;
    *values = (Values){.numbers = &run->context.slots[param->slot],
                       .rank = param->rank,
                       .lengths = {(size_t)param->rows, (size_t)param->columns},
                       .count = (size_t)param->rows * (size_t)param->columns};
    return true;
}

static bool find_coordinates(const Run *run, const char *name, Values *values) {
    for (int i = 0; i < run->domain.axis_count; i++) {
        const DomainAxis *axis = &run->domain.axes[i];
        const size_t length = strlen(axis->form->name);
        if (strncmp(name, axis->form->name, length) != 0 ||
            (name[length] && strcmp(name + length, "_face") != 0))
            continue;
        const bool on_faces = name[length] != '\0';
        const size_t count = (size_t)axis->cells + (on_faces && !axis->periodic);
        *values = (Values){.numbers = (double *)axis->coordinates.straight[on_faces],
                           .rank = 1,
                           .lengths = {count},
                           .count = count};
        return true;
    }
    return false;
}

static bool find_vertices(const Domain *domain, const char *name, Values *values) {
    if (!domain->rest[0] || strlen(name) != 1 || !strchr("xyz", *name))
        return false;
    const size_t count = (size_t)domain->sets[COURANT_VERTICES].count;
    *values = (Values){.numbers = domain->rest[*name - 'x'], .rank = 1, .lengths = {count}, .count = count};
    return true;
}

static bool find_ends(const Domain *domain, const char *name, Values *values) {
    for (int32_t i = 0; i < domain->set_count; i++) {
        const DomainSet *set = &domain->sets[i];
        if (!set->form->end_count || strcmp(set->form->name, name) != 0)
            continue;
        const size_t count = (size_t)set->count, end_count = (size_t)set->form->end_count;
        *values = (Values){.set = set, .rank = 2, .lengths = {count, end_count}, .count = count * end_count};
        return true;
    }
    return false;
}

static int find(CourantRun *handle, const char *name, Values *values) {
    const int status = handle_open(handle);
    const Run *run = &handle->course.run;
    if (status ||
        (name && (find_state(run, name, values) || find_param(run, name, values) ||
                  find_coordinates(run, name, values) || find_vertices(&run->domain, name, values) ||
                  find_ends(&run->domain, name, values))))
        return status;
    char names[600] = "";
    for (int32_t i = 0; i < run->model->state_count; i++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                 run->model->states[i].value.name);
    }
    return handle_refuse(handle, "the model has no field, var, param%s '%.200s'; its fields and vars are %s",
                         run->domain.set_count ? ", axis or set with ends" : " or axis", name ? name : "",
                         *names ? names : "none");
}

typedef struct Inquiry {
    const char *name;
    int *rank;
    size_t *lengths;
} Inquiry;

static int measure(CourantRun *handle, const void *arguments) {
    const Inquiry *inquiry = arguments;
    if (!inquiry->rank || !inquiry->lengths)
        return handle_refuse(handle, "there is nowhere to put the shape");
    Values values = {0};
    const int status = find(handle, inquiry->name, &values);
    *inquiry->rank = values.rank;
    memcpy(inquiry->lengths, values.lengths, (size_t)values.rank * sizeof *values.lengths);
    return status;
}

int courant_shape(CourantRun *run, const char *name, int *rank, size_t lengths[3]) {
    return handle_call(run, measure, &(Inquiry){name, rank, lengths});
}

typedef struct Transfer {
    const char *name;
    double *to;
    const double *from;
    size_t count;
} Transfer;

static int find_for(CourantRun *handle, const Transfer *transfer, Values *values) {
    const int status = find(handle, transfer->name, values);
    if (!status && (transfer->count != values->count || !(transfer->to || transfer->from)))
        return handle_refuse(handle, "'%s' has %zu values, and the array given has %zu", transfer->name,
                             values->count, transfer->to || transfer->from ? transfer->count : 0);
    return status;
}

// What a standing solve keeps is solved for only when something reads it.
static int bring_up_to_date(CourantRun *handle, const CourantState *state) {
    Course *course = &handle->course;
    if (!state || state->evolves || course->stage == STAGE_FAILED)
        return COURANT_OK;
    const int status = handle_settle(handle);
    if (status || run_call(&course->run, course->run.model->refresh))
        return status;
    course->stage = STAGE_FAILED;
    return handle_pass_on_failure(handle);
}

static int check_device(CourantRun *handle) {
    if (run_is_sound(&handle->course.run))
        return COURANT_OK;
    handle->course.stage = STAGE_FAILED;
    return handle_pass_on_failure(handle);
}

static void read_ends(const DomainSet *set, double *to) {
    for (int64_t element = 0; element < set->count; element++)
        for (int end = 0; end < set->form->end_count; end++)
            *to++ = set->ends[end][element];
}

static int read_values(CourantRun *handle, const void *arguments) {
    const Transfer *transfer = arguments;
    const Run *run = &handle->course.run;
    Values values = {0};
    int status = find_for(handle, transfer, &values);
    if (!status)
        status = bring_up_to_date(handle, values.state);
    if (status)
        return status;
    if (values.numbers)
        memcpy(transfer->to, values.numbers, values.count * sizeof *values.numbers);
    else if (values.set && transfer->to)
        read_ends(values.set, transfer->to);
    else if (values.state)
        storage_read(&run->storage, &run->context.buffers[values.state->value.buffer], &values.box,
                     transfer->to);
    return check_device(handle);
}

int courant_read(CourantRun *run, const char *name, double *values, size_t count) {
    return handle_call(run, read_values, &(Transfer){.name = name, .to = values, .count = count});
}

static int write_values(CourantRun *handle, const void *arguments) {
    const Transfer *transfer = arguments;
    const Run *run = &handle->course.run;
    Values values = {0};
    const int status = find_for(handle, transfer, &values);
    if (status)
        return status;
    if (!values.state)
        return handle_refuse(handle, "'%s' is not a field or a var, and so cannot be written",
                             transfer->name);
    for (size_t i = 0; i < values.count; i++)
        if (isnan(transfer->from[i]))
            return handle_refuse(handle, "value %zu of those given for '%s' is NaN", i, transfer->name);
    if (values.numbers)
        *values.numbers = *transfer->from;
    else
        storage_write(&run->storage, &run->context.buffers[values.state->value.buffer], &values.box,
                      transfer->from);
    const Change change = values.state->evolves ? CHANGE_OF_VALUES : CHANGE_OF_EQUATIONS;
    handle->change = change > handle->change ? change : handle->change;
    return check_device(handle);
}

int courant_write(CourantRun *run, const char *name, const double *values, size_t count) {
    return handle_call(run, write_values, &(Transfer){.name = name, .from = values, .count = count});
}
