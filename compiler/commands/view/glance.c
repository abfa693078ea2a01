#include "compiler/commands/view/glance.h"

#include <stdlib.h>

#include "compiler/commands/exhaustion.h"
#include "compiler/commands/view/portrait.h"
#include "runtime/base/search.h"
#include "runtime/device/arrays.h"
#include "runtime/io/picture/colour.h"
#include "runtime/io/picture/sample.h"
#include "runtime/io/picture/section.h"

enum { MOST_POINTS_ALONG = 4096, MOST_POINTS_ACROSS = 1024, MOST_ARROWS = 64 };

// The points that are shown: those of one item, or those at which the norm of several is taken.
typedef struct Subject {
    Frame frame; // with the slice that is wished for
    Section section;
    const FrameItem *items;
    Points *points;             // of each
    int item_count, axis_count; // the second, as shown
    CourantStagger stagger;
    int64_t index[COURANT_MAX_AXES]; // of the slice, along the axis that is cut
} Subject;

static int whole_in(const json_t *wish, const char *key, int low, int high) {
    return (int)clamp(json_number_or(wish, key, low), low, high);
}

static void choose_subject(Subject *s, const Frame *frame, const json_t *wish) {
    const bool is_norm = !json_is_number(json_object_get(wish, "part")) && frame->item_count > 1;
    *s = (Subject){.frame = *frame,
                   .items = frame->items + whole_in(wish, "part", 0, frame->item_count - 1),
                   .item_count = is_norm ? frame->item_count : 1,
                   .axis_count = frame->axis_count < 2 ? 1 : 2};
    s->frame.style.has_slice = json_is_number(json_object_get(wish, "axis"));
    s->frame.style.slice_axis = whole_in(wish, "axis", 0, COURANT_MAX_AXES - 1);
    s->frame.style.slice = json_number_or(wish, "slice", NAN);
    s->section = section_of(&s->frame);
    s->points = or_exit(calloc((size_t)s->item_count, sizeof *s->points));
    s->stagger = s->items->stagger;
    for (int i = 0; i < s->item_count; i++) {
        s->points[i] = points_of(frame, &s->items[i]);
        s->stagger &= s->items[i].stagger;
    }
    if (frame->axis_count == 3)
        s->index[frame_slice_axis(&s->frame)] =
            frame_slice_index(&s->frame, &(FrameItem){.stagger = s->stagger});
}

// Of a volume, a device hands over only the planes that are read.
static void fetch(const Run *run, const Subject *s) {
    const int cut = frame_slice_axis(&s->frame);
    for (const FrameItem *item = s->items; item < s->items + s->item_count; item++) {
        CourantBox box = domain_points(&run->domain, item->stagger);
        if (s->frame.axis_count == 3 && s->index[cut] + 2 <= box.high[cut]) {
            box.low[cut] = s->index[cut];
            box.high[cut] = s->index[cut] + 2;
        }
        storage_fetch(&run->storage, &item->array, &box);
    }
}

// Where the item lies on faces and the subject does not, it is the mean of those on each side.
static double item_at(const Subject *s, int item, const int64_t point[static COURANT_MAX_AXES]) {
    const Points *points = &s->points[item];
    const CourantStagger across = s->items[item].stagger & ~s->stagger;
    if (!across)
        return points_at(points, point[0], point[1], point[2]);
    Bracket brackets[COURANT_MAX_AXES];
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t next = point[axis] + 1 < points->count[axis] ? point[axis] + 1 : 0;
        brackets[axis] = (Bracket){{point[axis], next}, is_on_faces(across, axis) ? 0.5 : 0};
    }
    return sample_between(points, brackets);
}

static double value_at(const Subject *s, const int64_t point[static COURANT_MAX_AXES]) {
    if (s->item_count == 1)
        return points_at(s->points, point[0], point[1], point[2]);
    double sum = 0;
    for (int i = 0; i < s->item_count; i++) {
        const double value = item_at(s, i, point);
        sum += value * value;
    }
    return sqrt(sum);
}

// ---- The points that are sent ----

// Evenly spread by index, with the first and the last among them.
typedef struct Comb {
    int axis;
    int64_t count, of;
} Comb;

static Comb comb_along(const Subject *s, int shown, int most) {
    const int axis = s->section.axes[shown];
    const int64_t count = frame_point_count(&s->frame, s->stagger, axis);
    return (Comb){axis, index_min(count, index_max(2, most)), count};
}

static int64_t tooth(Comb comb, int64_t i) {
    return comb.count == comb.of ? i : ((2 * i * (comb.of - 1)) + comb.count - 1) / (2 * (comb.count - 1));
}

static json_t *describe_axis(const Subject *s, Comb comb) {
    const FrameAxis *axis = &s->frame.axes[comb.axis];
    const double *coordinates = frame_coordinates(&s->frame, s->stagger, comb.axis);
    json_t *at = json_array();
    for (int64_t i = 0; i < comb.count; i++)
        json_array_append_new(at, json_of_number(coordinates[tooth(comb, i)]));
    return json_pack("{s:o, s:f, s:f, s:I, s:o}", "name", json_of_text(axis->name), "low", axis->faces[0],
                     "high", axis->faces[axis->cells], "count", (json_int_t)comb.of, "at", at);
}

