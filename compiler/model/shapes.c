// The geometry of a mesh at rest and of links, as terms in the coordinates at which their points began.
#include "compiler/model/model.h"

typedef struct Triple {
    const Term *along[3];
} Triple;

const Term *term_on_set(Terms *terms, const Term *term, int set) {
    return term_make(
        terms, (Term){.kind = TERM_STORED, .stagger = courant_on_set(set), .arity = 1, .arguments = {term}});
}

const Term *term_at_end(Terms *terms, const Term *term, int set, int end) {
    if (!term->place.is_placed)
        return term;
    return term_make(
        terms,
        (Term){
            .kind = TERM_END, .stagger = courant_on_set(set), .count = end, .arity = 1, .arguments = {term}});
}

const Term *term_collected(Model *model, const Term *term, int set, int end) {
    return term_make(&model->terms, (Term){.kind = TERM_COLLECT,
                                           .stagger = courant_on_set(model->sets.items[set].base),
                                           .axis = set,
                                           .count = end,
                                           .arity = 1,
                                           .arguments = {term}});
}

const Term *term_rest(Terms *terms, int axis) {
    const int set = axis < COURANT_REST_RIM ? COURANT_VERTICES : COURANT_EDGES;
    return term_make(terms, (Term){.kind = TERM_REST, .axis = axis, .stagger = courant_on_set(set)});
}

// ---- Vectors ----

static Triple side_of(Terms *terms, int set, int from, int to) {
    Triple side;
    for (int i = 0; i < 3; i++)
        side.along[i] = term_minus(terms, term_at_end(terms, term_rest(terms, i), set, to),
                                   term_at_end(terms, term_rest(terms, i), set, from));
    return side;
}

static Triple cross(Terms *terms, Triple a, Triple b) {
    Triple product;
    for (int i = 0; i < 3; i++)
        product.along[i] = term_minus(terms, term_times(terms, a.along[(i + 1) % 3], b.along[(i + 2) % 3]),
                                      term_times(terms, a.along[(i + 2) % 3], b.along[(i + 1) % 3]));
    return product;
}

static const Term *dot(Terms *terms, Triple a, Triple b) {
    const Term *sum = term_number(terms, 0);
    for (int i = 0; i < 3; i++)
        sum = term_plus(terms, sum, term_times(terms, a.along[i], b.along[i]));
    return sum;
}

static const Term *norm(Terms *terms, Triple a) {
    return term_unary(terms, OP_SQRT, dot(terms, a, a));
}

// Of the triangle a b c: its normal, times twice its area.
static Triple span_of(Terms *terms, int set) {
    return cross(terms, side_of(terms, set, 0, 1), side_of(terms, set, 0, 2));
}

// ---- Sizes and normals ----

static const Term *sum_around(Model *model, const Term *term, int set) {
    const Term *sum = term_number(&model->terms, 0);
    for (int end = 0; end < model->sets.items[set].end_count; end++)
        sum = term_plus(&model->terms, sum, term_collected(model, term, set, end));
    return sum;
}

static const Term *shared_out(Model *model, const Term *term, int set) {
    return term_over(&model->terms, sum_around(model, term, set),
                     term_number(&model->terms, model->sets.items[set].end_count));
}

static const Term *area_on(Model *model, int set) {
    Terms *terms = &model->terms;
    if (set == COURANT_VERTICES)
        return shared_out(model, area_on(model, COURANT_TRIANGLES), COURANT_TRIANGLES);
    if (set != COURANT_TRIANGLES && set != COURANT_HINGES)
        return NULL;
    const Term *twice = norm(terms, span_of(terms, set));
    if (set == COURANT_HINGES)
        twice = term_plus(terms, twice,
                          norm(terms, cross(terms, side_of(terms, set, 0, 1), side_of(terms, set, 0, 3))));
    return term_over(terms, twice, term_number(terms, 2));
}

static const Term *volume_on(Model *model, int set) {
    Terms *terms = &model->terms;
    if (set == COURANT_VERTICES && model->mesh.is_solid)
        return shared_out(model, volume_on(model, COURANT_TETS), COURANT_TETS);
    return set == COURANT_TETS ? term_over(terms, dot(terms, span_of(terms, set), side_of(terms, set, 0, 3)),
                                           term_number(terms, 6))
                               : NULL;
}

// Max's weights (1999), which are exact for vertices on a sphere.
static const Term *normals_around(Model *model, int axis) {
    Terms *terms = &model->terms;
    const Term *sum = term_number(terms, 0);
    for (int end = 0; end < 3; end++) {
        const Triple next = side_of(terms, COURANT_TRIANGLES, end, (end + 1) % 3);
        const Triple last = side_of(terms, COURANT_TRIANGLES, end, (end + 2) % 3);
        const Term *weighted = term_over(terms, cross(terms, next, last).along[axis],
                                         term_times(terms, dot(terms, next, next), dot(terms, last, last)));
        sum = term_plus(terms, sum, term_collected(model, weighted, COURANT_TRIANGLES, end));
    }
    return sum;
}

