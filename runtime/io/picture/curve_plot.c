#include "runtime/io/picture/curve_plot.h"

#include <stdio.h>

#include "runtime/io/picture/lettering.h"
#include "runtime/io/picture/stroke.h"

// In dots.
enum {
    WIDTH = 560,
    HEIGHT = 360,
    RIGHT_MARGIN = 32,
    LEGEND_GAP = 16,
    SAMPLE_LENGTH = 24, // of the line beside a name
    NAME_GAP = 8,
    LEGEND_ROW = 22,
    LONGEST_NAME = 280,
};

enum { LEGEND_ROWS = HEIGHT / LEGEND_ROW };

// When the colours run out, they come again in thinner lines.
static int thickness_of(int index) {
    return index < CURVE_COLOURS ? 2 : 1;
}

static int legend_width(const CurvePlot *plot) {
    int widest = plot->count > LEGEND_ROWS ? lettering_width("000 more", AXES_LABEL_SIZE) : 0;
    for (int i = 0; i < plot->count && i < LEGEND_ROWS; i++) {
        const int width = lettering_width(plot->curves[i].name, AXES_LABEL_SIZE);
        widest = width > widest ? width : widest;
    }
    return LEGEND_GAP + SAMPLE_LENGTH + NAME_GAP + (widest < LONGEST_NAME ? widest : LONGEST_NAME) +
           LEGEND_GAP;
}

// It stands beside the plot, where it hides nothing.
static void draw_legend(Canvas *canvas, const CurvePlot *plot, Rect area) {
    const int left = area.left + area.width + LEGEND_GAP;
    const int listed = plot->count <= LEGEND_ROWS ? plot->count : LEGEND_ROWS - 1;
    Lettering name = {.x = left + SAMPLE_LENGTH + NAME_GAP, .y = area.top + 14, .size = AXES_LABEL_SIZE};
    for (int i = 0; i < listed; i++, name.y += LEGEND_ROW) {
        canvas_fill(canvas, (Rect){left, name.y - 6, SAMPLE_LENGTH, 2 * thickness_of(i) - 1},
                    colour_of_curve(i));
        lettering_draw(canvas, plot->curves[i].name, name);
    }
    if (listed < plot->count) {
        char rest[32];
        snprintf(rest, sizeof rest, "%d more", plot->count - listed);
        lettering_draw(canvas, rest, name);
    }
}

bool curve_plot_draw(Canvas *canvas, const CurvePlot *plot, Error *error) {
    const bool has_legend = plot->count > 1;
    const int width = AXES_LEFT + WIDTH + (has_legend ? legend_width(plot) : RIGHT_MARGIN);
    if (!canvas_init(canvas, width, AXES_TOP + HEIGHT + AXES_BOTTOM, plot->zoom, error))
        return false;
    const Axes axes = {
        .area = {AXES_LEFT, AXES_TOP, WIDTH, HEIGHT},
        .x = plot->x,
        .y = plot->y,
        .x_name = plot->x_name,
        .y_name = plot->y_name,
    };
    axes_draw_grid(canvas, &axes);
    for (int i = 0; i < plot->count; i++)
        stroke_curve(canvas, &axes, &plot->curves[i].curve, colour_of_curve(i), thickness_of(i));
    axes_draw(canvas, &axes);
    axes_draw_title(canvas, axes.area, &plot->title, width);
    if (has_legend)
        draw_legend(canvas, plot, axes.area);
    return true;
}
