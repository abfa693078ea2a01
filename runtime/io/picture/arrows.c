#include "runtime/io/picture/arrows.h"

#include <ctype.h>
#include <stdlib.h>

#include "runtime/io/picture/lettering.h"

// In dots.
static const double spacing = 24, full_length = 22, longest = 33, shortest = 1.5;
static const double head_length = 7.5, head_half_width = 3, shaft_half_width = 0.7, rim_width = 0.9;

// ---- Where they go ----

static bool find_coordinates(const Section *section, const Axes *axes, Dot dot, Triple *coordinates) {
    *coordinates = (Triple){
        {range_at(axes->x, dot.x / axes->area.width), range_at(axes->y, 1 - dot.y / axes->area.height)}};
    if (!space_is_curved(&section->flat))
        return true;
    const Location location = region_locate(&section->flat, *coordinates);
    *coordinates = location.coordinates;
    return location.depth > spacing / 4 * range_width(axes->x) / axes->area.width;
}

static void add_arrow(Arrows *arrows, const Section *section, const Axes *axes, const FrameItem *vector,
                      Dot middle) {
    Triple coordinates, along = {0};
    if (arrows->count == MOST_ARROWS || !find_coordinates(section, axes, middle, &coordinates))
        return;
    for (int i = 0; i < 2; i++) {
        const Plane plane = section_plane(section, &vector[section->axes[i]]);
        along.at[i] = section_sample(section, &plane, coordinates);
    }
    // On a map that is stretched, it still points along the streamline.
    const Triple motion = section_motion(section, vector, coordinates, along);
    const Dot step = {motion.at[0] / range_width(axes->x) * axes->area.width,
                      -motion.at[1] / range_width(axes->y) * axes->area.height};
    const double length = hypot(step.x, step.y);
    if (isfinite(length) && length > 0)
        arrows->all[arrows->count++] =
            (Arrow){middle, {step.x / length, step.y / length}, hypot(along.at[0], along.at[1])};
}

// Short ones first, so that long ones lie on top.
static int compare_arrows(const void *first, const void *second) {
    const Arrow *a = first, *b = second;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    if (a->middle.y != b->middle.y)
        return a->middle.y < b->middle.y ? -1 : 1;
    return (a->middle.x > b->middle.x) - (a->middle.x < b->middle.x);
}

// A few huge vectors, as beside a point source, must not shrink all the rest.
static double typical_size(const Arrows *arrows) {
    if (arrows->count == 0)
        return 0;
    return fmax(arrows->all[arrows->count * 19 / 20].size, arrows->all[arrows->count - 1].size / 4);
}

void arrows_find(Arrows *arrows, const Section *section, const Axes *axes, const FrameItem *vector,
                 const Scales *scales, SteadyRange *steady) {
    const Rect area = axes->area;
    const int columns = (int)lround(area.width / spacing), rows = (int)lround(area.height / spacing);
    arrows->name = vector->vector ? vector->vector : vector->name;
    arrows->count = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            add_arrow(arrows, section, axes, vector,
                      (Dot){(column + 0.5) * area.width / columns, (row + 0.5) * area.height / rows});
    qsort(arrows->all, (size_t)arrows->count, sizeof *arrows->all, compare_arrows);
    arrows->full_size = scales_fit(scales, steady, (Range){0, typical_size(arrows)}).high;
}

// ---- How they look ----

typedef struct Look {
    Colour fill, rim;
    Rect clip; // in pixels
} Look;

// Roughly, how far outside it a point is, given from the middle of an arrow that lies along the first axis.
static double distance_from_arrow(double along, double aside, double length) {
    const double shrink = fmin(1, length / (2 * head_length)), head = shrink * head_length;
    const double behind_tip = length / 2 - along, slope = head_half_width / head_length;
    const double from_head =
        fmax(fmax(behind_tip - head, -behind_tip), (aside - slope * behind_tip) / sqrt(1 + slope * slope));
    const double from_shaft =
        fmax(aside - shaft_half_width * (1 + shrink) / 2, fmax(behind_tip - length, head / 2 - behind_tip));
    return fmin(from_head, from_shaft);
}

static void draw_arrow(Canvas *canvas, Dot middle, Dot heading, double length, const Look *look) {
    const double zoom = canvas->zoom, margin = head_half_width + rim_width + 1;
    const Dot reach = {fabs(heading.x) * length / 2 + margin, fabs(heading.y) * length / 2 + margin};
    const Rect box = rect_around((Dot){zoom * (middle.x - reach.x), zoom * (middle.y - reach.y)},
                                 (Dot){zoom * (middle.x + reach.x), zoom * (middle.y + reach.y)}, look->clip);
    for (int y = box.top; y < box.top + box.height; y++)
        for (int x = box.left; x < box.left + box.width; x++) {
            const Dot from = {(x + 0.5) / zoom - middle.x, (y + 0.5) / zoom - middle.y};
            const double outside = distance_from_arrow(from.x * heading.x + from.y * heading.y,
                                                       fabs(from.x * heading.y - from.y * heading.x), length);
            canvas_blend(canvas, x, y, look->rim, (uint8_t)(0.6 * cover_at(zoom * (rim_width - outside))));
            canvas_blend(canvas, x, y, look->fill, cover_at(-zoom * outside));
        }
}

// Bytes beyond ASCII count as letters.
static bool is_plain_name(const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte < 0x80 && !isalnum(*byte) && *byte != '_')
            return false;
    return true;
}

// The text of an expression would mean little to a reader of the picture.
static Title key_label(const char *name, double size) {
    Title label = {""};
    if (is_plain_name(name)) {
        title_add(&label, "|");
        title_add(&label, name);
        title_add(&label, "| = ");
    }
    title_add_number(&label, size);
    return label;
}

static void draw_key(Canvas *canvas, const Arrows *arrows, Rect area) {
    enum { RISE = 8, GAP = 7, SIZE = 14 };
    const double size = range_step(0.51 * arrows->full_size).size,
                 length = full_length * size / arrows->full_size;
    const Title label = key_label(arrows->name, size);
    const int right = area.left + area.width, baseline = area.top - RISE;
    const Look look = {colour_grey(AXES_INK), colour_grey(UINT8_MAX), {0, 0, canvas->width, canvas->height}};
    draw_arrow(canvas, (Dot){right - length / 2, baseline - 4.5}, (Dot){1, 0}, length, &look);
    lettering_draw(canvas, label.text,
                   (Lettering){.x = right - (int)length - GAP, .y = baseline, .size = SIZE, .anchor = 1});
}

void arrows_draw(Canvas *canvas, const Arrows *arrows, Rect area, const ColourMap *map) {
    // The fill stands out from most of the map's colours, and the rim from the others.
    const Colour light = colour_grey(UINT8_MAX), dark = colour_grey(0x10);
    const Look look = {map->is_diverging ? dark : light, map->is_diverging ? light : dark,
                       canvas_pixels_of(canvas, area)};
    for (const Arrow *arrow = arrows->all; arrow < arrows->all + arrows->count; arrow++) {
        const double length = fmin(longest, full_length * (arrow->size / arrows->full_size));
        if (length >= shortest)
            draw_arrow(canvas, (Dot){area.left + arrow->middle.x, area.top + arrow->middle.y}, arrow->heading,
                       length, &look);
    }
    draw_key(canvas, arrows, area);
    canvas->has_mixed_colours = true;
}