static const Term *unit_along(Terms *terms, Triple vector, int axis) {
    const Term *size = norm(terms, vector), *zero = term_number(terms, 0);
    return term_select(terms, term_binary(terms, OP_LESS, zero, size),
                       term_over(terms, vector.along[axis], size), zero);
}

// Inside a solid a vertex has no triangles, and the normal 0.
static const Term *normal_on(Model *model, int set, int axis) {
    if (set != COURANT_VERTICES && set != COURANT_TRIANGLES)
        return NULL;
    Triple span = span_of(&model->terms, COURANT_TRIANGLES);
    for (int i = 0; set == COURANT_VERTICES && i < 3; i++)
        span.along[i] = normals_around(model, i);
    return unit_along(&model->terms, span, axis);
}

// ---- The boundary ----

int mesh_facets(const Model *model) {
    return model->mesh.is_solid ? COURANT_TRIANGLES : COURANT_EDGES;
}

// It points outward, in proportion to the facet's size.
static Triple facet_vector(Model *model) {
    Terms *terms = &model->terms;
    if (model->mesh.is_solid)
        return span_of(terms, COURANT_TRIANGLES);
    return (Triple){{term_rest(terms, COURANT_REST_RIM), term_rest(terms, COURANT_REST_RIM + 1),
                     term_rest(terms, COURANT_REST_RIM + 2)}};
}

const Term *facet_size(Model *model) {
    const Term *size =
        model->mesh.is_solid ? area_on(model, COURANT_TRIANGLES) : norm(&model->terms, facet_vector(model));
    return term_on_set(&model->terms, size, mesh_facets(model));
}

const Term *outward_on(Model *model, int set, int axis) {
    if (set != COURANT_VERTICES && set != mesh_facets(model))
        return NULL;
    Triple vector = facet_vector(model);
    for (int i = 0; set == COURANT_VERTICES && i < 3; i++)
        vector.along[i] = sum_around(model, vector.along[i], mesh_facets(model));
    return unit_along(&model->terms, vector, axis);
}

// ---- Particles and links ----

static int dimensions_of(const Model *model, int set) {
    return set == COURANT_VERTICES ? 3 : model->sets.items[set].dimensions;
}

// Less as many periods of the axis as bring it nearest to `centre`.
static const Term *nearest_image(Model *model, const Term *term, const Term *centre, int axis) {
    Terms *terms = &model->terms;
    const Axis *along = &model->grid.axes[axis];
    if (!along->periodic)
        return term;
    const Term *period = term_minus(terms, along->max, along->min);
    const Term *turns =
        term_unary(terms, OP_ROUND, term_over(terms, term_minus(terms, term, centre), period));
    return term_minus(terms, term, term_times(terms, turns, period));
}

static const Term *end_place(Model *model, int links, int end, int axis) {
    return term_at_end(&model->terms, place_on(model, model->sets.items[links].base, axis), links, end);
}

// From the first end to another, the short way round.
static const Term *way_to_end(Model *model, int links, int end, int axis) {
    Terms *terms = &model->terms;
    const Term *way = term_minus(terms, end_place(model, links, end, axis), end_place(model, links, 0, axis));
    return nearest_image(model, way, term_number(terms, 0), axis);
}

static const Term *middle_of(Model *model, int links, int axis) {
    Terms *terms = &model->terms;
    const int count = model->sets.items[links].end_count;
    const Term *ways = term_number(terms, 0);
    for (int end = 1; end < count; end++)
        ways = term_plus(terms, ways, way_to_end(model, links, end, axis));
    const Term *middle =
        term_plus(terms, end_place(model, links, 0, axis), term_over(terms, ways, term_number(terms, count)));
    const Axis *along = &model->grid.axes[axis];
    if (!along->periodic)
        return middle;
    const Term *centre = term_over(terms, term_plus(terms, along->min, along->max), term_number(terms, 2));
    return nearest_image(model, middle, centre, axis);
}

const Term *place_on(Model *model, int set, int axis) {
    const ElementSet *elements = &model->sets.items[set];
    const int dimensions = dimensions_of(model, elements->end_count ? elements->base : set);
    if (!dimensions)
        return NULL;
    if (axis >= dimensions)
        return term_number(&model->terms, 0);
    return elements->end_count
               ? middle_of(model, set, axis)
               : term_make(&model->terms,
                           (Term){.kind = TERM_REST, .axis = axis, .stagger = courant_on_set(set)});
}

// How far an end is from the axis about which a curved grid's angle turns, and how far along that.
typedef struct Meridian {
    const Term *arm, *height;
} Meridian;

static Meridian meridian_of(Model *model, int links, int end) {
    Terms *terms = &model->terms;
    const Term *radius = end_place(model, links, end, 0);
    if (model->grid.geometry != COURANT_SPHERICAL || model->grid.axis_count == 1)
        return (Meridian){radius, NULL};
    const Term *colatitude = end_place(model, links, end, 1);
    return (Meridian){term_times(terms, radius, term_unary(terms, OP_SIN, colatitude)),
                      term_times(terms, radius, term_unary(terms, OP_COS, colatitude))};
}

