// The grid: its axes, its geometry and the regions cut out of it.
#include <math.h>
#include <string.h>

#include "compiler/model/checker.h"

enum { MOST_CELLS = 2000000000, MAP_SAMPLES = 1024 };

static const char *const geometry_names[] = {"cartesian", "polar", "cylindrical", "spherical", NULL};

// An end within this of 0 or π is meant to be a pole.
static const double POLE_TOLERANCE = 1e-12;

bool need_grid(Checker *c, Span span, const char *what) {
    if (c->grid_failed)
        return false;
    if (c->mesh_statement)
        error_at(c, span, "%s needs a grid, and this model has a mesh", what);
    else if (!c->grid_statement)
        error_at(c, span, "%s needs a grid; declare one, as in grid x in 0..1 cells 100", what);
    else if (c->grid_progress != FINISHED)
        error_at(c, span, "the grid and the options cannot depend on the grid");
    return c->grid_progress == FINISHED;
}

// ---- Axes ----

static const Term *apply_map(Checker *c, const AxisSyntax *syntax, const Term *argument) {
    Binding *outer = c->at.locals;
    bind_local(c, syntax->name, scalar(c, argument));
    const Term *mapped = need_scalar(c, check_expr(c, syntax->map), syntax->map->span, "a map");
    c->at.locals = outer;
    return mapped;
}

static bool map_rises(Checker *c, const Axis *axis, Span span) {
    const int count = (int)fmin(MAP_SAMPLES, 2 * axis->cells->value);
    double last = axis_coordinate(axis, 0);
    for (int i = 1; i <= count; i++) {
        const double next = axis_coordinate(axis, axis->cells->value * i / count);
        if (!(next > last) || !isfinite(next - last)) {
            error_at(c, span, "a map must be finite and rise all along its axis, but this goes from %g to %g",
                     last, next);
            return false;
        }
        last = next;
    }
    return true;
}

// Orders above 2 difference the map too, and divide by its slope.
static bool map_keeps_order(Checker *c, const Axis *axis, Span span) {
    const double cells = axis->cells->value;
    const double step = 1e-6 * cells;
    const double least = 1e-4 * (axis->max->value - axis->min->value) * step / cells;
    const double low_rise = axis_coordinate(axis, step) - axis_coordinate(axis, -step);
    const double high_rise = axis_coordinate(axis, cells + step) - axis_coordinate(axis, cells - step);
    if (c->model->order == 2 || axis->periodic || (low_rise > least && high_rise > least))
        return true;
    error_at(c, span,
             "at order %d a map must be smooth, with a slope above 0, through both ends; add a multiple of "
             "%s to it, or use order 2",
             c->model->order, axis->name);
    return false;
}

static bool check_map(Checker *c, const AxisSyntax *syntax, Axis *axis) {
    axis->map =
        apply_map(c, syntax, term_make(c->terms, (Term){.kind = TERM_SLOT, .slot = COURANT_SLOT_ARGUMENT}));
    if (!axis->map)
        return false;
    if (!term_is_formula(axis->map)) {
        error_at(c, syntax->map->span, "a map may use only its axis, numbers and params");
        return false;
    }
    axis->min = apply_map(c, syntax, axis->low);
    axis->max = apply_map(c, syntax, axis->high);
    return map_rises(c, axis, syntax->map->span) && map_keeps_order(c, axis, syntax->map->span);
}

static bool check_axis(Checker *c, const AxisSyntax *syntax, int index) {
    Axis *axis = &c->grid->axes[index];
    axis->min = axis->low = need_constant(c, check_expr(c, syntax->low), syntax->low->span, "an axis's end");
    axis->max = axis->high =
        need_constant(c, check_expr(c, syntax->high), syntax->high->span, "an axis's end");
    const Value cells = check_expr(c, syntax->cells);
    if (!need_count(c, cells, syntax->cells->span, "the number of cells", 1, MOST_CELLS) || !axis->low ||
        !axis->high)
        return false;
    if (!(axis->low->value < axis->high->value) || !isfinite(axis->high->value - axis->low->value)) {
        error_at(c, span_join(syntax->low->span, syntax->high->span),
                 "an axis must be finite and run upward, but this runs from %g to %g", axis->low->value,
                 axis->high->value);
        return false;
    }
    axis->cells = rounded_count(c, cells.terms[0], syntax->cells->span);
    return !syntax->map || check_map(c, syntax, axis);
}

