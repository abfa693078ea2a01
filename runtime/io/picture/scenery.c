#include "runtime/io/picture/scenery.h"

#include "runtime/io/picture/lettering.h"
#include "runtime/io/picture/stroke.h"

// In dots.
enum {
    TICK_SPACING = 48,
    SHORTEST_AXIS = 16,
    TICK_LENGTH = 5,
    LABEL_GAP = 9,
    CAPTION_GAP = 6,
    LABEL_SIZE = 14
};

// A line across the box along one axis. It starts at the low end.
typedef struct Edge {
    Triple start;
    int axis;
} Edge;

static double far_side(const Stage *stage, int axis) {
    return stage->size.at[axis] * (stage->eye.at[axis] > 0 ? -0.5 : 0.5);
}

static Edge far_edge(const Stage *stage, int axis) {
    Edge edge = {{{far_side(stage, 0), far_side(stage, 1), far_side(stage, 2)}}, axis};
    edge.start.at[axis] = -stage->size.at[axis] / 2;
    return edge;
}

static Edge opposite_edge(Edge edge, int across) {
    edge.start.at[across] *= -1;
    return edge;
}

static Dot dot_along(const Stage *stage, Edge edge, double fraction) {
    edge.start.at[edge.axis] += fraction * stage->size.at[edge.axis];
    return stage_project(stage, edge.start);
}

static Dot span_of(const Stage *stage, int axis) {
    const double length = stage->scale * stage->size.at[axis];
    return (Dot){length * stage->right.at[axis], -length * stage->up.at[axis]};
}

static bool are_crowded(const Tick *first, const Tick *second, Dot span) {
    const double apart = second->fraction - first->fraction;
    const double widths =
        lettering_width(first->label, LABEL_SIZE) + lettering_width(second->label, LABEL_SIZE);
    return apart * fabs(span.y) < LABEL_SIZE && apart * fabs(span.x) < widths / 2 + TICK_LENGTH;
}

// A short axis keeps only the ticks whose labels fit, and one that is seen nearly end on has none.
static Ticks ticks_of(const Stage *stage, int axis) {
    const Dot span = span_of(stage, axis);
    const double length = hypot(span.x, span.y);
    if (length < SHORTEST_AXIS)
        return (Ticks){0};
    Ticks ticks = ticks_along(stage->bounds.along[axis], (int)(length / TICK_SPACING));
    int kept = 1;
    for (int i = 1; i < ticks.count; i++)
        if (!are_crowded(&ticks.marks[kept - 1], &ticks.marks[i], span))
            ticks.marks[kept++] = ticks.marks[i];
    ticks.count = kept;
    return ticks;
}

static void draw_edge(Canvas *canvas, const Stage *stage, Edge edge, Colour colour) {
    stroke_line(canvas, dot_along(stage, edge, 0), dot_along(stage, edge, 1), colour);
}

// ---- Walls ----

static void paint_walls(Canvas *canvas, const Stage *stage, Rect area, Colour colour) {
    const Colour walls[] = {colour_mix(colour, colour_grey(0), 0.04), colour,
                            colour_mix(colour, colour_grey(0x80), 0.1)};
    const Rect pixels = canvas_pixels_of(canvas, area);
    for (int y = pixels.top; y < pixels.top + pixels.height; y++)
        for (int x = pixels.left; x < pixels.left + pixels.width; x++) {
            const Ray ray = stage_ray(stage, (Dot){(x + 0.5) / canvas->zoom, (y + 0.5) / canvas->zoom});
            if (ray.enters < ray.leaves)
                *canvas_at(canvas, x, y) = walls[ray.last_axis];
        }
}

// Where one axis's ticks cross the two walls that it runs along.
static void draw_grid(Canvas *canvas, const Stage *stage, int axis, Colour colour) {
    const Ticks ticks = ticks_of(stage, axis);
    for (int other = 1; other < COURANT_MAX_AXES; other++)
        for (int i = 0; i < ticks.count; i++) {
            Edge line = far_edge(stage, (axis + other) % COURANT_MAX_AXES);
            line.start.at[axis] = (ticks.marks[i].fraction - 0.5) * stage->size.at[axis];
            draw_edge(canvas, stage, line, colour);
        }
}

void scenery_draw_walls(Canvas *canvas, const Stage *stage, Rect area, Colour colour) {
    const Colour grey = colour_grey(0x88), seam = colour_mix(colour, grey, 0.45);
    paint_walls(canvas, stage, area, colour);
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        draw_grid(canvas, stage, axis, colour_mix(colour, grey, 0.24));
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const Edge edge = far_edge(stage, axis);
        draw_edge(canvas, stage, edge, seam);
        for (int other = 1; other < COURANT_MAX_AXES; other++)
            draw_edge(canvas, stage, opposite_edge(edge, (axis + other) % COURANT_MAX_AXES), seam);
    }
}

