#include "runtime/io/picture/axes.h"

#include <stdio.h>
#include <string.h>

#include "runtime/io/decimal.h"
#include "runtime/io/picture/lettering.h"
#include "runtime/io/points.h"

enum {
    TITLE_DIGITS = 6,
    // The rest are in dots.
    TITLE_SIZE = 20,
    LEAST_TEXT_SIZE = 11,
    TICK_LENGTH = 5,
    LABEL_GAP = 9, // from the border
    DIGIT_HEIGHT = 11,
    X_SPACING = 62, // at least, between ticks
    Y_SPACING = 52,
    OVERHANG = 28, // of a caption, beyond each end of its axis
    GRID_INK = 0xe6,
};

// ---- Titles ----

void title_add(Title *title, const char *text) {
    const size_t length = strlen(title->text);
    snprintf(title->text + length, sizeof title->text - length, "%s", text);
}

void title_add_number(Title *title, double value) {
    char number[DECIMAL_SIZE];
    if (isfinite(value))
        decimal_spell(decimal_round(decimal_of_double(value), TITLE_DIGITS), number);
    else
        decimal_spell_shortest(value, false, number);
    title_add(title, number[0] == '-' ? "−" : "");
    title_add(title, number + (number[0] == '-'));
}

void title_add_value(Title *title, const char *name, double value) {
    title_add(title, name);
    title_add(title, " = ");
    title_add_number(title, value);
}

void title_add_names(Title *title, const FrameItem *items, int count) {
    const char *first = items[0].name;
    const size_t stem = strcspn(first, "[.");
    bool is_shared = count > 1 && stem > 0 && first[stem];
    for (int i = 1; i < count; i++)
        is_shared = is_shared && strncmp(items[i].name, first, stem + 1) == 0;
    for (int i = 0; i < (is_shared ? 1 : count); i++) {
        const size_t length = strlen(title->text);
        snprintf(title->text + length, sizeof title->text - length, "%s%.*s", i ? ", " : "",
                 (int)(is_shared ? stem : sizeof title->text), items[i].name);
    }
}

void title_add_instant(Title *title, const char *joint, const Frame *frame) {
    if (!frame->is_timeless) {
        title_add(title, joint);
        title_add_value(title, "t", frame->time);
    }
    for (int i = 0; i < frame->item_count; i++)
        if (!item_is_array(&frame->items[i])) {
            title_add(title, ", ");
            title_add_value(title, frame->items[i].name, frame->items[i].number);
        }
}

static int size_to_fit(const char *text, int size, int room) {
    while (size > LEAST_TEXT_SIZE && lettering_width(text, size) > room)
        size--;
    return size;
}

// It starts at the left, where a number of changing length cannot shake it.
void axes_draw_title(Canvas *canvas, Rect area, const Title *title, int right) {
    const int size = size_to_fit(title->text, TITLE_SIZE, right - area.left);
    lettering_draw(canvas, title->text, (Lettering){.x = area.left, .y = area.top - 29, .size = size});
}

// ---- Ticks ----

static Ticks ticks_across(Rect area, Range range) {
    return ticks_along(range, area.width / X_SPACING);
}

static Ticks ticks_up(Rect area, Range range) {
    if (range.low < range.high)
        return ticks_along(range, area.height / Y_SPACING);
    Ticks ticks = ticks_along((Range){range.high, range.low}, area.height / Y_SPACING);
    for (int i = 0; i < ticks.count; i++)
        ticks.marks[i].fraction = 1 - ticks.marks[i].fraction;
    return ticks;
}

// The ends of a range fall on the border.
static int column_of(Rect area, const Tick *tick) {
    return area.left - 1 + (int)lround(tick->fraction * (area.width + 1));
}

static int row_of(Rect area, const Tick *tick) {
    return area.top + area.height - (int)lround(tick->fraction * (area.height + 1));
}

static void draw_ticks_below(Canvas *canvas, Rect area, const Ticks *ticks) {
    const int bottom = area.top + area.height;
    for (const Tick *tick = ticks->marks; tick < ticks->marks + ticks->count; tick++) {
        const int x = column_of(area, tick);
        canvas_fill(canvas, (Rect){x, bottom + 1, 1, TICK_LENGTH}, colour_grey(AXES_INK));
        lettering_draw(canvas, tick->label,
                       (Lettering){.x = x + 1,
                                   .y = bottom + LABEL_GAP + DIGIT_HEIGHT + 2,
                                   .size = AXES_LABEL_SIZE,
                                   .anchor = 0.5});
    }
}

