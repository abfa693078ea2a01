// The vector calculus of orthogonal coordinates. A vector's components are along the local unit vectors.
#include "compiler/model/builtins.h"

enum { DIRECTIONS = COURANT_MAX_AXES };

// ---- Pieces ----

// The derivative for each unit of length.
static const Term *slope(Checker *c, const Term *of, int axis) {
    return term_over(c->terms, derivative_along(c, of, axis, 1), c->grid->axes[axis].scale);
}

// Near r = 0 the angular terms cancel the radial one, each growing like 1/r. So they must be taken for the
// same volume: that of the whole cell, not the density at its middle. Only in a disc of even cells do those
// agree.
static const Term *per_shell(Checker *c, const Term *angular, int direction) {
    const Grid *grid = c->grid;
    const Axis *radius = &grid->axes[0];
    const bool turns_around = direction == grid->angle_axis && grid->axes[direction].periodic;
    const bool differs = grid->geometry == COURANT_SPHERICAL ? direction > 0 : radius->map && turns_around;
    if (!differs || !radius->is_pole[0])
        return angular;
    const Term *volume = term_derivative(c->terms, radius->cumulative, 0, 1);
    return term_times(c->terms, angular, term_over(c->terms, radius->density, volume));
}

// One axis's share of a divergence.
static const Term *outflow(Checker *c, const Term *component, int index) {
    const Axis *axis = &c->grid->axes[index];
    const Term *change = slope(c, term_times(c->terms, axis->density, component), index);
    if (axis->cumulative)
        change = term_over(c->terms, change, term_derivative(c->terms, axis->cumulative, index, 1));
    return per_shell(c, change, index);
}

static const Term *scalar_laplacian(Checker *c, const Term *of) {
    const Term *sum = term_number(c->terms, 0);
    for (int index = 0; index < c->grid->axis_count; index++) {
        const Axis *axis = &c->grid->axes[index];
        const Term *part = axis->cumulative ? outflow(c, slope(c, of, index), index)
                                            : term_over(c->terms, derivative_along(c, of, index, 2),
                                                        term_times(c->terms, axis->scale, axis->scale));
        sum = term_plus(c->terms, sum, axis->cumulative ? part : per_shell(c, part, index));
    }
    return sum;
}

// A vector with all three directions, those without an axis included.
typedef struct Triple {
    const Term *along[DIRECTIONS];
} Triple;

static Triple triple_of(Checker *c, Value vector) {
    Triple triple;
    for (int i = 0; i < DIRECTIONS; i++)
        triple.along[i] = i < size_of(vector) ? vector.terms[i] : term_number(c->terms, 0);
    return triple;
}

// How a vector with fixed components changes for each unit of length along direction j, as the unit
// vectors turn.
static Triple turn(Checker *c, Triple v, int j) {
    Triple change = triple_of(c, (Value){0});
    for (int k = 0; k < DIRECTIONS; k++) {
        const Term *spread = c->grid->spread[j][k];
        if (!spread)
            continue;
        change.along[j] = term_plus(c->terms, change.along[j], term_times(c->terms, spread, v.along[k]));
        change.along[k] = term_minus(c->terms, change.along[k], term_times(c->terms, spread, v.along[j]));
    }
    return change;
}

static bool is_curved(const Checker *c) {
    return c->grid->geometry != COURANT_CARTESIAN;
}

// On a curved grid, only a field's place tells a true vector from a list of numbers.
static bool need_true_vector(Checker *c, const Call *call) {
    const Value v = call->values[0];
    if (v.shape.rank == 1 && size_of(v) == c->grid->axis_count && place_of(v).reads_staggered &&
        !place_of(v).is_nodal)
        return true;
    error_at(c, call->expr->span,
             "on a curved grid, %s may be a true vector or just a list of numbers; declare a true vector 'on "
             "faces' or 'on edges', or treat each component apart",
             describe(c, v));
    return false;
}

// ---- The operators ----

