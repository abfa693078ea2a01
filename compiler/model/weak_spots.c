// Warnings for the models that the discretisation serves less well than its order promises.
// docs/numerics.md lists them among its limits.
#include "compiler/model/checker.h"

static bool is_radius(const Term *term) {
    term = term_unwrap(term);
    if (term->kind == TERM_OPERATION && (term->op == OP_POWER || term->op == OP_MULTIPLY))
        return is_radius(term->arguments[0]) || (term->op == OP_MULTIPLY && is_radius(term->arguments[1]));
    return term->kind == TERM_COORDINATE && term->axis == 0 && !term->is_straight;
}

// A number on cells, perhaps with a factor, and under no derivative.
static const Quantity *plain_number_in(const Term *term) {
    term = term_unwrap(term);
    if (term->kind == TERM_OPERATION && (term->op == OP_MULTIPLY || term->op == OP_NEGATE)) {
        const Quantity *first = plain_number_in(term->arguments[0]);
        return first ? first : plain_number_in(term->arguments[term->arity - 1]);
    }
    const bool is_unknown = term->kind == TERM_QUANTITY && term->quantity->rate && term->place.is_placed;
    return is_unknown && !term->place.reads_staggered ? term->quantity : NULL;
}

// Only what vanishes on the axis can be divided by the radius, and that is most often odd.
static void warn_of_swirl(Checker *c, const Term *term) {
    const Grid *grid = c->grid;
    const bool is_mirrored = c->model->order > 2 && grid->axes[0].is_pole[0] &&
                             grid->angle_axis == COURANT_NONE && grid->geometry != GEOMETRY_SPHERICAL;
    if (!is_mirrored || term->op != OP_DIVIDE || !is_radius(term->arguments[1]))
        return;
    const Quantity *quantity = plain_number_in(term->arguments[0]);
    if (quantity)
        warn_at(c, term->span,
                "above order 2, '%s' is taken to be even about the axis; if it is odd, as a swirl is, it "
                "loses its order there: solve for %s/%s instead, or use order 2",
                quantity->name, quantity->name, grid->axes[0].name);
}

static void warn_of_mixed_derivative(Checker *c, const Term *term) {
    const Term *inner = term_unwrap(term->arguments[0]);
    if (c->grid->holes.count && inner->kind == TERM_DERIVATIVE && inner->axis != term->axis &&
        inner->place.is_anchored)
        warn_at(c, term->span,
                "beside an excluded region, a mixed derivative leaves the solution with order 1, not 2");
}

static void warn_of_upwinding_across_pole(Checker *c, const Term *term) {
    const Grid *grid = c->grid;
    if (c->model->order > 2 && grid->angle_axis != COURANT_NONE && grid->axes[0].is_pole[0])
        warn_at(c, term->span,
                "across the pole, an upwind scheme loses up to one order in the innermost cells; use scheme "
                "= centered, or start the grid off the pole");
}

static void inspect(void *context, const Term *term) {
    if (term->kind == TERM_OPERATION)
        warn_of_swirl(context, term);
    else if (term->kind == TERM_DERIVATIVE)
        warn_of_mixed_derivative(context, term);
    else if (term->kind == TERM_FLUX)
        warn_of_upwinding_across_pole(context, term);
}

void warn_of_weak_terms(Checker *c) {
    Table seen = {0};
    EACH (update, c->updates)
        term_walk(c->arena, &seen, update->value, inspect, c);
}

void warn_of_vector_across_pole(Checker *c, Span span) {
    const Grid *grid = c->grid;
    if (grid->angle_axis != COURANT_NONE && grid->axes[0].is_pole[0] && c->model->order != 4)
        warn_at(c, span,
                "across the pole, a vector's Laplacian %s; use order 4, or start the grid off the pole",
                c->model->order == 2 ? "has only order 1 in the innermost cells"
                                     : "has a growing mode at this order");
}