// Gives their range.
static Range gather(const Subject *s, const Comb combs[static 2], double *values) {
    int64_t teeth[MOST_POINTS_ALONG], point[] = {s->index[0], s->index[1], s->index[2]};
    for (int64_t i = 0; i < combs[0].count; i++)
        teeth[i] = tooth(combs[0], i);
    Range range = RANGE_EMPTY;
    for (int64_t j = 0; j < combs[1].count; j++) {
        point[combs[1].axis] = tooth(combs[1], j);
        for (int64_t i = 0; i < combs[0].count; i++, values++) {
            point[combs[0].axis] = teeth[i];
            *values = value_at(s, point);
            range_include(&range, *values);
        }
    }
    return range;
}

static void add_levels(Bytes *levels, const double *values, int64_t width, int64_t height, Range range) {
    const double scale = GLANCE_TOP / range_width(range);
    uint16_t row[MOST_POINTS_ALONG];
    for (int64_t j = 0; j < height; j++, values += width) {
        for (int64_t i = 0; i < width; i++) {
            const double level = clamp(((values[i] - range.low) * scale) + 0.5, 0, GLANCE_TOP);
            row[i] = isnan(values[i]) ? GLANCE_MISSING : (uint16_t)level;
        }
        bytes_add(levels, row, (size_t)width * sizeof *row);
    }
}

// ---- The range ----

static Range range_in(const json_t *array, size_t first) {
    return (Range){json_number_value(json_array_get(array, first)),
                   json_number_value(json_array_get(array, first + 1))};
}

// The page keeps a SteadyRange for each panel, and hands it back.
static Range follow(const json_t *wish, Range data, json_t *answer) {
    const json_t *held = json_object_get(wish, "held");
    SteadyRange steady = {.held = range_in(held, 0),
                          .is_held = json_array_size(held) == 5 && json_is_number(json_array_get(held, 0)),
                          .small_data = range_in(held, 2),
                          .small_frames = (int)clamp(json_number_value(json_array_get(held, 4)), 0, 100)};
    const bool is_fresh = !steady.is_held;
    const Range range = range_follow(&steady, data);
    const double kept[] = {steady.held.low, steady.held.high, steady.small_data.low, steady.small_data.high,
                           steady.small_frames};
    json_object_set_new(answer, "held", json_of_numbers(kept, 5));
    return is_fresh ? range_tidy(data) : range;
}

static Range choose_range(const Subject *s, const ColourMap *map, const json_t *wish, Range data,
                          json_t *answer) {
    const PictureStyle *style = &s->frame.style;
    if (style->has_range && !json_is_true(json_object_get(wish, "ignores_range")))
        return range_open((Range){style->low, style->high});
    const Range range = follow(wish, data, answer);
    return map->is_diverging && range.low < 0 && range.high > 0
               ? range_union(range, (Range){-range.high, -range.low})
               : range;
}

// ---- The parts of an answer ----

static json_t *describe_colours(const ColourMap *map) {
    json_t *knots = json_array();
    for (int i = 0; i < COLOUR_MAP_KNOTS; i++)
        json_array_append_new(knots, json_integer(map->knots[i]));
    return json_pack("{s:o, s:i}", "knots", knots, "missing", (int)map->missing);
}

static const char *shape_of(const Section *section) {
    if (!space_is_curved(&section->flat))
        return section->is_globe ? "globe" : "flat";
    return section->flat.geometry == COURANT_POLAR ? "disc" : "meridian";
}

static void describe_map(const Subject *s, const ColourMap *map, json_t *answer) {
    const Bounds bounds = region_bounds(&s->section.flat);
    json_t *sides = json_array();
    for (int i = 0; i < 2; i++)
        json_array_append_new(sides, json_pack("{s:o, s:f, s:f}", "name", json_of_text(bounds.names[i]),
                                               "low", bounds.along[i].low, "high", bounds.along[i].high));
    json_object_update_new(answer, json_pack("{s:s, s:o, s:o}", "shape", shape_of(&s->section), "bounds",
                                             sides, "colours", describe_colours(map)));
    if (s->frame.axis_count < 3)
        return;
    const int cut = frame_slice_axis(&s->frame);
    const double *coordinates = frame_coordinates(&s->frame, s->stagger, cut);
    json_object_set_new(answer, "slice",
                        json_pack("{s:i, s:f, s:f, s:f}", "axis", cut, "at", coordinates[s->index[cut]],
                                  "low", coordinates[0], "high",
                                  coordinates[frame_point_count(&s->frame, s->stagger, cut) - 1]));
}

