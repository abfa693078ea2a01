#include "runtime/io/picture/map_plot.h"

#include <stdlib.h>

#include "runtime/io/picture/axes.h"
#include "runtime/io/picture/resample.h"

enum {
    MAX_COLUMNS = 3,
    MAX_ASPECT = 6, // a thinner domain is stretched
    // The rest are in pixels.
    BAR_GAP = 18,
    BAR_WIDTH = 18,
    LEAST_PANEL_WIDTH = 400, // for the title
    EDGE = 6,
};

// ---- Colour ----

typedef struct Shading {
    Colour levels[COLOUR_MAP_LEVELS], missing;
    Range range;
} Shading;

static Shading shading_of(const ColourMap *map, Range range) {
    Shading shading = {.missing = colour_of(map->missing), .range = range};
    for (int i = 0; i < COLOUR_MAP_LEVELS; i++)
        shading.levels[i] = colour_map_at(map, i / (COLOUR_MAP_LEVELS - 1.0));
    return shading;
}

static Colour shade(const Shading *shading, double value) {
    if (isnan(value))
        return shading->missing;
    const double level = range_fraction(shading->range, value) * COLOUR_MAP_LEVELS;
    if (level >= COLOUR_MAP_LEVELS)
        return shading->levels[COLOUR_MAP_LEVELS - 1];
    return shading->levels[level > 0 ? (int)level : 0];
}

Points map_plot_plane(const Frame *frame, const FrameItem *array) {
    const Points points = points_of(frame, array);
    return points_slice(&points, frame_slice_index(frame, array));
}

// ---- Panels ----

typedef struct Layout {
    int columns, rows;
    int panel_width, panel_height;
    int width, height; // of the data in a panel
} Layout;

static Range extent_of(const FrameAxis *axis) {
    return range_open((Range){axis->faces[0], axis->faces[axis->cells]});
}

static Layout lay_out(const Frame *frame) {
    const int panels = frame_array_count(frame);
    const Range x = extent_of(&frame->axes[0]), y = extent_of(&frame->axes[1]);
    const double aspect = fmax(1.0 / MAX_ASPECT, fmin((x.high - x.low) / (y.high - y.low), MAX_ASPECT));
    // Multiples of 128, which give each cell of the usual grids a whole number of pixels.
    const double tallest = panels == 1 ? 512 : 384, widest = panels == 1 ? 640 : 512;
    const double width = fmin(widest, tallest * aspect);

    Layout layout = {.width = (int)lround(width), .height = (int)lround(width / aspect)};
    layout.rows = (panels + MAX_COLUMNS - 1) / MAX_COLUMNS;
    layout.columns = (panels + layout.rows - 1) / layout.rows;
    layout.panel_width =
        (int)fmax(LEAST_PANEL_WIDTH, AXES_LEFT + layout.width + BAR_GAP + BAR_WIDTH + AXES_LABELS);
    layout.panel_height = AXES_TOP + layout.height + AXES_BOTTOM;
    return layout;
}

static void paint_data(Canvas *canvas, Rect area, const Frame *frame, const FrameItem *array,
                       const Shading *shading) {
    const Points plane = map_plot_plane(frame, array);
    double *values = resample_plane(frame, &plane, array->stagger, area.width, area.height);
    canvas->out_of_memory |= !values;
    const double *value = values;
    for (int y = area.top + area.height - 1; values && y >= area.top; y--)
        for (int x = area.left; x < area.left + area.width; x++)
            *canvas_at(canvas, x, y) = shade(shading, *value++);
    free(values);
}

static void paint_bar(Canvas *canvas, Rect bar, const ColourMap *map) {
    for (int row = 0; row < bar.height; row++)
        canvas_fill(canvas, (Rect){bar.left, bar.top + row, bar.width, 1},
                    colour_map_at(map, 1 - row / (bar.height - 1.0)));
}

static Title title_of(const Frame *frame, const FrameItem *array) {
    Title title = {""};
    title_add(&title, array->name);
    title_add(&title, " at ");
    if (frame->axis_count == 3) {
        const double *coordinates = frame_coordinates(frame, array->stagger, 2);
        title_add_value(&title, frame->axes[2].name, coordinates[frame_slice_index(frame, array)]);
        title_add(&title, ", ");
    }
    title_add_instant(&title, frame);
    return title;
}

static void draw_panel(Canvas *canvas, const Layout *layout, int panel, const Frame *frame,
                       const FrameItem *array, Range range) {
    const int left = panel % layout->columns * layout->panel_width;
    const int top = panel / layout->columns * layout->panel_height;
    const int right = left + layout->panel_width - EDGE;
    const Rect area = {left + AXES_LEFT, top + AXES_TOP, layout->width, layout->height};
    const Rect bar = {area.left + area.width + BAR_GAP, area.top, BAR_WIDTH, area.height};
    const Shading shading = shading_of(canvas->colour_map, range);
    const Title title = title_of(frame, array);
    const FrameAxis *x = &frame->axes[0], *y = &frame->axes[1];

    paint_data(canvas, area, frame, array, &shading);
    axes_draw(canvas, &(Axes){area, extent_of(x), extent_of(y), x->name, y->name});
    paint_bar(canvas, bar, canvas->colour_map);
    axes_draw_bar(canvas, bar, range, right);
    axes_draw_title(canvas, area, &title, right);
}

bool map_plot_draw(Canvas *canvas, const Frame *frame, const ColourMap *map, const Range *ranges,
                   Error *error) {
    const Layout layout = lay_out(frame);
    if (!canvas_init(canvas, (int64_t)layout.columns * layout.panel_width,
                     (int64_t)layout.rows * layout.panel_height, error))
        return false;
    canvas->colour_map = map;
    for (int i = 0, panel = 0; i < frame->item_count; i++)
        if (item_is_array(&frame->items[i]))
            draw_panel(canvas, &layout, panel++, frame, &frame->items[i], ranges[i]);
    return true;
}

// ---- Bare pixels ----

static void paint_points(Canvas *canvas, int left, const Points *plane, const Shading *shading) {
    for (int j = 0; j < plane->count[1]; j++)
        for (int i = 0; i < plane->count[0]; i++)
            *canvas_at(canvas, left + i, canvas->height - 1 - j) = shade(shading, points_at(plane, i, j, 0));
}

bool map_plot_draw_bare(Canvas *canvas, const Frame *frame, const ColourMap *map, const Range *ranges,
                        Error *error) {
    int64_t width = 0, height = 0;
    for (int i = 0; i < frame->item_count; i++)
        if (item_is_array(&frame->items[i])) {
            const Points plane = map_plot_plane(frame, &frame->items[i]);
            width += plane.count[0];
            height = plane.count[1] > height ? plane.count[1] : height;
        }
    if (!canvas_init(canvas, width, height, error))
        return false;
    canvas->colour_map = map;
    for (int i = 0, left = 0; i < frame->item_count; i++)
        if (item_is_array(&frame->items[i])) {
            const Points plane = map_plot_plane(frame, &frame->items[i]);
            const Shading shading = shading_of(map, ranges[i]);
            paint_points(canvas, left, &plane, &shading);
            left += (int)plane.count[0];
        }
    return true;
}
