// Arrays side by side, with a dot for each point and nothing else.
#include "runtime/io/picture/layer.h"
#include "runtime/io/picture/plots.h"

// Channels that lie on different faces show only the points that all have.
static int64_t count_along(const Section *section, const FrameItem *item, int axis) {
    int64_t count = INT64_MAX;
    for (int i = 0; i < layer_span(section->whole, item); i++) {
        const int64_t own = frame_point_count(section->whole, item[i].stagger, section->axes[axis]);
        count = own < count ? own : count;
    }
    return count;
}

static void paint_points(Canvas *canvas, Rect area, const Layer *layer) {
    for (int j = 0; j < area.height; j++)
        for (int i = 0; i < area.width; i++) {
            double values[RGB_CHANNELS] = {0};
            for (int channel = 0; channel < layer->shading.channels; channel++)
                values[channel] = points_at(&layer->planes[channel].points, i, j, 0);
            canvas_fill(canvas, (Rect){area.left + i, area.top + area.height - 1 - j, 1, 1},
                        shading_colour(&layer->shading, values));
        }
}

bool image_plot_draw(Canvas *canvas, const Frame *frame, Scales *scales, Error *error) {
    const Section section = section_of(frame);
    int64_t width = 0, height = 0;
    for (const FrameItem *item = layer_next(frame, frame->items); item; item = layer_after(frame, item)) {
        width += count_along(&section, item, 0);
        height = count_along(&section, item, 1) > height ? count_along(&section, item, 1) : height;
    }
    if (!canvas_init(canvas, width, height, frame->style.zoom, error))
        return false;
    Rect area = {0};
    for (const FrameItem *item = layer_next(frame, frame->items); item; item = layer_after(frame, item)) {
        const int rows = (int)count_along(&section, item, 1);
        area = (Rect){area.left + area.width, (int)height - rows, (int)count_along(&section, item, 0), rows};
        Layer layer;
        if (!layer_build(&layer, &section, item, scales))
            return canvas_fail_for_memory(error);
        paint_points(canvas, area, &layer);
        layer_free(&layer);
    }
    return true;
}
