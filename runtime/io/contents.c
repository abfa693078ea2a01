#include "runtime/io/contents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/points.h"

typedef struct HeldItem {
    const char *name;
    bool is_array;
    CourantStagger stagger;
} HeldItem;

// One allocation: the strings follow the items.
struct Contents {
    const char *colour_map;
    bool bare, single_precision;
    int64_t cells[COURANT_MAX_AXES];
    int item_count;
    HeldItem items[];
};

static const char *colour_map_of(const Frame *frame) {
    return frame->style.colour_map ? frame->style.colour_map : "";
}

static const char *keep(char **space, const char *text) {
    const char *copy = *space;
    *space = stpcpy(*space, text) + 1;
    return copy;
}

Contents *contents_of(const Frame *frame) {
    size_t size = sizeof(Contents) + strlen(colour_map_of(frame)) + 1;
    for (int i = 0; i < frame->item_count; i++)
        size += sizeof(HeldItem) + strlen(frame->items[i].name) + 1;
    Contents *contents = malloc(size);
    if (!contents)
        return NULL;

    char *space = (char *)&contents->items[frame->item_count];
    contents->colour_map = keep(&space, colour_map_of(frame));
    contents->bare = frame->style.bare;
    contents->single_precision = frame->single_precision;
    contents->item_count = frame->item_count;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        contents->cells[axis] = frame_point_count(frame, 0, axis);
    for (int i = 0; i < frame->item_count; i++) {
        const FrameItem *item = &frame->items[i];
        contents->items[i] = (HeldItem){keep(&space, item->name), item_is_array(item), item->stagger};
    }
    return contents;
}

// ---- In a checkpoint ----

enum { MOST_ITEMS = 1 << 20 };

static HeldItem keep_item(Archive *archive, HeldItem item) {
    item.name = archive_text(archive, "item", item.name);
    archive_flag(archive, "is field", &item.is_array);
    item.stagger =
        (CourantStagger)archive_whole(archive, "stagger", item.stagger, (1U << COURANT_MAX_AXES) - 1);
    return item;
}

void contents_write(const Contents *contents, Archive *archive) {
    archive_text(archive, "colour map", contents->colour_map);
    archive_whole(archive, "is image", contents->bare, 1);
    archive_whole(archive, "item count", contents->item_count, MOST_ITEMS);
    for (int i = 0; i < contents->item_count; i++)
        keep_item(archive, contents->items[i]);
}

FrameItem *contents_read(Archive *archive, Frame *frame) {
    const char *colour_map = archive_text(archive, "colour map", NULL);
    frame->style.colour_map = *colour_map ? colour_map : NULL;
    frame->style.bare = archive_whole(archive, "is image", 0, 1);
    frame->item_count = (int)archive_whole(archive, "item count", 0, MOST_ITEMS);
    FrameItem *items = frame->item_count ? calloc((size_t)frame->item_count, sizeof *items) : NULL;
    if (!items && archive_is_sound(archive))
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: a file has %d items", frame->item_count);
    for (int i = 0; items && i < frame->item_count; i++) {
        const HeldItem held = keep_item(archive, (HeldItem){0});
        // Any origin marks an array, and nothing reads through it.
        items[i] = (FrameItem){
            .name = held.name, .array.origin = held.is_array ? items : NULL, .stagger = held.stagger};
    }
    frame->items = items;
    return items;
}

// ---- Later frames ----

static bool same_names(const Contents *contents, const Frame *frame) {
    if (contents->item_count != frame->item_count)
        return false;
    for (int i = 0; i < frame->item_count; i++)
        if (strcmp(contents->items[i].name, frame->items[i].name) != 0)
            return false;
    return true;
}

static bool same_grid(const Contents *contents, const Frame *frame) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        if (contents->cells[axis] != frame_point_count(frame, 0, axis))
            return false;
    return contents->single_precision == frame->single_precision;
}

static bool same_place(const HeldItem *held, const FrameItem *item) {
    return item_is_array(item) ? held->is_array && held->stagger == item->stagger : !held->is_array;
}

static bool fail_other_items(const Contents *contents, Error *error) {
    char names[400] = "";
    for (int i = 0; i < contents->item_count; i++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s'%s'", i ? ", " : "", contents->items[i].name);
    }
    return fail(error, STATUS_BAD_INPUT,
                "this run has written %s to it, and each frame must hold the same items; use another file",
                names);
}

bool contents_match(const Contents *contents, const Frame *frame, Error *error) {
    if (!same_names(contents, frame))
        return fail_other_items(contents, error);
    for (int i = 0; i < frame->item_count; i++)
        if (!same_place(&contents->items[i], &frame->items[i]) ||
            (contents->items[i].is_array && !same_grid(contents, frame)))
            return fail(error, STATUS_BAD_INPUT,
                        "its earlier frames hold '%s' at other points; use another file",
                        frame->items[i].name);
    if (contents->bare != frame->style.bare || strcmp(contents->colour_map, colour_map_of(frame)) != 0)
        return fail(error, STATUS_BAD_INPUT,
                    "its earlier frames were drawn in another style; use another file");
    return true;
}

bool contents_check_coordinate(const Frame *frame, const char *coordinate, Error *error) {
    for (int i = 0; i < frame->item_count; i++)
        if (strcmp(frame->items[i].name, coordinate) == 0)
            return fail(error, STATUS_BAD_INPUT,
                        "the file has a coordinate called '%s'; leave that item out, or give it another name",
                        coordinate);
    return true;
}

bool contents_check_names(const Frame *frame, Error *error) {
    for (int i = 0; i < frame->item_count; i++)
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(frame->items[earlier].name, frame->items[i].name) == 0)
                return fail(error, STATUS_BAD_INPUT, "two items are called '%s'; give one another name",
                            frame->items[i].name);
    return contents_check_coordinate(frame, "t", error);
}