Value outward_normal(Checker *c) {
    const int wall = c->at.wall;
    const Value normal = new_value(c, vector_shape(c->grid->axis_count));
    for (int axis = 0; axis < c->grid->axis_count; axis++) {
        if (wall >= FIRST_HOLE)
            normal.terms[axis] = term_make(c->terms, (Term){.kind = TERM_NORMAL, .axis = axis});
        else if (axis == wall / 2)
            normal.terms[axis] = term_number(c->terms, wall % 2 ? 1 : -1);
    }
    return normal;
}

Value builtin_dn(Checker *c, const Call *call) {
    if (c->at.wall == NO_WALL)
        return error_at(c, call->expr->span,
                        "'dn' has a meaning only on a wall: in a condition, or in a reduction with 'over'");
    const Value normal = outward_normal(c);
    const Value result = new_value(c, call->values[0].shape);
    for (int i = 0; i < size_of(result); i++)
        for (int axis = 0; axis < c->grid->axis_count; axis++)
            result.terms[i] =
                term_plus(c->terms, result.terms[i],
                          term_times(c->terms, normal.terms[axis], slope(c, call->values[0].terms[i], axis)));
    return result;
}

Value builtin_grad(Checker *c, const Call *call) {
    const Value f = call->values[0];
    const int axes = c->grid->axis_count;
    if (f.shape.rank == 2)
        return error_at(c, call->expr->span, "'grad' takes a number or a vector, not %s", describe(c, f));
    const bool turns = f.shape.rank && is_curved(c);
    if (turns && !need_true_vector(c, call))
        return FAILED;
    Value result = new_value(c, f.shape.rank ? matrix_shape(size_of(f), axes) : vector_shape(axes));
    for (int i = 0; i < size_of(f); i++) {
        for (int j = 0; j < axes; j++) {
            const Term *entry = slope(c, f.terms[i], j);
            result.terms[(i * axes) + j] =
                turns ? term_plus(c->terms, entry, turn(c, triple_of(c, f), j).along[i]) : entry;
        }
    }
    result.is_gradient = true;
    return result;
}

// The gradient of a number, whose divergence on any grid is its Laplacian.
static const Term *potential_of(Value vector) {
    const Term *first = term_unwrap(vector.terms[0]);
    const bool is_plain = vector.is_gradient && vector.shape.rank == 1 && first == vector.terms[0] &&
                          first->kind == TERM_DERIVATIVE;
    return is_plain ? first->arguments[0] : NULL;
}

// A direction without an axis still has a stress along it, if it curves.
static int directions_needed(const Grid *grid) {
    for (int j = grid->axis_count; j < DIRECTIONS; j++)
        if (grid->spread[j][0])
            return DIRECTIONS;
    return grid->axis_count;
}

static bool need_true_tensor(Checker *c, Value m, Span span) {
    const int size = directions_needed(c->grid);
    bool is_infinite = false;
    for (int i = 0; i < size_of(m); i++)
        is_infinite |= i % m.shape.columns < c->grid->axis_count &&
                       term_divides_by_pole(c->model, m.terms[i], i % m.shape.columns);
    if (m.shape.rows != size || m.shape.columns != size)
        error_at(c, span, "on this grid, 'div' takes a %d by %d matrix%s, not %s", size, size,
                 size > c->grid->axis_count ? ", with the directions that have no axis last" : "",
                 describe(c, m));
    else if (!place_of(m).reads_staggered || place_of(m).is_nodal)
        error_at(c, span,
                 "on a curved grid, %s may be a true tensor or just a table of numbers; form it from a "
                 "vector 'on faces' or 'on edges', or write out each row with its curvature terms",
                 describe(c, m));
    else if (is_infinite)
        error_at(c, span,
                 "this matrix has no value on the grid's pole, where 'div' needs one; use the 'laplacian' of "
                 "the vector, or start the grid off the pole");
    else
        return true;
    return false;
}

// Each column is a vector that flows along one direction, and turns on the way.
static Value divergence_of_tensor(Checker *c, Value m, Span span) {
    if (!need_true_tensor(c, m, span))
        return FAILED;
    const int size = m.shape.rows;
    const Value result = new_value(c, vector_shape(size));
    for (int j = 0; j < size; j++) {
        Triple column = triple_of(c, (Value){0});
        for (int i = 0; i < size; i++)
            column.along[i] = *entry_of(m, i, j);
        const Triple turned = turn(c, column, j);
        for (int i = 0; i < size; i++) {
            if (j < c->grid->axis_count)
                result.terms[i] = term_plus(c->terms, result.terms[i], outflow(c, column.along[i], j));
            result.terms[i] = term_plus(c->terms, result.terms[i], per_shell(c, turned.along[i], j));
        }
    }
    return result;
}

