#include "runtime/io/snapshot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/io/points.h"

enum { HUGE_PAGE = 2 << 20, LEAST_HUGE_SIZE = 8 * HUGE_PAGE };

static size_t row_size(const Points *points) {
    return (size_t)points->count[0] * (points->single_precision ? sizeof(float) : sizeof(double));
}

static size_t title_size(const PictureStyle *style) {
    return style->title ? strlen(style->title) + 1 : 0;
}

static size_t labels_size(const PictureStyle *style) {
    return style->labels ? (size_t)(style_label(style, style->label_count) - style->labels) : 0;
}

size_t snapshot_size(const char *name, const Frame *frame) {
    size_t size =
        sizeof(Snapshot) + ((size_t)frame_total_count(frame) * sizeof(FrameItem)) + strlen(name) + 1;
    size += title_size(&frame->style) + labels_size(&frame->style);
    for (int i = 0; i < frame_total_count(frame); i++) {
        if (!item_is_array(&frame->items[i]))
            continue;
        const Points points = points_of(frame, &frame->items[i]);
        size += row_size(&points) * (size_t)(points.count[1] * points.count[2]);
    }
    return size;
}

// A large block is fresh from the system each time, and faulting it in by small pages outlasts the copy.
static void *allocate(size_t size) {
    if (size < LEAST_HUGE_SIZE)
        return malloc(size);
    void *memory = NULL;
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static CourantArray pack(const Points *points, char **space) {
    const CourantArray packed = {*space, {points->count[0], points->count[0] * points->count[1]}};
    for (int64_t k = 0; k < points->count[2]; k++)
        for (int64_t j = 0; j < points->count[1]; j++)
            *space = mempcpy(*space, points_row(points, j, k), row_size(points));
    return packed;
}

static const char *pack_text(const char *text, size_t size, char **space) {
    if (!text)
        return NULL;
    const char *copy = *space;
    *space = mempcpy(*space, text, size);
    return copy;
}

Snapshot *snapshot_take(const char *name, const Frame *frame) {
    Snapshot *snapshot = allocate(snapshot_size(name, frame));
    if (!snapshot)
        return NULL;
    snapshot->frame = *frame;
    snapshot->frame.items = snapshot->items;
    char *space = (char *)&snapshot->items[frame_total_count(frame)];
    for (int i = 0; i < frame_total_count(frame); i++) {
        snapshot->items[i] = frame->items[i];
        if (!item_is_array(&frame->items[i]))
            continue;
        const Points points = points_of(frame, &frame->items[i]);
        snapshot->items[i].array = pack(&points, &space);
    }
    const PictureStyle *style = &frame->style;
    snapshot->name = pack_text(name, strlen(name) + 1, &space);
    snapshot->frame.style.title = pack_text(style->title, title_size(style), &space);
    snapshot->frame.style.labels = pack_text(style->labels, labels_size(style), &space);
    return snapshot;
}
