#include "compiler/commands/explain/drawing.h"

#include <limits.h>
#include <string.h>

#include "compiler/commands/explain/page.h"

// Beside the largest weight. Single precision rounds by less.
static const double slight = 2e-6;

// The weights on one unknown, or on one plane of it.
typedef LIST(Weight) Weights;

typedef struct Drawing {
    Arena *arena;
    const Grid *grid;
    double unit;
    int width; // of a column
} Drawing;

static double largest_of(Weights weights) {
    double largest = 0;
    EACH (weight, weights)
        largest = fmax(largest, fabs(weight->value));
    return largest;
}

static Weights weights_on(Arena *arena, const Row *row, int column) {
    Weights all = {0}, kept = {0};
    EACH (weight, row->weights)
        if (weight->column == column)
            PUSH(arena, all, *weight);
    EACH (weight, all)
        if (!(fabs(weight->value) < 1e-12 * largest_of(all)))
            PUSH(arena, kept, *weight);
    return kept;
}

// What makes them all small whole numbers, as a textbook has them; or 1 if nothing does.
static double common_unit(Weights weights) {
    enum { MOST_PARTS = 12, LARGEST_WHOLE = 50000 };
    double least = INFINITY;
    EACH (weight, weights)
        least = fmin(least, fabs(weight->value));
    for (int parts = 1; parts <= MOST_PARTS; parts++) {
        const double unit = least / parts;
        bool fits = largest_of(weights) < LARGEST_WHOLE * unit;
        EACH (weight, weights)
            fits &= fabs(remainder(weight->value, unit)) <= fmin(1e-3 * unit, slight * fabs(weight->value));
        if (fits)
            return unit;
    }
    return 1;
}

static const char *offset_text(Arena *arena, int halves) {
    if (halves % 2)
        return arena_format(arena, "%+d/2", halves);
    return halves ? arena_format(arena, "%+d", halves / 2) : "0";
}

static const char *weight_text(const Drawing *drawing, const Weight *weight) {
    return arena_format(drawing->arena, drawing->unit == 1 ? "%.5g" : "%.0f", weight->value / drawing->unit);
}

typedef struct Bounds {
    int low, high;
} Bounds;

static Bounds bounds_of(Weights weights, int axis) {
    Bounds bounds = {INT_MAX, INT_MIN};
    EACH (weight, weights) {
        bounds.low = weight->halves[axis] < bounds.low ? weight->halves[axis] : bounds.low;
        bounds.high = weight->halves[axis] > bounds.high ? weight->halves[axis] : bounds.high;
    }
    return bounds;
}

static Weights weights_at(Arena *arena, Weights weights, int axis, int halves) {
    Weights found = {0};
    EACH (weight, weights)
        if (weight->halves[axis] == halves)
            PUSH(arena, found, *weight);
    return found;
}

// Empty for an axis that the grid lacks.
static const char *place_text(const Drawing *drawing, int axis, int halves) {
    if (axis >= drawing->grid->axis_count)
        return "";
    return arena_format(drawing->arena, "%s %s", drawing->grid->axes[axis].name,
                        offset_text(drawing->arena, halves));
}

// Rows go down from the highest y, and planes from the highest z.
static void draw_rows(const Drawing *drawing, Weights weights) {
    Arena *arena = drawing->arena;
    const Bounds x = bounds_of(weights, 0), z = bounds_of(weights, 2);
    const char *heading = "";
    for (int i = x.low; i <= x.high; i += 2)
        heading = arena_format(arena, "%s%*s", heading, drawing->width, place_text(drawing, 0, i));
    page_verbatim(heading);
    for (int k = z.high; k >= z.low; k -= 2) {
        const Weights plane = weights_at(arena, weights, 2, k);
        const Bounds y = bounds_of(plane, 1);
        for (int j = y.high; j >= y.low; j -= 2) {
            const char *line = "";
            for (int i = x.low; i <= x.high; i += 2) {
                const Weights here = weights_at(arena, weights_at(arena, plane, 1, j), 0, i);
                line = arena_format(arena, "%s%*s", line, drawing->width,
                                    here.count ? weight_text(drawing, here.items) : ".");
            }
            const int axes = drawing->grid->axis_count;
            page_verbatim(arena_format(arena, "%s%s%s%s%s", line, axes > 1 ? "    " : "",
                                       place_text(drawing, 1, j), axes > 2 ? ", " : "",
                                       place_text(drawing, 2, k)));
        }
    }
}

static bool is_here_alone(Weights weights) {
    const int *halves = weights.items[0].halves;
    return weights.count == 1 && !halves[0] && !halves[1] && !halves[2];
}

static void draw_weights(Arena *arena, const Grid *grid, Weights weights, const char *name) {
    if (is_here_alone(weights)) {
        page_entry(arena, "", "on %s, at the point itself: %.5g", name, weights.items[0].value);
        return;
    }
    Drawing drawing = {arena, grid, common_unit(weights), 0};
    EACH (weight, weights) {
        const size_t value = strlen(weight_text(&drawing, weight));
        const size_t place = strlen(place_text(&drawing, 0, weight->halves[0]));
        drawing.width = (int)fmax(drawing.width, 2 + (double)(value > place ? value : place));
    }
    page_entry(arena, "", "on %s%s:", name,
               drawing.unit == 1 ? "" : arena_format(arena, ", times %.6g", drawing.unit));
    draw_rows(&drawing, weights);
}

static bool are_alike(const Row *a, const Row *b) {
    bool is_alike = a->weights.count == b->weights.count;
    for (int i = 0; is_alike && i < a->weights.count; i++) {
        const Weight *first = &a->weights.items[i], *second = &b->weights.items[i];
        is_alike = first->column == second->column &&
                   !memcmp(first->halves, second->halves, sizeof first->halves) &&
                   fabs(first->value - second->value) <= 1e-9 * fabs(first->value);
    }
    return is_alike;
}

static const char *position_text(Arena *arena, const Grid *grid, const Row *row) {
    const char *text = "at";
    for (int axis = 0; axis < grid->axis_count; axis++)
        text = arena_format(arena, "%s%s %s = %.4g", text, axis ? "," : "", grid->axes[axis].name,
                            row->position[axis]);
    return text;
}

void draw_stencil(Arena *arena, const Grid *grid, Samples samples, int equation, const char *title,
                  const char *const *names) {
    const Row *fullest = &samples.items[0].rows[equation];
    bool is_uniform = samples.count > 1;
    int last_column = 0;
    EACH (sample, samples) {
        const Row *row = &sample->rows[equation];
        is_uniform &= are_alike(row, fullest);
        fullest = row->weights.count > fullest->weights.count ? row : fullest;
    }
    page_entry(arena, "stencil", "of %s, %s%s", title,
               is_uniform ? "alike at all points sampled" : position_text(arena, grid, fullest),
               fullest->weights.count ? "" : ": no weights");
    EACH (weight, fullest->weights)
        last_column = weight->column > last_column ? weight->column : last_column;
    for (int column = 0; column <= last_column; column++) {
        const Weights weights = weights_on(arena, fullest, column);
        if (weights.count)
            draw_weights(arena, grid, weights, names[column]);
    }
}
