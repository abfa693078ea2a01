#include "runtime/run/gathering.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/cluster/exchange.h"
#include "runtime/domain/slab.h"
#include "runtime/io/points.h"

// It has room for all of its box, but under a window only a slab of that takes up memory.
typedef struct Copy {
    Window window; // first, so that it leads here
    Gathering *gathering;
    int item;
    CourantArray source;
    CourantBox box;
    void *mapping;
    size_t size;
} Copy;

typedef struct Request {
    int64_t item; // or COURANT_NONE, which dismisses the others
    CourantBox box;
} Request;

CourantBox gathering_box(const Run *run, const Frame *frame, const FrameItem *item, Scope scope) {
    CourantBox box = domain_points(&run->domain, item->stagger);
    if (scope == SCOPE_SLICE) {
        const int axis = frame_slice_axis(frame);
        box.low[axis] = frame_slice_index(frame, item);
        box.high[axis] = box.low[axis] + 1;
    }
    return box;
}

// ---- Asking and serving ----

bool gathering_serve(Run *run, const Frame *frame) {
    for (;;) {
        Request request = {.item = COURANT_NONE};
        cluster_broadcast(run->cluster, 0, &request, sizeof request);
        if (request.item == COURANT_NONE)
            return run_is_sound(run);
        const CourantArray *array = &frame->items[request.item].array;
        exchange_gather(run->storage.exchange, array, array, run->storage.point_size, &request.box);
    }
}

static void ask_for(const Copy *copy, const CourantBox *box) {
    const Run *run = copy->gathering->run;
    if (!cluster_is_sound(run->cluster))
        return;
    Request request = {copy->item, *box};
    cluster_broadcast(run->cluster, 0, &request, sizeof request);
    exchange_gather(run->storage.exchange, &copy->source, &copy->gathering->items[copy->item].array,
                    run->storage.point_size, box);
}

static void dismiss(Gathering *gathering) {
    if (!gathering->has_dismissed)
        cluster_broadcast(gathering->run->cluster, 0, &(Request){.item = COURANT_NONE}, sizeof(Request));
    gathering->has_dismissed = true;
}

// ---- Windows ----

// A face is averaged with the next, and the last of a periodic axis with the first.
static void ask_with_next_faces(const Copy *copy, CourantBox box, int axis) {
    if (axis == COURANT_MAX_AXES) {
        ask_for(copy, &box);
        return;
    }
    const bool on_faces = is_on_faces(copy->gathering->items[copy->item].stagger, axis);
    const bool wraps = on_faces && box.low[axis] > 0 && box.high[axis] == copy->box.high[axis];
    box.high[axis] = index_min(box.high[axis] + on_faces, copy->box.high[axis]);
    ask_with_next_faces(copy, box, axis + 1);
    box.low[axis] = 0;
    box.high[axis] = 1;
    if (wraps)
        ask_with_next_faces(copy, box, axis + 1);
}

// A writer may go through all the arrays side by side, so they share what one may hold.
static void move_window(Window *window, const int64_t point[COURANT_MAX_AXES]) {
    const Copy *copy = (const Copy *)window;
    const Gathering *gathering = copy->gathering;
    window->box = slab_around(&copy->box, point, SLAB_POINTS / frame_total_count(&gathering->frame));
    madvise(copy->mapping, copy->size, MADV_DONTNEED);
    ask_with_next_faces(copy, window->box, 0);
    window->is_lost = !cluster_is_sound(gathering->run->cluster);
}

// ---- A frame ----

static bool open_copy(Gathering *gathering, int index, Scope scope) {
    Run *run = gathering->run;
    FrameItem *item = &gathering->items[index];
    const CourantBox box = gathering_box(run, &gathering->frame, item, scope);
    const size_t size = (size_t)index_max(1, box_points(&box) * (int64_t)run->storage.point_size);
    void *mapping =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return run_fail_for_memory(run, NULL);
    madvise(mapping, size, scope == SCOPE_WINDOW ? MADV_NOHUGEPAGE : MADV_HUGEPAGE); // only a hint
    Copy *copy = &gathering->copies[index];
    *copy = (Copy){{.move = move_window}, gathering, index, item->array, box, mapping, size};
    item->array = dense_array(mapping, &box, run->storage.point_size);
    item->window = scope == SCOPE_WINDOW ? &copy->window : NULL;
    for (CourantBox slab = {0}; scope != SCOPE_WINDOW && slab_next(&box, &slab);)
        ask_for(copy, &slab);
    return true;
}

static bool has_room(Run *run, const Frame *frame, Scope scope) {
    double points = 0;
    for (int i = 0; scope != SCOPE_WINDOW && i < frame_total_count(frame); i++) {
        const CourantBox box = gathering_box(run, frame, &frame->items[i], scope);
        points += item_is_array(&frame->items[i]) ? (double)box_points(&box) : 0;
    }
    return run_has_room(run, points * (double)run->storage.point_size, NULL,
                        "gathering what this shows on one rank");
}

bool gathering_open(Gathering *gathering, Run *run, const Frame *frame, Scope scope) {
    const int count = frame_total_count(frame);
    *gathering = (Gathering){.run = run,
                             .frame = *frame,
                             .items = run_allocate(run, count, sizeof(FrameItem)),
                             .copies = run_allocate(run, count, sizeof(Copy))};
    if (!gathering->items || !gathering->copies || !has_room(run, frame, scope))
        return false;
    gathering->frame.items = memcpy(gathering->items, frame->items, (size_t)count * sizeof(FrameItem));
    for (int i = 0; i < count; i++)
        if (item_is_array(&frame->items[i]) && !open_copy(gathering, i, scope))
            return false;
    if (scope != SCOPE_WINDOW)
        dismiss(gathering);
    return run_is_sound(run);
}

void gathering_close(Gathering *gathering) {
    dismiss(gathering);
    for (int i = 0; gathering->copies && i < frame_total_count(&gathering->frame); i++)
        if (gathering->copies[i].mapping)
            munmap(gathering->copies[i].mapping, gathering->copies[i].size);
    free(gathering->copies);
    free(gathering->items);
}