// The straight line between two points that are given in a curved grid's coordinates.
static const Term *chord_of(Model *model, int links) {
    Terms *terms = &model->terms;
    const Grid *grid = &model->grid;
    const Meridian a = meridian_of(model, links, 0), b = meridian_of(model, links, 1);
    const Term *outward = term_minus(terms, b.arm, a.arm);
    const Term *upward = a.height ? term_minus(terms, b.height, a.height) : term_number(terms, 0);
    if (grid->geometry == COURANT_CYLINDRICAL && grid->axis_count > 1)
        upward = way_to_end(model, links, 1, grid->axis_count - 1);
    const Term *square =
        term_plus(terms, term_times(terms, outward, outward), term_times(terms, upward, upward));
    if (grid->angle_axis == COURANT_NONE)
        return term_unary(terms, OP_SQRT, square);
    const Term *two = term_number(terms, 2);
    const Term *half_turn = term_over(terms, way_to_end(model, links, 1, grid->angle_axis), two);
    const Term *across = term_times(terms, two, term_unary(terms, OP_SIN, half_turn));
    return term_unary(
        terms, OP_SQRT,
        term_plus(terms, square,
                  term_times(terms, term_times(terms, a.arm, across), term_times(terms, b.arm, across))));
}

static const Term *length_between_particles(Model *model, int links) {
    const ElementSet *elements = &model->sets.items[links];
    const int dimensions = dimensions_of(model, elements->base);
    if (elements->end_count != 2 || !dimensions)
        return NULL;
    if (model->grid.geometry != COURANT_CARTESIAN)
        return chord_of(model, links);
    Triple side;
    for (int axis = 0; axis < 3; axis++)
        side.along[axis] =
            axis < dimensions ? way_to_end(model, links, 1, axis) : term_number(&model->terms, 0);
    return norm(&model->terms, side);
}

// ---- Any element ----

const Term *geometry_on(Model *model, Geometry geometry, int set) {
    const ElementSet *elements = &model->sets.items[set];
    switch (geometry) {
    case GEOMETRY_LENGTH:
        if (elements->base >= COURANT_FIRST_OWN_SET)
            return length_between_particles(model, set);
        if (elements->base != COURANT_VERTICES || (elements->end_count != 2 && set != COURANT_HINGES))
            return NULL;
        return norm(&model->terms, side_of(&model->terms, set, 0, 1));
    case GEOMETRY_AREA: return area_on(model, set);
    case GEOMETRY_VOLUME: return volume_on(model, set);
    default:
        return geometry < GEOMETRY_OUTWARD ? normal_on(model, set, (int)geometry - GEOMETRY_NORMAL)
                                           : outward_on(model, set, (int)geometry - GEOMETRY_OUTWARD);
    }
}

const Term *measure_at(Model *model, CourantStagger stagger) {
    const int set = courant_set_of(stagger);
    if (set == COURANT_GRID)
        return grid_measure(&model->terms, &model->grid, COURANT_NONE);
    if (set >= COURANT_FIRST_OWN_SET)
        return term_number(&model->terms, 1);
    if (set == COURANT_EDGES || set == COURANT_HINGES)
        return geometry_on(model, GEOMETRY_LENGTH, set);
    return (set == COURANT_VERTICES ? mesh_cells(model) : set) == COURANT_TETS ? volume_on(model, set)
                                                                               : area_on(model, set);
}

const Term *carried_between(Model *model, const Term *term, int from, int to) {
    Terms *terms = &model->terms;
    if (from == mesh_cells(model) && to == COURANT_VERTICES) {
        const Term *measure = measure_at(model, courant_on_set(from));
        return term_over(terms, sum_around(model, term_times(terms, measure, term), from),
                         sum_around(model, measure, from));
    }
    if (from != COURANT_VERTICES || to == COURANT_GRID || to >= COURANT_FIRST_OWN_SET)
        return NULL;
    const int count = to == COURANT_HINGES ? 2 : model->sets.items[to].end_count;
    const Term *sum = term_number(terms, 0);
    for (int end = 0; end < count; end++)
        sum = term_plus(terms, sum, term_at_end(terms, term, to, end));
    return term_over(terms, sum, term_number(terms, count));
}

// The sides from end 0 and these gradients are dual bases; a triangle's normal stands in for its third side.
void hat_gradients(Model *model, const Term *gradients[COURANT_MAX_ENDS][3]) {
    Terms *terms = &model->terms;
    const int set = mesh_cells(model), count = model->sets.items[set].end_count;
    const Triple sides[] = {side_of(terms, set, 0, 1), side_of(terms, set, 0, 2),
                            set == COURANT_TETS ? side_of(terms, set, 0, 3) : span_of(terms, set)};
    const Term *determinant = dot(terms, span_of(terms, set), sides[2]);
    for (int i = 0; i < 3; i++)
        gradients[0][i] = term_number(terms, 0);
    for (int end = 1; end < count; end++) {
        const Triple dual = cross(terms, sides[end % 3], sides[(end + 1) % 3]);
        for (int i = 0; i < 3; i++) {
            gradients[end][i] = term_over(terms, dual.along[i], determinant);
            gradients[0][i] = term_minus(terms, gradients[0][i], gradients[end][i]);
        }
    }
}