static void complete_axis(Checker *c, int index) {
    Axis *axis = &c->grid->axes[index];
    if (c->overrides->cells)
        axis->cells = term_number(c->terms, c->overrides->cells[index]);
    axis->coordinate = term_make(c->terms, (Term){.kind = TERM_COORDINATE, .axis = index});
    axis->spacing = term_over(c->terms, term_minus(c->terms, axis->max, axis->min), axis->cells);
    axis->scale = axis->density = term_number(c->terms, 1);
}

static bool name_axes(Checker *c, const Stmt *stmt) {
    EACH (syntax, stmt->axes) {
        const Name name = syntax->name;
        if (c->grid->axis_count == COURANT_MAX_AXES)
            error_at(c, name.span, "a grid has at most %d axes", COURANT_MAX_AXES);
        else if (axis_named(c, name.text) >= 0)
            error_at(c, name.span, "there is already an axis '%s'", name.text);
        else if (find_word(name.text, (const char *[]){"t", "tt", "n", "dt", NULL}) >= 0)
            error_at(c, name.span, "an axis cannot be called '%s', since d%s has another meaning", name.text,
                     name.text);
        else
            c->grid->axes[c->grid->axis_count++] =
                (Axis){.name = name.text, .span = name.span, .periodic = syntax->periodic};
    }
    return c->grid->axis_count == stmt->axes.count;
}

// ---- Geometry ----

static const Term *straight_coordinate(Checker *c, int axis) {
    return term_make(c->terms, (Term){.kind = TERM_COORDINATE, .axis = axis, .is_straight = true});
}

// The radius has the density r^power, and `power` directions whose scale is in proportion to it.
static bool shape_radius(Checker *c, int power) {
    Axis *axis = &c->grid->axes[0];
    if (axis->periodic || axis->min->value < 0) {
        error_at(c, axis->span,
                 "the first axis of this grid is its radius, which cannot be negative or periodic");
        return false;
    }
    Terms *terms = c->terms;
    const Term *r = straight_coordinate(c, 0);
    axis->density = term_binary(terms, OP_POWER, r, term_number(terms, power));
    axis->cumulative = term_over(terms, term_times(terms, axis->density, r), term_number(terms, power + 1));
    assume_sign(c->model, axis->min, axis->span, "the least radius");
    axis->is_pole[0] = axis->min->value == 0;
    return true;
}

static void shape_angle(Checker *c, int direction, const Term *scale) {
    Grid *grid = c->grid;
    grid->spread[direction][0] = term_over(c->terms, term_number(c->terms, 1), straight_coordinate(c, 0));
    if (direction >= grid->axis_count)
        return;
    grid->axes[direction].scale = scale;
    grid->angle_axis = direction;
}

// Polar is (r) or (r, angle); cylindrical is (r), (r, z) or (r, angle, z).
static bool shape_cylinder(Checker *c, const Stmt *stmt) {
    Grid *grid = c->grid;
    if (grid->geometry == COURANT_POLAR && grid->axis_count > 2) {
        error_at(c, stmt->name.span,
                 "a polar grid has a radius and an angle; with a third axis it is cylindrical");
        return false;
    }
    const int angle = grid->geometry == COURANT_CYLINDRICAL && grid->axis_count == 2 ? 2 : 1;
    shape_angle(c, angle, straight_coordinate(c, 0));
    grid->hidden_size = angle < grid->axis_count ? 1 : 2 * M_PI;
    return shape_radius(c, 1);
}