static void draw_ticks_beside(Canvas *canvas, Rect area, const Ticks *ticks, bool on_right) {
    const int right = area.left + area.width;
    for (const Tick *tick = ticks->marks; tick < ticks->marks + ticks->count; tick++) {
        const int y = row_of(area, tick);
        canvas_fill(canvas, (Rect){on_right ? right + 1 : area.left - 1 - TICK_LENGTH, y, TICK_LENGTH, 1},
                    colour_grey(AXES_INK));
        lettering_draw(canvas, tick->label,
                       (Lettering){.x = on_right ? right + LABEL_GAP : area.left - LABEL_GAP,
                                   .y = y + 1 + DIGIT_HEIGHT / 2,
                                   .size = AXES_LABEL_SIZE,
                                   .anchor = on_right ? 0 : 1});
    }
}

// ---- Axes ----

Title axes_caption(const char *name, const Ticks *ticks) {
    Title caption;
    if (*name && *ticks->note)
        snprintf(caption.text, sizeof caption.text, "%s  (%s)", name, ticks->note);
    else
        snprintf(caption.text, sizeof caption.text, "%s%s", name, ticks->note);
    return caption;
}

// There are only two distances, so that the caption seldom moves when an animation's labels change.
static int caption_distance(const Ticks *ticks) {
    const int near = 54;
    for (int i = 0; i < ticks->count; i++)
        if (LABEL_GAP + lettering_width(ticks->marks[i].label, AXES_LABEL_SIZE) + TICK_LENGTH > near)
            return AXES_LABELS + 2;
    return near;
}

static int caption_size(const char *text, int axis_length) {
    return size_to_fit(text, AXES_CAPTION_SIZE, axis_length + 2 * OVERHANG);
}

// Reads upward beside `area`, with its baseline at `x`.
static void draw_upright_caption(Canvas *canvas, const char *text, Rect area, int x) {
    lettering_draw(canvas, text,
                   (Lettering){.x = x,
                               .y = area.top + area.height / 2,
                               .size = caption_size(text, area.height),
                               .anchor = 0.5,
                               .upward = true});
}

void axes_draw_grid(Canvas *canvas, const Axes *axes) {
    const Rect area = axes->area;
    const Ticks across = ticks_across(area, axes->x), up = ticks_up(area, axes->y);
    for (int i = 0; i < across.count; i++)
        canvas_fill(canvas, (Rect){column_of(area, &across.marks[i]), area.top, 1, area.height},
                    colour_grey(GRID_INK));
    for (int i = 0; i < up.count; i++)
        canvas_fill(canvas, (Rect){area.left, row_of(area, &up.marks[i]), area.width, 1},
                    colour_grey(GRID_INK));
}

void axes_draw(Canvas *canvas, const Axes *axes) {
    const Rect area = axes->area;
    const Ticks across = ticks_across(area, axes->x), up = ticks_up(area, axes->y);
    canvas_outline(canvas, area, colour_grey(AXES_INK));
    draw_ticks_below(canvas, area, &across);
    draw_ticks_beside(canvas, area, &up, false);

    const Title x_caption = axes_caption(axes->x_name, &across), y_caption = axes_caption(axes->y_name, &up);
    lettering_draw(canvas, x_caption.text,
                   (Lettering){.x = area.left + area.width / 2,
                               .y = area.top + area.height + AXES_BOTTOM - 14,
                               .size = caption_size(x_caption.text, area.width),
                               .anchor = 0.5});
    draw_upright_caption(canvas, y_caption.text, area, area.left - caption_distance(&up));
}

void axes_draw_bar(Canvas *canvas, Rect bar, Range range, const char *label, int right) {
    const Ticks ticks = ticks_up(bar, range);
    canvas_outline(canvas, bar, colour_grey(AXES_INK));
    draw_ticks_beside(canvas, bar, &ticks, true);
    draw_upright_caption(canvas, label, bar,
                         bar.left + bar.width + caption_distance(&ticks) + DIGIT_HEIGHT + 2);
    const int latest_start = right - lettering_width(ticks.note, AXES_LABEL_SIZE);
    lettering_draw(canvas, ticks.note,
                   (Lettering){.x = bar.left < latest_start ? bar.left : latest_start,
                               .y = bar.top - DIGIT_HEIGHT,
                               .size = AXES_LABEL_SIZE});
}
