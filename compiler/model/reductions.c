// sum, product, min, max, mean and integral: of a comprehension, of several values, or over the grid.
#include <math.h>

#include "compiler/model/builtins.h"
#include "compiler/model/corners.h"

static const struct {
    Operation op;
    double identity;
    CourantReduce reduce;
} reducers[] = {
    [REDUCER_SUM] = {OP_ADD, 0, COURANT_REDUCE_SUM},
    [REDUCER_PRODUCT] = {OP_MULTIPLY, 1, COURANT_REDUCE_SUM},
    [REDUCER_MIN] = {OP_MIN, INFINITY, COURANT_REDUCE_MIN},
    [REDUCER_MAX] = {OP_MAX, -INFINITY, COURANT_REDUCE_MAX},
    [REDUCER_MEAN] = {OP_ADD, 0, COURANT_REDUCE_SUM},
    [REDUCER_INTEGRAL] = {OP_ADD, 0, COURANT_REDUCE_SUM},
};

// Pairwise, which keeps both the rounding error and the tree shallow.
static const Term *combine(Checker *c, Reducer reducer, const Term *const *terms, int count) {
    if (count <= 1)
        return count ? terms[0] : term_number(c->terms, reducers[reducer].identity);
    const int half = (count + 1) / 2;
    const Term *first = combine(c, reducer, terms, half);
    return term_binary(c->terms, reducers[reducer].op, first,
                       combine(c, reducer, terms + half, count - half));
}

// ---- Of a comprehension ----

// The axis that a component lies along, or that its row does.
static int direction_of(const Checker *c, const Elements *elements, int index) {
    const Shape shape = elements->values.count ? elements->values.items[0].shape : (Shape){0};
    return shape.rank && shape.rows == c->grid->axis_count ? index / shape.columns : COURANT_NONE;
}

static const Term *reduce_component(Checker *c, Reducer reducer, const Elements *elements, int index,
                                    Span span) {
    TermList terms = {0};
    TermList weights = {0};
    for (int k = 0; k < elements->values.count; k++) {
        const Term *condition = elements->conditions.items[k];
        const Term *term = elements->values.items[k].terms[index];
        const Term *one = term_number(c->terms, 1);
        PUSH(c->arena, terms,
             condition ? term_select(c->terms, condition, term, combine(c, reducer, NULL, 0)) : term);
        PUSH(c->arena, weights,
             condition ? term_select(c->terms, condition, one, term_number(c->terms, 0)) : one);
    }
    const Term *total = combine(c, reducer, terms.items, terms.count);
    const Term *count = reducer == REDUCER_MEAN ? combine(c, reducer, weights.items, weights.count) : NULL;
    for (int level = elements->set_count - 1; total && level >= 0; level--) {
        Member over = elements->over[level];
        total = choose_points(c, &over, total, direction_of(c, elements, index), span)
                    ? reduce_over_set(c, over, reducers[reducer].reduce, total, span)
                    : NULL;
        count = total && count ? reduce_over_set(c, over, COURANT_REDUCE_SUM, count, span) : NULL;
    }
    return count ? term_binary(c->terms, OP_DIVIDE, total, count) : total;
}

static Value reduce_comprehension(Checker *c, Reducer reducer, const Expr *expr) {
    const Elements elements = check_comprehension(c, expr, reducer != REDUCER_PRODUCT);
    if (elements.has_failed)
        return FAILED;
    if (!elements.values.count && reducer > REDUCER_PRODUCT)
        return error_at(c, expr->span, "this has no elements");
    const Value first =
        elements.values.count ? elements.values.items[0] : scalar(c, term_number(c->terms, 0));
    EACH (value, elements.values)
        if (!same_shape(first, *value))
            return error_at(c, expr->span, "the elements must have one shape, but here are %s and %s",
                            describe(c, first), describe(c, *value));
    if (reducer == REDUCER_PRODUCT && first.shape.rank)
        return error_at(c, expr->span, "'product' takes numbers, not %s", describe(c, first));
    const Value result = new_value(c, first.shape);
    for (int i = 0; i < size_of(result); i++) {
        result.terms[i] = reduce_component(c, reducer, &elements, i, expr->span);
        if (!result.terms[i])
            return FAILED;
    }
    return result;
}

static Value extreme_of_arguments(Checker *c, Reducer reducer, const Expr *call) {
    Value result = FAILED;
    EACH (argument, call->arguments) {
        if (argument->name.text)
            return error_at(c, argument->name.span, "'%s' of several values takes no named argument",
                            call->name.text);
        const Value value =
            need_numbers(c, check_expr(c, argument->value), argument->value->span, "this argument");
        result = argument == call->arguments.items
                     ? value
                     : apply_function(c, reducers[reducer].op, result, value, call->span);
    }
    return result;
}

