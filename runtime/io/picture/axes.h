// What surrounds the data in a plot: its border, ticks, captions and title.
#pragma once

#include "runtime/io/frame.h"
#include "runtime/io/picture/canvas.h"
#include "runtime/io/picture/ticks.h"

enum { AXES_INK = 0x21 }; // a grey

// In dots. The margins are fixed, so that nothing moves between the frames of an animation.
enum {
    AXES_LEFT = 92,
    AXES_TOP = 60,
    AXES_BOTTOM = 60,
    AXES_LABELS = 72, // the width of a column of ticks and their labels
    AXES_LABEL_SIZE = 15,
    AXES_CAPTION_SIZE = 17,
    AXES_BAR_LABEL = 24, // the further width of a bar that has a label
};

typedef struct Axes {
    Rect area;  // of the data
    Range x, y; // y runs downward if its ends are exchanged
    const char *x_name, *y_name;
} Axes;

// Text that is cut short when it is full.
typedef struct Title {
    char text[256];
} Title;

void title_add(Title *title, const char *text);
void title_add_number(Title *title, double value);
void title_add_value(Title *title, const char *name, double value);

// Adds the name that components share, or else each of theirs.
void title_add_names(Title *title, const FrameItem *items, int count);

// Adds `joint` and the frame's time, if it has one; and those of its items that are only numbers.
void title_add_instant(Title *title, const char *joint, const Frame *frame);

Title axes_caption(const char *name, const Ticks *ticks);

void axes_draw_grid(Canvas *canvas, const Axes *axes); // goes under the data
void axes_draw(Canvas *canvas, const Axes *axes);

// The border, the ticks and the label of a colour bar, whose note must end by `right`.
void axes_draw_bar(Canvas *canvas, Rect bar, Range range, const char *label, int right);

// Above `area`, in letters small enough to end by `right`.
void axes_draw_title(Canvas *canvas, Rect area, const Title *title, int right);