Value builtin_div(Checker *c, const Call *call) {
    const Value v = call->values[0];
    const int axes = c->grid->axis_count;
    if (v.shape.rank == 2 && is_curved(c))
        return divergence_of_tensor(c, v, call->expr->span);
    // In one dimension, a number on faces is as good as a vector.
    const int length = v.shape.rank == 2 ? v.shape.columns : v.shape.rows;
    if (length != axes)
        return error_at(c, call->expr->span, "'div' takes a vector of %d, or a matrix with such rows, not %s",
                        axes, describe(c, v));
    if (potential_of(v))
        return scalar(c, scalar_laplacian(c, potential_of(v)));
    const Value result = new_value(c, (Shape){v.shape.rank == 2, size_of(v) / axes, 1});
    for (int i = 0; i < size_of(v); i++)
        result.terms[i / axes] =
            term_plus(c->terms, result.terms[i / axes], outflow(c, v.terms[i], i % axes));
    return result;
}

// The direction across a grid of two axes has no axis of its own, but on a curved grid it may be an angle.
static const Term *scale_along(Checker *c, int direction) {
    const Axis *axes = c->grid->axes;
    if (direction < c->grid->axis_count)
        return axes[direction].scale;
    if (c->grid->geometry == COURANT_SPHERICAL)
        return term_times(c->terms, axes[1].scale, axes[1].density);
    return c->grid->geometry == COURANT_CYLINDRICAL ? axes[0].density : term_number(c->terms, 1);
}

// The circulation for each unit of area in the plane of directions i and j.
static const Term *circulation(Checker *c, Triple v, int i, int j) {
    const Term *sum = term_number(c->terms, 0);
    for (int side = 0; side < 2; side++) {
        const int across = side ? j : i;
        const int along = side ? i : j;
        if (across >= c->grid->axis_count)
            continue;
        const Term *scale = scale_along(c, along);
        const Term *part =
            term_over(c->terms, slope(c, term_times(c->terms, scale, v.along[along]), across), scale);
        sum = (side ? term_minus : term_plus)(c->terms, sum, part);
    }
    return sum;
}

// Of the two axes r and z, the third direction is the angle, and (r, z, angle) is left-handed.
static const Term *oriented(Checker *c, const Term *term) {
    const bool is_left_handed = c->grid->geometry == COURANT_CYLINDRICAL && c->grid->axis_count == 2;
    return is_left_handed ? term_unary(c->terms, OP_NEGATE, term) : term;
}

Value builtin_curl(Checker *c, const Call *call) {
    const Value v = call->values[0];
    const int axes = c->grid->axis_count;
    Triple triple = triple_of(c, v);
    if (axes == 2 && v.shape.rank == 1 && size_of(v) == 2)
        return scalar(c, oriented(c, circulation(c, triple, 0, 1)));
    const bool is_stream_function = axes == 2 && !v.shape.rank;
    if (!is_stream_function && (v.shape.rank != 1 || size_of(v) != DIRECTIONS))
        return error_at(c, call->expr->span,
                        "'curl' takes a vector of 3, or in two dimensions a number or a vector of 2, not %s",
                        describe(c, v));
    if (is_stream_function)
        triple = (Triple){{triple.along[1], triple.along[2], v.terms[0]}};
    const Value result = new_value(c, vector_shape(is_stream_function ? 2 : DIRECTIONS));
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] = oriented(c, circulation(c, triple, (i + 1) % DIRECTIONS, (i + 2) % DIRECTIONS));
    return result;
}