// ---- Over the grid or its walls ----

static const Term *reduce_points(Checker *c, Reducer reducer, const Term *term, CourantStagger stagger,
                                 int wall) {
    const bool is_integral = reducer >= REDUCER_MEAN;
    // An excluded region's boundary is measured as it is traced.
    const int set = courant_set_of(stagger);
    // So the integral of a sum is the sum of the integrals, whichever of its terms are on the vertices.
    if (is_integral && (set == COURANT_TRIANGLES || set == COURANT_TETS))
        term = mean_of_corners(c, term, set, false);
    if (is_integral && set)
        term = term_times(c->terms, measure_at(c->model, stagger), term);
    else if (is_integral && wall < FIRST_HOLE)
        term = term_times(c->terms,
                          grid_measure(c->terms, c->grid, wall == NO_WALL ? COURANT_NONE : wall / 2), term);
    return term_make(c->terms, (Term){.kind = TERM_REDUCE,
                                      .reduce = reducers[reducer].reduce,
                                      .is_quadrature = is_integral,
                                      .counts_elements = reducer == REDUCER_SUM,
                                      .stagger = stagger,
                                      .wall = wall,
                                      .arity = 1,
                                      .arguments = {term}});
}

static const Term *size_of_domain(Checker *c, CourantStagger stagger, int wall) {
    const Grid *grid = c->grid;
    const Term *size = term_number(c->terms, 1);
    bool is_plain = wall == NO_WALL && grid->geometry == COURANT_CARTESIAN && !grid->holes.count &&
                    !courant_set_of(stagger);
    for (int axis = 0; axis < grid->axis_count; axis++)
        is_plain &= !grid->axes[axis].map;
    if (!is_plain)
        return reduce_points(c, REDUCER_INTEGRAL, size, stagger, wall);
    for (int axis = 0; axis < grid->axis_count; axis++)
        size = term_times(c->terms, size, term_minus(c->terms, grid->axes[axis].max, grid->axes[axis].min));
    return size;
}

// A component that is the same everywhere is on the set of the others, or on the mesh's vertices.
static CourantStagger points_of(const Checker *c, Value whole, const Term *component) {
    const CourantStagger all = place_of(whole).stagger;
    if (courant_set_of(all))
        return component->place.is_anchored ? component->place.stagger : all;
    return c->mesh_statement ? courant_on_set(COURANT_VERTICES) : component->place.stagger;
}

static bool has_points(Checker *c, Reducer reducer, const Expr *call, Value value, bool is_on_wall) {
    const int set = courant_set_of(points_of(c, value, value.terms[0]));
    if (!set && !c->grid_statement && c->model->sets.count)
        error_at(c, call->span, "which set should this run over? Say so, as in %s(p.index for p in %s)",
                 call->name.text, c->model->sets.items[COURANT_FIRST_OWN_SET].name);
    else if (!set)
        return need_grid(c, call->span, arena_format(c->arena, "'%s' of one value", call->name.text));
    else if (is_on_wall)
        error_at(c, call->span, "this is on the %s, which have no walls", c->model->sets.items[set].name);
    else if (set >= COURANT_FIRST_OWN_SET && reducer == REDUCER_INTEGRAL)
        error_at(c, call->span, "the %s have no size to integrate by; use sum",
                 c->model->sets.items[set].name);
    else
        return true;
    return false;
}

static const Term *reduce_regions(Checker *c, Reducer reducer, WallList walls, ValueList values, int index) {
    TermList parts = {0};
    TermList sizes = {0};
    for (int k = 0; k < walls.count; k++) {
        const Term *term = values.items[k].terms[index];
        const CourantStagger stagger = points_of(c, values.items[k], term);
        PUSH(c->arena, parts, reduce_points(c, reducer, term, stagger, walls.items[k]));
        PUSH(c->arena, sizes, size_of_domain(c, stagger, walls.items[k]));
    }
    const Term *total = combine(c, reducer, parts.items, parts.count);
    return reducer == REDUCER_MEAN
               ? term_binary(c->terms, OP_DIVIDE, total, combine(c, reducer, sizes.items, sizes.count))
               : total;
}