static void add_picture(const Subject *s, const json_t *wish, json_t *answer, Bytes *levels) {
    const bool is_map = s->axis_count == 2;
    const int most = is_map ? MOST_POINTS_ACROSS : MOST_POINTS_ALONG;
    const Comb combs[] = {comb_along(s, 0, whole_in(wish, "width", 0, most)),
                          comb_along(s, 1, whole_in(wish, "height", 0, most))};
    const ColourMap *map = colour_map_named(s->frame.style.colour_map, &(Error){0});
    if (!map)
        return;
    double *values = or_exit(malloc((size_t)(combs[0].count * combs[1].count) * sizeof *values));
    const Range data = gather(s, combs, values), range = choose_range(s, map, wish, data, answer);
    json_t *axes = json_array();
    for (int i = 0; i < s->axis_count; i++)
        json_array_append_new(axes, describe_axis(s, combs[i]));
    json_object_update_new(answer,
                           json_pack("{s:s, s:o, s:[f, f], s:o, s:I}", "kind", is_map ? "map" : "curve",
                                     "axes", axes, "range", range.low, range.high, "extremes",
                                     json_of_numbers((const double[]){data.low, data.high}, 2), "first",
                                     (json_int_t)(levels->size / sizeof(uint16_t))));
    add_levels(levels, values, combs[0].count, combs[1].count, range);
    free(values);
    if (is_map)
        describe_map(s, map, answer);
}

// The point of the cell that holds the coordinate, or the nearest face.
static int64_t index_near(const Subject *s, int axis, double coordinate) {
    const FrameAxis *line = &s->frame.axes[axis];
    if (!is_on_faces(s->stagger, axis))
        return count_up_to(line->faces + 1, line->cells - 1, coordinate);
    return count_up_to(line->centres, line->cells, coordinate) %
           frame_point_count(&s->frame, s->stagger, axis);
}

static void find_point(const Subject *s, const double coordinates[static 2],
                       int64_t point[static COURANT_MAX_AXES]) {
    memcpy(point, s->index, sizeof s->index);
    for (int i = 0; i < s->axis_count; i++)
        point[s->section.axes[i]] = index_near(s, s->section.axes[i], coordinates[i]);
}

static json_t *describe_probe(const Subject *s, const json_t *probe) {
    const Range given = range_in(probe, 0);
    int64_t point[COURANT_MAX_AXES];
    find_point(s, (const double[]){given.low, given.high}, point);
    double at[COURANT_MAX_AXES] = {0};
    for (int axis = 0; axis < s->frame.axis_count; axis++)
        at[axis] = frame_coordinates(&s->frame, s->stagger, axis)[point[axis]];
    return json_pack("{s:o, s:o}", "at", json_of_numbers(at, s->frame.axis_count), "value",
                     json_of_number(value_at(s, point)));
}

// Each is a place in the picture, and the vector there.
static void add_arrow(const Subject *s, Triple place, json_t *arrows) {
    const Frame *flat = &s->section.flat;
    const Location location =
        space_is_curved(flat) ? region_locate(flat, place) : (Location){.coordinates = place};
    if (location.depth < 0)
        return;
    int64_t point[COURANT_MAX_AXES];
    find_point(s, location.coordinates.at, point);
    const Triple along = {{item_at(s, s->section.axes[0], point), item_at(s, s->section.axes[1], point)}};
    const Triple vector = section_motion(&s->section, s->items, location.coordinates, along);
    if (isfinite(vector.at[0] + vector.at[1]))
        json_array_append_new(
            arrows, json_pack("[f, f, f, f]", place.at[0], place.at[1], vector.at[0], vector.at[1]));
}

static json_t *describe_arrows(const Subject *s, const json_t *counts) {
    const Bounds bounds = region_bounds(&s->section.flat);
    const Range wished = range_in(counts, 0);
    const int across = (int)clamp(wished.low, 1, MOST_ARROWS), up = (int)clamp(wished.high, 1, MOST_ARROWS);
    json_t *arrows = json_array();
    for (int j = 0; j < up; j++)
        for (int i = 0; i < across; i++)
            add_arrow(s,
                      (Triple){{range_at(bounds.along[0], (i + 0.5) / across),
                                range_at(bounds.along[1], (j + 0.5) / up)}},
                      arrows);
    return arrows;
}

json_t *glance_at(const Run *run, const Frame *frame, const json_t *wish, Bytes *levels) {
    if (frame_has_sets(frame))
        return portray(run, frame, wish, levels);
    json_t *answer = json_object();
    Subject subject;
    choose_subject(&subject, frame, wish);
    fetch(run, &subject);
    if (json_object_get(wish, "width"))
        add_picture(&subject, wish, answer, levels);
    const json_t *probe = json_object_get(wish, "probe"), *arrows = json_object_get(wish, "arrows");
    if (json_is_array(probe))
        json_object_set_new(answer, "probe", describe_probe(&subject, probe));
    if (json_is_array(arrows) && subject.item_count > 1 && subject.items->vector)
        json_object_set_new(answer, "arrows", describe_arrows(&subject, arrows));
    free(subject.points);
    return answer;
}