static bool shape_colatitude(Checker *c) {
    Axis *axis = &c->grid->axes[1];
    if (axis->periodic || axis->min->value < 0 || axis->max->value > M_PI + POLE_TOLERANCE) {
        error_at(c, axis->span,
                 "the second axis of a spherical grid is the angle from the pole: it lies within 0..pi, and "
                 "is not periodic");
        return false;
    }
    Terms *terms = c->terms;
    const Term *cosine = term_unary(terms, OP_COS, straight_coordinate(c, 1));
    axis->density = term_unary(terms, OP_SIN, straight_coordinate(c, 1));
    axis->cumulative = term_unary(terms, OP_NEGATE, cosine);
    axis->is_pole[0] = axis->min->value == 0;
    assume_sign(c->model, axis->min, axis->span, "the least angle");
    for (int side = -1; side <= 1; side += 2)
        assume_truth(
            c->model,
            term_binary(terms, OP_LESS, axis->max, term_number(terms, M_PI + (side * POLE_TOLERANCE))),
            axis->span, "whether this axis ends at a pole");
    axis->is_pole[1] = axis->max->value >= M_PI - POLE_TOLERANCE;
    const Term *arm = term_times(terms, straight_coordinate(c, 0), axis->density);
    c->grid->angle_axis = COURANT_NONE;
    shape_angle(c, 2, arm);
    c->grid->spread[2][1] = term_over(terms, cosine, arm);
    return true;
}

// Spherical is (r), (r, colatitude) or (r, colatitude, longitude).
static bool shape_sphere(Checker *c) {
    Grid *grid = c->grid;
    const double hidden_sizes[] = {4 * M_PI, 2 * M_PI, 1};
    grid->hidden_size = hidden_sizes[grid->axis_count - 1];
    shape_angle(c, 1, straight_coordinate(c, 0));
    if (grid->axis_count == 1)
        shape_angle(c, 2, NULL);
    return shape_radius(c, 2) && (grid->axis_count == 1 || shape_colatitude(c));
}

static bool check_geometry(Checker *c, const Stmt *stmt) {
    const int geometry = stmt->name.text ? find_word(stmt->name.text, geometry_names) : COURANT_CARTESIAN;
    if (geometry < 0) {
        error_at(c, stmt->name.span, "unknown geometry '%s'%s", stmt->name.text,
                 suggest_word(c, stmt->name.text, geometry_names));
        return false;
    }
    c->grid->geometry = (CourantGeometry)geometry;
    if (geometry == COURANT_CARTESIAN)
        return true;
    return geometry == COURANT_SPHERICAL ? shape_sphere(c) : shape_cylinder(c, stmt);
}

void check_grid(Checker *c) {
    const Stmt *stmt = c->grid_statement;
    c->grid->span = c->terms->span = stmt->span;
    bool is_fine = stmt->value ? shape_grid_like(c, stmt->value) : name_axes(c, stmt);
    for (int axis = 0; axis < c->grid->axis_count; axis++) {
        if (stmt->value || check_axis(c, &stmt->axes.items[axis], axis))
            complete_axis(c, axis);
        else
            is_fine = false;
    }
    c->grid_failed = !is_fine || !check_geometry(c, stmt);
    c->grid_progress = FINISHED;
}

void check_hole(Checker *c, const Stmt *stmt) {
    const Term *covers = NULL;
    if (need_grid(c, stmt->span, "'exclude'"))
        covers = need_scalar(c, check_expr(c, stmt->filter), stmt->filter->span, "a condition");
    if (covers && (!term_is_formula(covers) || !covers->place.is_placed))
        error_at(c, stmt->filter->span,
                 "an excluded region is fixed: its condition is a formula in the coordinates, with numbers "
                 "and params; for a shape from a file, mask the equations with 'if' or 'where'");
    else if (covers && strcmp(stmt->name.text, "boundary") == 0)
        error_at(c, stmt->name.span, "'boundary' means every wall; give this region another name");
    else if (covers)
        PUSH(c->arena, c->grid->holes, (Hole){stmt->name.text, stmt->span, covers});
    if (covers && c->model->order > 2)
        warn_at(c, stmt->span,
                "stencils that would reach this region have order 2, so the error that it causes falls with "
                "order 2, not %d",
                c->model->order);
}
