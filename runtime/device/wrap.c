// Fills the halo of a periodic axis. Every point is copied from within the axis, never from the halo, so the
// order does not matter and the halo may be wider than the axis.
#include <string.h>

#include "runtime/device/device.h"
#include "runtime/domain/partition.h"

enum { COPY_COST = 8 }; // a copy is bound by memory, and takes as long as this many operations

typedef struct Wrap {
    const Device *device;
    const CourantArray *array;
    int axis;
    CourantBox box;
} Wrap;

// Inlined for each size, so that the copy of a point is a single move.
static inline void copy_column(char *to, const char *from, int64_t count, int64_t stride, size_t size) {
    for (int64_t offset = 0; offset < count * stride; offset += stride)
        memcpy(to + offset, from + offset, size);
}

static void copy_row_ends(const Wrap *wrap, const CourantBox *box) {
    const Storage *storage = wrap->device->storage;
    const int64_t cells = wrap->device->domain->axes[0].cells;
    const int64_t stride = wrap->array->stride[0] * (int64_t)storage->point_size;
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t i = box->low[0]; i < box->high[0]; i++) {
            char *to = storage_address(storage, wrap->array, i, box->low[1], k);
            const char *from = storage_address(storage, wrap->array, index_wrap(i, cells), box->low[1], k);
            if (storage->point_size == sizeof(float))
                copy_column(to, from, box_length(box, 1), stride, sizeof(float));
            else
                copy_column(to, from, box_length(box, 1), stride, sizeof(double));
        }
}

static void copy_rows(const Wrap *wrap, const CourantBox *box) {
    const Storage *storage = wrap->device->storage;
    const int64_t cells = wrap->device->domain->axes[wrap->axis].cells;
    const size_t size = (size_t)box_length(box, 0) * storage->point_size;
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++) {
            const int64_t from_j = wrap->axis == 1 ? index_wrap(j, cells) : j;
            const int64_t from_k = wrap->axis == 2 ? index_wrap(k, cells) : k;
            memcpy(storage_address(storage, wrap->array, box->low[0], j, k),
                   storage_address(storage, wrap->array, box->low[0], from_j, from_k), size);
        }
}

static void copy_images(const Wrap *wrap, const CourantBox *box) {
    if (box_points(box) == 0)
        return;
    if (wrap->axis == 0)
        copy_row_ends(wrap, box);
    else
        copy_rows(wrap, box);
}

static void copy_share(void *argument, int share, int share_count) {
    const Wrap *wrap = argument;
    const CourantBox part = partition_share(wrap->device->domain, &wrap->box, share, share_count);
    copy_images(wrap, &part);
}

static void copy_window(const Wrap *wrap) {
    CourantBox pieces[MOST_WINDOW_PIECES];
    const int count = partition_clip(wrap->device->domain, &wrap->box, wrap->device->window, pieces);
    for (int i = 0; i < count; i++)
        copy_images(wrap, &pieces[i]);
}

void device_copy_images(const Device *device, const CourantArray *array, int axis, const CourantBox *box) {
    copy_images(&(Wrap){.device = device, .array = array, .axis = axis}, box);
}

// What a box beyond a periodic end is the image of. No part of a split axis is thinner than its halo.
static CourantBox source_of(const Device *device, CourantBox box, int axis) {
    const int64_t shift = (box.low[axis] < 0 ? 1 : -1) * device->domain->axes[axis].cells;
    box.low[axis] += shift;
    box.high[axis] += shift;
    return box;
}

// The owners of `to` get the points of `from` that lie across the seam from theirs.
static void bring_across(Device *device, const CourantArray *array, int axis, const CourantBox *from,
                         const CourantBox *to) {
    if (!device->exchange)
        return;
    exchange_note_change(device->exchange, array);
    if (!split_cuts(&device->domain->split, axis))
        return;
    Need need = {.within = *to};
    need.is_absolute[axis] = true;
    need.low[axis] = from->low[axis];
    need.high[axis] = from->high[axis];
    exchange_add(device->exchange, array, array, device->storage->point_size, &need);
    exchange_finish(device->exchange);
}

void device_wrap_box(Device *device, const CourantArray *array, int axis, const CourantBox *box) {
    const CourantBox source = source_of(device, *box, axis);
    bring_across(device, array, axis, &source, box);
    Wrap wrap = {
        .device = device, .array = array, .axis = axis, .box = split_own(&device->domain->split, box)};
    if (device->window) {
        copy_window(&wrap);
        return;
    }
    CourantBox pieces[MOST_SHELL_PIECES];
    const int count = partition_shell(&wrap.box, device->core, pieces);
    for (int i = 0; i < count; i++) {
        wrap.box = pieces[i];
        const int share_count = device_share_count(device, &wrap.box, COPY_COST);
        if (share_count > 1)
            thread_pool_run(device->pool, copy_share, &wrap, share_count);
        else
            copy_images(&wrap, &wrap.box);
    }
}

void device_wrap(Device *device, const CourantArray *array, int axis, const CourantExtent *extent) {
    const CourantBox box = domain_resolve(device->domain, extent);
    device_wrap_box(device, array, axis, &box);
}

static void fold_point(const Storage *storage, void *to, void *from) {
    if (storage->point_size == sizeof(float))
        *(float *)to += *(float *)from;
    else
        *(double *)to += *(double *)from;
    memset(from, 0, storage->point_size);
}

// On one thread, since on a short axis several points are images of one. Among ranks, the owner of either
// point of a pair does the same to both, and only its own counts.
void device_fold(Device *device, const CourantArray *array, int axis, const CourantExtent *extent) {
    const Split *split = &device->domain->split;
    const CourantBox all = domain_resolve(device->domain, extent), source = source_of(device, all, axis);
    if (device->reads)
        device->reads->is_anywhere = true;
    bring_across(device, array, axis, &all, &source);
    CourantBox box = split_own(split, &all);
    const CourantBox targets = split_own(split, &source);
    if (split_cuts(split, axis) && box_points(&targets) > 0) {
        box.low[axis] = all.low[axis];
        box.high[axis] = all.high[axis];
    }
    for (int64_t k = box.low[2]; k < box.high[2]; k++)
        for (int64_t j = box.low[1]; j < box.high[1]; j++)
            for (int64_t i = box.low[0]; i < box.high[0]; i++) {
                int64_t within[] = {i, j, k};
                within[axis] = index_wrap(within[axis], device->domain->axes[axis].cells);
                fold_point(device->storage,
                           storage_address(device->storage, array, within[0], within[1], within[2]),
                           storage_address(device->storage, array, i, j, k));
            }
}
