#include "runtime/opencl/mirrors.h"

#include <stdlib.h>

#include "runtime/opencl/blocks.h"

typedef struct Mirror {
    struct Mirror *next;
    const void *host;
    DeviceBlock block;
    CourantBox fresh; // in which the host's values are the device's
} Mirror;

static Mirror *find(const Accelerator *a, const void *host, size_t size) {
    Mirror *mirror = a->mirrors;
    while (mirror && (mirror->host != host || mirror->block.size != size))
        mirror = mirror->next;
    return mirror;
}

static Mirror *add(Accelerator *a, const void *host, DeviceBlock block) {
    Mirror *mirror = accelerator_allocate(a, sizeof *mirror);
    if (!mirror) {
        block_release(a, &block);
        return NULL;
    }
    *mirror = (Mirror){.next = a->mirrors, .host = host, .block = block};
    a->mirrors = mirror;
    return mirror;
}

static Mirror *array_mirror(Accelerator *a, const CourantArray *array) {
    Mirror *mirror = find(a, array->origin, a->array_size);
    return mirror ? mirror : add(a, array->origin, block_create(a, a->array_size));
}

OclMemory *mirror_of_array(Accelerator *a, const CourantArray *array, bool writes) {
    Mirror *mirror = array_mirror(a, array);
    if (mirror && writes)
        mirror->fresh = (CourantBox){0};
    return mirror ? mirror->block.memory : NULL;
}

OclMemory *mirror_of_list(Accelerator *a, const void *bytes, size_t size) {
    Mirror *mirror = find(a, bytes, size);
    if (!mirror) {
        mirror = add(a, bytes, block_copy_of(a, bytes, size));
        a->traffic.field_bytes[a->purpose] += (int64_t)size;
    }
    return mirror ? mirror->block.memory : NULL;
}

void mirrors_forget(Accelerator *a, const void *start, size_t size) {
    for (Mirror **link = &a->mirrors; *link;) {
        Mirror *mirror = *link;
        if ((uintptr_t)mirror->host - (uintptr_t)start >= size) {
            link = &mirror->next;
            continue;
        }
        *link = mirror->next;
        block_release(a, &mirror->block);
        free(mirror);
    }
}

// ---- Boxes of arrays ----

static void transfer(Accelerator *a, Mirror *mirror, const CourantArray *array, const CourantBox *box,
                     bool is_out) {
    // A set is longer than the grid's rows, which OpenCL would refuse. With 0 it works the pitches out.
    const bool is_one_row = box_points(box) == box_length(box, 0);
    const size_t size = a->point_size, row = is_one_row ? 0 : (size_t)a->frame.row * size,
                 plane = is_one_row ? 0 : (size_t)a->frame.plane * size;
    const int64_t first = box->low[0] + (box->low[1] * a->frame.row) + (box->low[2] * a->frame.plane);
    const size_t start[] = {(size_t)(a->frame.origin + first) * size, 0, 0}, host_start[] = {0, 0, 0};
    const size_t region[] = {(size_t)box_length(box, 0) * size, (size_t)box_length(box, 1),
                             (size_t)box_length(box, 2)};
    char *host = (char *)array->origin + (first * (int64_t)size);
    OclMemory *memory = mirror->block.memory;
    if (is_out ? !ACCELERATOR_CALL(a, EnqueueReadBufferRect, a->queue, memory, true, start, host_start,
                                   region, row, plane, row, plane, host, 0, NULL, NULL)
               : !ACCELERATOR_CALL(a, EnqueueWriteBufferRect, a->queue, memory, true, start, host_start,
                                   region, row, plane, row, plane, host, 0, NULL, NULL))
        return;
    accelerator_count_wait(a);
    a->traffic.field_bytes[a->purpose] += box_points(box) * (int64_t)size;
    if (box_points(box) >= box_points(&mirror->fresh))
        mirror->fresh = *box;
}

void mirror_fetch(Accelerator *a, const CourantArray *array, const CourantBox *box) {
    Mirror *mirror = find(a, array->origin, a->array_size);
    if (!mirror)
        return;
    const CourantBox known = box_overlap(box, &mirror->fresh);
    if (box_points(&known) < box_points(box))
        transfer(a, mirror, array, box, true);
}

void mirror_publish(Accelerator *a, const CourantArray *array, const CourantBox *box) {
    Mirror *mirror = box_points(box) > 0 ? array_mirror(a, array) : NULL;
    if (mirror)
        transfer(a, mirror, array, box, false);
}
