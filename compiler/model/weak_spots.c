// Warnings for the models that the discretisation serves less well than its order promises.
// docs/geometry.md lists them among its limits.
#include "compiler/model/checker.h"

// ---- Mixed derivatives beside an excluded region ----

typedef struct Flux {
    int axis;              // that it flows along
    const Quantity *field; // with a slope on a region, which it differentiates along another
} Flux;

static bool has_slope_on_hole(const Quantity *quantity) {
    EACH (condition, quantity->conditions)
        if ((*condition)->wall >= FIRST_HOLE && (*condition)->constraints.items[0].order > 0)
            return true;
    return false;
}

static void note_cross_slope(void *context, const Term *term) {
    Flux *flux = context;
    const bool is_across = term->kind == TERM_DERIVATIVE && term->count == 1 && term->axis != flux->axis;
    const Quantity *field = is_across ? named_quantity(term->arguments[0]) : NULL;
    if (field && has_slope_on_hole(field))
        flux->field = field;
}

static void warn_of_skew_flux(void *context, const Term *term) {
    Checker *c = context;
    if (term->kind != TERM_DERIVATIVE || term->count != 1)
        return;
    Flux flux = {.axis = term->axis};
    term_walk(c->arena, &(Table){0}, term->arguments[0], note_cross_slope, &flux);
    if (flux.field)
        warn_at(
            c, term->span,
            "where an excluded region gives a slope or a flux of '%s', a mixed derivative leaves an error "
            "that finer cells do not mend; give a value there, or choose axes that need no mixed derivative",
            flux.field->name);
}

// ---- Waves beside an excluded region ----

typedef struct Derivatives {
    const Grid *grid;
    const Term *lopsided; // one whose stencil loses its symmetry where it narrows
    bool can_damp;
} Derivatives;

static void note_derivative(void *context, const Term *term) {
    Derivatives *found = context;
    found->can_damp |= term->kind == TERM_FLUX;
    if (term->kind != TERM_DERIVATIVE || !term->place.is_anchored)
        return;
    found->can_damp |= term->count > 1 || (term->arguments[0]->traits & HAS_DERIVATIVE);
    if (!plain_second_derivative_of(found->grid, term))
        found->lopsided = term;
}

static void warn_of_narrowed_wave(Checker *c, const Update *update) {
    Derivatives found = {.grid = c->grid};
    term_walk(c->arena, &(Table){0}, update->value, note_derivative, &found);
    if (found.lopsided && (update->target->is_velocity || !found.can_damp))
        warn_at(c, found.lopsided->span,
                "above order 2, undamped waves may grow slowly beside an excluded region, unless they are "
                "written "
                "with dtt and laplacian on even Cartesian axes; use order 2");
}

void warn_of_weak_terms(Checker *c) {
    Table seen = {0};
    EACH (update, c->updates) {
        if (!c->grid->holes.count || update->is_occasional)
            continue;
        term_walk(c->arena, &seen, update->value, warn_of_skew_flux, c);
        if (c->model->order > 2)
            warn_of_narrowed_wave(c, update);
    }
}

// ---- Poles ----

void warn_of_vector_across_pole(Checker *c, Span span) {
    const Grid *grid = c->grid;
    if (grid->angle_axis != COURANT_NONE && grid->axes[0].is_pole[0] && !grid_surrounds(grid, 0) &&
        c->model->order > 2)
        warn_at(
            c, span,
            "above order 2, a vector's Laplacian at a pole may lose order or grow unless the grid holds the "
            "far side; give the angle a whole turn of evenly many equal cells, or use order 2");
}