// A wider stencil needs true values beyond the pole to be stable, except at order 2.
static bool can_spare_orders(const Checker *c) {
    const Grid *grid = c->grid;
    for (int pole = 0; pole < FIRST_HOLE; pole++)
        if (grid_surrounds(grid, pole) || grid_is_symmetric_about(grid, pole) ||
            (grid->axes[pole / 2].is_pole[pole % 2] && c->model->order == 2))
            return true;
    return false;
}

// Curvature terms divide by the distance from a pole, up to twice, and would lose as many orders in being
// taken from one component's points to another's. So they are interpolated with two to spare.
static const Term *with_spare_orders(Checker *c, const Term *term, CourantStagger stagger) {
    if (!term->place.is_anchored || !can_spare_orders(c))
        return term;
    return term_make(c->terms, (Term){.kind = TERM_STORED,
                                      .stagger = stagger,
                                      .count = c->model->order + 2,
                                      .arity = 1,
                                      .arguments = {term}});
}

static Triple finely_interpolated(Checker *c, Triple v) {
    for (int k = 0; k < DIRECTIONS; k++)
        v.along[k] = with_spare_orders(c, v.along[k], v.along[k]->place.stagger);
    return v;
}

static const Term *fine_slope(Checker *c, const Term *of, int axis) {
    if (axis >= c->grid->axis_count)
        return term_number(c->terms, 0);
    const Term *change =
        with_spare_orders(c, derivative_along(c, of, axis, 1), of->place.stagger ^ axis_bit(axis));
    return term_over(c->terms, change, c->grid->axes[axis].scale);
}

// What the turning of the unit vectors along direction j adds to a vector's Laplacian. With T for that
// turning, it is 2 T dv/ds + T T v, and T v again times how fast the other directions spread along j.
static Triple curvature_of_laplacian(Checker *c, Triple v, int j) {
    const Term *spreading = term_number(c->terms, 0);
    for (int other = 0; other < DIRECTIONS; other++)
        if (c->grid->spread[other][j])
            spreading = term_plus(c->terms, spreading, c->grid->spread[other][j]);
    const Triple fine = finely_interpolated(c, v);
    Triple inner = turn(c, fine, j);
    for (int k = 0; k < DIRECTIONS; k++) {
        const Term *change = fine_slope(c, v.along[k], j);
        inner.along[k] =
            term_plus(c->terms, inner.along[k], term_times(c->terms, term_number(c->terms, 2), change));
        inner.along[k] = term_plus(c->terms, inner.along[k], term_times(c->terms, spreading, fine.along[k]));
    }
    return turn(c, inner, j);
}

Value builtin_laplacian(Checker *c, const Call *call) {
    const Value f = call->values[0];
    const bool turns = f.shape.rank && is_curved(c);
    if (turns && !need_true_vector(c, call))
        return FAILED;
    if (turns)
        warn_of_vector_across_pole(c, call->expr->span);
    const Value result = new_value(c, f.shape);
    for (int i = 0; i < size_of(f); i++)
        result.terms[i] = scalar_laplacian(c, f.terms[i]);
    for (int j = 0; turns && j < DIRECTIONS; j++) {
        const Triple curvature = curvature_of_laplacian(c, triple_of(c, f), j);
        for (int i = 0; i < size_of(f); i++)
            result.terms[i] = term_plus(c->terms, result.terms[i], per_shell(c, curvature.along[i], j));
    }
    return result;
}

// The part of v·∇f that comes from the turning of the unit vectors.
Value builtin_turning(Checker *c, const Call *call) {
    const Value f = call->values[0];
    const Value v = call->values[1];
    if (v.shape.rank != 1 || size_of(v) != c->grid->axis_count)
        return error_at(c, call->expr->span, "the velocity must be a vector of %d, but is %s",
                        c->grid->axis_count, describe(c, v));
    const Value result = new_value(c, f.shape);
    if (!f.shape.rank || !is_curved(c))
        return result;
    if (!need_true_vector(c, call))
        return FAILED;
    const Triple fine = finely_interpolated(c, triple_of(c, f));
    for (int j = 0; j < size_of(v); j++)
        for (int i = 0; i < size_of(f); i++)
            result.terms[i] = term_plus(c->terms, result.terms[i],
                                        term_times(c->terms, v.terms[j], turn(c, fine, j).along[i]));
    return result;
}