// ---- Axes ----

// The level axes take the edges that are seen lowest, and the upright one the leftmost.
static Edge labelled_edge(const Stage *stage, int axis) {
    const Edge edge = far_edge(stage, axis);
    if (axis < 2)
        return opposite_edge(edge, edge.start.at[2] < 0 ? 1 - axis : 2);
    const Edge first = opposite_edge(edge, 0), second = opposite_edge(edge, 1);
    return triple_dot(first.start, stage->right) < triple_dot(second.start, stage->right) ? first : second;
}

// At right angles to an edge as it is seen, away from the box.
static Dot outward_from(const Stage *stage, Edge edge) {
    const Dot span = span_of(stage, edge.axis), start = dot_along(stage, edge, 0);
    const double side = span.y * (start.x - stage->middle.x) - span.x * (start.y - stage->middle.y);
    const double length = copysign(hypot(span.x, span.y), side);
    return (Dot){span.y / length, -span.x / length};
}

static Dot moved(Dot dot, Dot direction, double distance) {
    return (Dot){dot.x + distance * direction.x, dot.y + distance * direction.y};
}

// Text that begins at `distance` along `outward`. Gives the distance at which it ends.
static double draw_beyond(Canvas *canvas, const char *text, int size, Dot dot, Dot outward, double distance) {
    const double length = lettering_width(text, size), height = capital_height * size;
    const double depth = fabs(outward.x) * length + fabs(outward.y) * height;
    const Dot middle = moved(dot, outward, distance + depth / 2);
    lettering_draw(canvas, text,
                   (Lettering){.x = (int)lround(middle.x),
                               .y = (int)lround(middle.y + height / 2),
                               .size = size,
                               .anchor = 0.5});
    return distance + depth;
}

// A long one runs along its edge, from left to right or else upward.
static void draw_caption(Canvas *canvas, const char *text, Dot dot, Dot outward, double distance) {
    if (lettering_width(text, AXES_CAPTION_SIZE) <= 2 * AXES_CAPTION_SIZE) {
        draw_beyond(canvas, text, AXES_CAPTION_SIZE, dot, outward, distance);
        return;
    }
    const bool is_upright = fabs(outward.y) < 1e-3;
    const double sense = copysign(1, is_upright ? outward.x : outward.y);
    const Dot middle = moved(dot, outward, distance + AXES_CAPTION_SIZE / 2.0);
    lettering_draw_along(canvas, text, AXES_CAPTION_SIZE, middle,
                         (Dot){sense * outward.y, -sense * outward.x});
}

// The level axes meet at the lowest corner, where their labels must make room for each other.
static double label_fraction(const Stage *stage, int axis, const Tick *tick) {
    if (axis == 2 || ticks_of(stage, 1 - axis).count == 0)
        return tick->fraction;
    const Dot span = span_of(stage, axis);
    const double room = 0.4 * lettering_width(tick->label, LABEL_SIZE) / hypot(span.x, span.y);
    return span.y > 0 ? fmin(tick->fraction, 1 - room) : fmax(tick->fraction, room);
}

static void draw_axis(Canvas *canvas, const Stage *stage, int axis) {
    const Ticks ticks = ticks_of(stage, axis);
    if (ticks.count == 0)
        return;
    const Edge edge = labelled_edge(stage, axis);
    const Dot outward = outward_from(stage, edge);
    double reach = 0;
    draw_edge(canvas, stage, edge, colour_grey(AXES_INK));
    for (const Tick *tick = ticks.marks; tick < ticks.marks + ticks.count; tick++) {
        const Dot dot = dot_along(stage, edge, tick->fraction);
        stroke_line(canvas, dot, moved(dot, outward, TICK_LENGTH), colour_grey(AXES_INK));
        const Dot foot = dot_along(stage, edge, label_fraction(stage, axis, tick));
        reach = fmax(reach, draw_beyond(canvas, tick->label, LABEL_SIZE, foot, outward, LABEL_GAP));
    }
    const Title caption = axes_caption(stage->bounds.names[axis], &ticks);
    draw_caption(canvas, caption.text, dot_along(stage, edge, 0.5), outward, reach + CAPTION_GAP);
}

void scenery_draw_axes(Canvas *canvas, const Stage *stage) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        draw_axis(canvas, stage, axis);
}
