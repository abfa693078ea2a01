#include "runtime/run/unknowns.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/device/arrays.h"

bool unknowns_open(Unknowns *unknowns, Run *run, StateFilter *filter) {
    const CourantModel *model = run->model;
    *unknowns = (Unknowns){.run = run, .items = run_allocate(run, model->state_count, sizeof(Unknown))};
    if (!unknowns->items)
        return false;
    for (int32_t i = 0; i < model->state_count; i++)
        if (filter ? filter(model, &model->states[i]) : model->states[i].evolves)
            unknowns->items[unknowns->count++].state = &model->states[i];
    unknowns_narrow(unknowns, NULL);
    return true;
}

bool unknowns_open_own(Unknowns *own, const Unknowns *whole) {
    Run *run = whole->run;
    *own = (Unknowns){.run = run, .items = run_allocate(run, whole->count, sizeof(Unknown)), .is_own = true};
    if (!own->items)
        return false;
    for (; own->count < whole->count; own->count++)
        own->items[own->count] = whole->items[own->count];
    unknowns_narrow(own, run->cluster ? &run->domain.split.own : NULL);
    return true;
}

static int64_t place_in_box(const CourantBox *box, const int64_t point[COURANT_MAX_AXES]) {
    int64_t place = 0;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--)
        place = place * box_length(box, axis) + point[axis] - box->low[axis];
    return place;
}

int64_t unknown_place_in_whole(const Unknown *own, const Unknown *whole, int64_t n) {
    if (own->count == whole->count)
        return whole->first + n - own->first;
    int64_t point[COURANT_MAX_AXES];
    box_point(&own->box, n - own->first, point);
    return whole->first + place_in_box(&whole->box, point);
}

void unknowns_close(Unknowns *unknowns) {
    free(unknowns->items);
}

void unknowns_narrow(Unknowns *unknowns, const CourantBox *window) {
    unknowns->length = 0;
    for (int32_t i = 0; i < unknowns->count; i++) {
        Unknown *unknown = &unknowns->items[i];
        const CourantBox own = domain_points(&unknowns->run->domain, unknown->state->value.stagger);
        unknown->box = window ? box_overlap(&own, window) : own;
        unknown->first = unknowns->length;
        unknown->count = unknown_is_field(unknown) ? box_points(&unknown->box) : 1;
        unknowns->length += unknown->count;
    }
}

// A home is a buffer for a field and a slot for a var.
static int32_t value_home(const Unknown *unknown) {
    return unknown_is_field(unknown) ? unknown->state->value.buffer : unknown->state->value.slot;
}

static void read_home(const Unknowns *unknowns, const Unknown *unknown, int32_t home, double *vector) {
    const Run *run = unknowns->run;
    Storage storage = run->storage;
    storage.exchange = unknowns->is_own ? NULL : storage.exchange;
    if (unknown_is_field(unknown))
        storage_read(&storage, &run->context.buffers[home], &unknown->box, vector + unknown->first);
    else
        vector[unknown->first] = run->context.slots[home];
}

void unknowns_read(const Unknowns *unknowns, double *values) {
    for (int32_t i = 0; i < unknowns->count; i++)
        read_home(unknowns, &unknowns->items[i], value_home(&unknowns->items[i]), values);
}

void unknowns_read_rates(const Unknowns *unknowns, double *rates) {
    for (int32_t i = 0; i < unknowns->count; i++)
        read_home(unknowns, &unknowns->items[i], unknowns->items[i].state->rate, rates);
}

void unknowns_write(const Unknowns *unknowns, const double *values) {
    const Run *run = unknowns->run;
    for (int32_t i = 0; i < unknowns->count; i++) {
        const Unknown *unknown = &unknowns->items[i];
        const int32_t home = value_home(unknown);
        if (unknown_is_field(unknown))
            storage_write(&run->storage, &run->context.buffers[home], &unknown->box, values + unknown->first);
        else
            run->context.slots[home] = values[unknown->first];
    }
}

static double largest_in_home(const Run *run, const Unknown *unknown, int32_t home) {
    if (unknown_is_field(unknown))
        return storage_largest(&run->storage, &run->context.buffers[home], &unknown->box);
    return isfinite(run->context.slots[home]) ? fabs(run->context.slots[home]) : 0;
}

double unknown_size(const Run *run, const Unknown *unknown) {
    return largest_in_home(run, unknown, value_home(unknown));
}

double unknown_speed(const Run *run, const Unknown *unknown) {
    return largest_in_home(run, unknown, unknown->state->rate);
}

typedef struct Peak {
    double size;
    int64_t place; // in the unknown's box
} Peak;

// The first that is not finite wins, or else the first of the largest.
static bool outdoes(Peak a, Peak b) {
    if (isfinite(a.size) != isfinite(b.size))
        return isfinite(b.size);
    return isfinite(a.size) && a.size != b.size ? a.size > b.size : a.place < b.place;
}

static double locate_largest(const Run *run, const Unknown *unknown, int32_t home,
                             int64_t point[COURANT_MAX_AXES]) {
    box_point(&unknown->box, 0, point);
    if (!unknown_is_field(unknown))
        return fabs(run->context.slots[home]);
    if (!run->cluster)
        storage_fetch(&run->storage, &run->context.buffers[home], &unknown->box);
    const CourantBox own = split_own(&run->domain.split, &unknown->box);
    Peak peak = {0};
    for (int64_t n = 0; n < box_points(&own) && isfinite(peak.size); n++) {
        int64_t here[COURANT_MAX_AXES];
        box_point(&own, n, here);
        const void *row = storage_address(&run->storage, &run->context.buffers[home], 0, here[1], here[2]);
        const double size = fabs(storage_value(&run->storage, row, here[0]));
        if (!(size <= peak.size))
            peak = (Peak){size, place_in_box(&unknown->box, here)};
    }
    const Peak *all = run->cluster ? cluster_share(run->cluster, &peak, sizeof peak) : NULL;
    for (int rank = 0; all && rank < run->cluster->active; rank++)
        peak = outdoes(all[rank], peak) ? all[rank] : peak;
    box_point(&unknown->box, peak.place, point);
    return peak.size;
}

double unknown_largest_point(const Run *run, const Unknown *unknown, int64_t point[COURANT_MAX_AXES]) {
    return locate_largest(run, unknown, value_home(unknown), point);
}

double unknown_fastest_point(const Run *run, const Unknown *unknown, int64_t point[COURANT_MAX_AXES]) {
    return locate_largest(run, unknown, unknown->state->rate, point);
}

void unknowns_spread_over_families(const Unknowns *unknowns, double *numbers) {
    for (int32_t i = 0; i < unknowns->count; i++)
        for (int32_t j = 0; j < unknowns->count; j++)
            if (unknowns->items[i].state->family == unknowns->items[j].state->family &&
                numbers[j] > numbers[i])
                numbers[i] = numbers[j];
}