// `dn` and `normal` differ from wall to wall, so the argument is checked once for each.
static bool check_on_each(Checker *c, const Expr *expr, WallList walls, ValueList *values) {
    const int outer = c->at.wall;
    bool all_fine = true;
    for (int k = 0; k < walls.count && all_fine; k++) {
        c->at.wall = walls.items[k];
        PUSH(c->arena, *values, need_numbers(c, check_expr(c, expr), expr->span, "what is reduced"));
        all_fine = !failed(values->items[k]);
    }
    c->at.wall = outer;
    return all_fine;
}

static const Term *reduce_on_rim(Checker *c, Reducer reducer, const Term *term) {
    Terms *terms = c->terms;
    const bool is_integral = reducer >= REDUCER_MEAN;
    const int set = is_integral ? mesh_facets(c->model) : COURANT_VERTICES;
    const Term *size = is_integral ? facet_size(c->model) : term_rest(terms, COURANT_REST_BOUNDARY);
    const Term *weighted = is_integral ? term_times(terms, size, mean_of_corners(c, term, set, true)) : term;
    return term_make(terms,
                     (Term){.kind = TERM_REDUCE,
                            .reduce = reducers[reducer].reduce,
                            .stagger = courant_on_set(set),
                            .wall = NO_WALL,
                            .arity = 1,
                            .arguments = {term_select(terms, size, weighted, combine(c, reducer, NULL, 0))}});
}

static Value reduce_over_rim(Checker *c, Reducer reducer, const Expr *of, const Expr *over) {
    if (!is_keyword(c, over, "boundary"))
        return error_at(
            c, over->span,
            "a mesh has only 'boundary' to reduce over; for a set, write sum(... for e in edges)");
    Rim *outer = c->at.rim;
    c->at.rim = &(Rim){0};
    const Value value = need_numbers(c, check_expr(c, of), of->span, "what is reduced");
    c->at.rim = outer;
    const Value result = failed(value) ? FAILED : new_value(c, value.shape);
    for (int i = 0; i < size_of(result); i++) {
        result.terms[i] = reduce_on_rim(c, reducer, value.terms[i]);
        if (reducer == REDUCER_MEAN)
            result.terms[i] =
                term_over(c->terms, result.terms[i], reduce_on_rim(c, reducer, term_number(c->terms, 1)));
    }
    return result;
}

static Value reduce_over_grid(Checker *c, Reducer reducer, const Expr *call, const Expr *of,
                              const Expr *over) {
    WallList walls = {0};
    ValueList values = {0};
    if (!over)
        PUSH(c->arena, walls, NO_WALL);
    if ((over && !check_walls(c, over, &walls)) || !check_on_each(c, of, walls, &values) || !values.count)
        return FAILED;
    const Value first = values.items[0];
    const bool is_placeless = !over && !place_of(first).is_placed && !(traits_of(first) & HAS_DRAW);
    if (is_placeless && first.shape.rank && reducer != REDUCER_INTEGRAL)
        return error_at(
            c, call->span,
            "'%s' runs over the grid's points, and this has none; for its components write %s(c for c in %s)",
            call->name.text, call->name.text, span_text(c->arena, of->span));
    if (!has_points(c, reducer, call, first, over != NULL))
        return FAILED;
    const Value result = new_value(c, first.shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] = reduce_regions(c, reducer, walls, values, i);
    return result;
}

Value builtin_reduce(Checker *c, const Call *call) {
    const Reducer reducer = (Reducer)call->builtin->variant;
    const Expr *expr = call->expr;
    const bool has_two_values = expr->arguments.count > 1 && !expr->arguments.items[1].name.text;
    if (has_two_values && (reducer == REDUCER_MIN || reducer == REDUCER_MAX))
        return extreme_of_arguments(c, reducer, expr);
    if (has_two_values)
        return error_at(c, expr->span, "'%s' takes one value; a boundary is named as in over = x.min",
                        expr->name.text);
    const Expr *bound[MAX_BUILTIN_PARAMETERS] = {0};
    if (!match_arguments(c, expr, call->builtin->parameters, bound))
        return FAILED;
    if (!bound[0])
        return error_at(c, expr->span, "'%s' lacks its argument", expr->name.text);
    if (bound[0]->kind == EXPR_COMPREHENSION && !bound[1] && reducer != REDUCER_INTEGRAL)
        return reduce_comprehension(c, reducer, bound[0]);
    if (reducer == REDUCER_PRODUCT)
        return error_at(c, expr->span, "'product' takes a comprehension, as in product(k for k in 1..4)");
    return bound[1] && c->mesh_statement ? reduce_over_rim(c, reducer, bound[0], bound[1])
                                         : reduce_over_grid(c, reducer, expr, bound[0], bound[1]);
}
