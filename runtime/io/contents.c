#include "runtime/io/contents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/domain/grid.h"
#include "runtime/io/points.h"

typedef struct HeldItem {
    const char *name;
    bool is_array;
    CourantStagger stagger;
} HeldItem;

// The rest of what decides a picture's size, and what it remembers. All are 0 in the usual style.
enum {
    TRAIT_VIEW,
    TRAIT_RGB,
    TRAIT_SLICE,
    TRAIT_ZOOM,
    TRAIT_TITLE,
    TRAIT_POINTS,
    TRAIT_ARROWS,
    TRAIT_LABELS,
    TRAIT_COUNT
};

typedef struct Traits {
    int of[TRAIT_COUNT];
} Traits;

// One allocation: the strings follow the items.
struct Contents {
    const char *colour_map;
    Traits traits;
    bool bare, single_precision;
    int64_t cells[COURANT_MAX_AXES];
    int item_count;
    HeldItem items[];
};

static const char *colour_map_of(const Frame *frame) {
    return frame->style.colour_map ? frame->style.colour_map : "";
}

static Traits traits_of(const Frame *frame) {
    const PictureStyle *style = &frame->style;
    return (Traits){{
        [TRAIT_VIEW] = (int)style->view,
        [TRAIT_RGB] = style->is_rgb,
        [TRAIT_SLICE] = COURANT_MAX_AXES - 1 - frame_slice_axis(frame),
        [TRAIT_ZOOM] = style->zoom > 1 ? style->zoom : 0,
        [TRAIT_TITLE] = style->title != NULL,
        [TRAIT_POINTS] = frame->point_count,
        [TRAIT_ARROWS] = frame->arrow_count,
        [TRAIT_LABELS] = style->label_count,
    }};
}

static void give_traits(Frame *frame, Traits traits) {
    PictureStyle *style = &frame->style;
    style->view = (CourantView)traits.of[TRAIT_VIEW];
    style->is_rgb = traits.of[TRAIT_RGB];
    style->has_slice = traits.of[TRAIT_SLICE] > 0;
    style->slice_axis = COURANT_MAX_AXES - 1 - traits.of[TRAIT_SLICE];
    style->zoom = traits.of[TRAIT_ZOOM];
    style->title = traits.of[TRAIT_TITLE] ? "" : NULL;
    frame->point_count = traits.of[TRAIT_POINTS];
    frame->arrow_count = traits.of[TRAIT_ARROWS];
    style->label_count = traits.of[TRAIT_LABELS]; // a writer is made without their text
}

static bool same_traits(Traits a, Traits b) {
    return memcmp(a.of, b.of, sizeof a.of) == 0;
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
    contents->traits = traits_of(frame);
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

static HeldItem keep_item(Archive *archive, HeldItem item, CourantStagger most) {
    item.name = archive_text(archive, "item", item.name);
    archive_flag(archive, "is field", &item.is_array);
    item.stagger = (CourantStagger)archive_whole(archive, "stagger", item.stagger, most);
    return item;
}

// Traits are kept only if there are any, and so are labels, which the record of `image` then says.
enum { IS_IMAGE = 1, HAS_TRAITS = 2, HAS_LABELS = 4 };

static void keep_style(Archive *archive, bool *bare, Traits *traits) {
    static const struct {
        const char *name;
        int most;
    } records[TRAIT_COUNT] = {
        [TRAIT_VIEW] = {"view", COURANT_VIEW_VOLUME},
        [TRAIT_RGB] = {"is rgb", 1},
        [TRAIT_SLICE] = {"axes after slice", COURANT_MAX_AXES - 1},
        [TRAIT_ZOOM] = {"zoom", 64},
        [TRAIT_TITLE] = {"has title", 1},
        [TRAIT_POINTS] = {"point components", MOST_ITEMS},
        [TRAIT_ARROWS] = {"arrow components", COURANT_MAX_AXES},
        [TRAIT_LABELS] = {"label count", COURANT_MAX_AXES + MOST_ITEMS},
    };
    const int own = (*bare ? IS_IMAGE : 0) | (same_traits(*traits, (Traits){0}) ? 0 : HAS_TRAITS) |
                    (traits->of[TRAIT_LABELS] ? HAS_LABELS : 0);
    const int64_t flags = archive_whole(archive, "is image", own, IS_IMAGE | HAS_TRAITS | HAS_LABELS);
    *bare = flags & IS_IMAGE;
    for (int i = 0; i < TRAIT_COUNT; i++)
        if (flags & (i == TRAIT_LABELS ? HAS_LABELS : HAS_TRAITS))
            traits->of[i] = (int)archive_whole(archive, records[i].name, traits->of[i], records[i].most);
}

void contents_write(const Contents *contents, Archive *archive) {
    archive_text(archive, "colour map", contents->colour_map);
    Traits traits = contents->traits;
    keep_style(archive, &(bool){contents->bare}, &traits);
    archive_whole(archive, "item count", contents->item_count, MOST_ITEMS);
    for (int i = 0; i < contents->item_count; i++)
        keep_item(archive, contents->items[i], UINT32_MAX);
}

FrameItem *contents_read(Archive *archive, Frame *frame) {
    const char *colour_map = archive_text(archive, "colour map", NULL);
    frame->style.colour_map = *colour_map ? colour_map : NULL;
    Traits traits = {0};
    keep_style(archive, &frame->style.bare, &traits);
    give_traits(frame, traits);
    frame->item_count = (int)archive_whole(archive, "item count", 0, MOST_ITEMS);
    FrameItem *items = frame->item_count ? calloc((size_t)frame_total_count(frame), sizeof *items) : NULL;
    if (!items && frame->item_count)
        fail_for_memory(&archive->error);
    else if (!items && archive_is_sound(archive))
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: a file has no items");
    const int32_t places = frame->domain && frame->domain->set_count ? frame->domain->set_count : 1;
    for (int i = 0; items && i < frame->item_count; i++) {
        const HeldItem held = keep_item(archive, (HeldItem){0}, courant_on_set(places) - 1);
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
    if (contents->bare != frame->style.bare || !same_traits(contents->traits, traits_of(frame)) ||
        strcmp(contents->colour_map, colour_map_of(frame)) != 0)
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
