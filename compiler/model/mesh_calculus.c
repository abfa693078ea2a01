// grad, div and laplacian on a mesh, by linear elements with lumped sizes.
#include "compiler/model/builtins.h"
#include "compiler/model/corners.h"

typedef struct Cell {
    Checker *c;
    int set, end_count;
    const Term *size;
    const Term *gradients[COURANT_MAX_ENDS][3];
} Cell;

static Cell cell_of(Checker *c) {
    Cell cell = {.c = c, .set = mesh_cells(c->model)};
    cell.end_count = c->model->sets.items[cell.set].end_count;
    cell.size = measure_at(c->model, courant_on_set(cell.set));
    hat_gradients(c->model, cell.gradients);
    return cell;
}

static const Term *rise_of(const Cell *cell, const Term *term, int from, int to) {
    Terms *terms = cell->c->terms;
    const Term *end = term_at_end(terms, term, cell->set, to),
               *start = term_at_end(terms, term, cell->set, from);
    return term_make(terms, (Term){.kind = TERM_OPERATION,
                                   .op = OP_SUBTRACT,
                                   .arity = 2,
                                   .arguments = {end, start},
                                   .is_rise = true});
}

// From what each cell sends to each of its ends, and what crosses the boundary there.
static const Term *per_size(const Cell *cell, const Term *const *inflows, const Term *from_outside) {
    Checker *c = cell->c;
    const Term *sum = from_outside;
    for (int end = 0; end < cell->end_count; end++)
        sum = term_plus(c->terms, sum, term_collected(c->model, inflows[end], cell->set, end));
    const Term *size = measure_at(c->model, courant_on_set(COURANT_VERTICES));
    return term_times(c->terms, sum, term_over(c->terms, term_number(c->terms, 1), size));
}

// A value that is constant on each cell has no slope there; its mean at the vertices would, but to no order.
static bool need_vertices(Checker *c, const Call *call) {
    const Place place = place_of(call->values[0]);
    const int set = courant_set_of(place.stagger);
    if (!place.is_anchored || set == COURANT_VERTICES)
        return true;
    error_at(c, call->arguments[0]->span,
             "'%s' takes values on the vertices, but this is on the %s; keep it in a field there first",
             call->builtin->name, c->model->sets.items[set].name);
    return false;
}

Value mesh_grad(Checker *c, const Call *call) {
    const Value of = call->values[0];
    if (of.shape.rank == 2)
        return error_at(c, call->expr->span, "the gradient of a matrix would have three indices; take a row");
    if (!need_vertices(c, call))
        return FAILED;
    const Cell cell = cell_of(c);
    const Value gradient = new_value(c, of.shape.rank ? matrix_shape(size_of(of), 3) : vector_shape(3));
    for (int i = 0; i < size_of(gradient); i++) {
        for (int end = 1; end < cell.end_count; end++)
            gradient.terms[i] = term_plus(
                c->terms, gradient.terms[i],
                term_times(c->terms, cell.gradients[end][i % 3], rise_of(&cell, of.terms[i / 3], 0, end)));
        gradient.terms[i] = term_on_set(c->terms, gradient.terms[i], cell.set);
        const Slope slope = {of.terms[i / 3], &gradient.terms[i - (i % 3)], i % 3};
        table_put(c->arena, &c->gradients, &gradient.terms[i]->id, sizeof(int),
                  arena_copy(c->arena, &slope, sizeof slope));
    }
    return gradient;
}

// ---- The boundary ----

static const Term *inflow_term(Checker *c, Inflow kind, const Term *of, int end) {
    const int set = kind == INFLOW_SLOPE ? mesh_facets(c->model) : COURANT_VERTICES;
    return term_make(c->terms, (Term){.kind = TERM_INFLOW,
                                      .axis = (int)kind,
                                      .count = end,
                                      .stagger = courant_on_set(set),
                                      .arity = 1,
                                      .arguments = {of}});
}

static bool is_field(const Term *term) {
    const Quantity *named = named_quantity(term);
    return named && named->kind == QUANTITY_STATE;
}

// From what crosses each facet, for each unit of its size, at each of its ends.
static const Term *total_inflow(Checker *c, const Term *const *densities) {
    const int count = facet_end_count(c);
    const Term *share = term_over(c->terms, facet_size(c->model), term_number(c->terms, count));
    const Term *sum = term_number(c->terms, 0);
    for (int end = 0; end < count; end++)
        sum = term_plus(c->terms, sum,
                        term_collected(c->model, term_times(c->terms, share, densities[end]),
                                       mesh_facets(c->model), end));
    return inflow_term(c, INFLOW_TOTAL, sum, 0);
}

static const Term *inflow_of(Checker *c, const Term *of) {
    if (!is_field(of))
        return inflow_term(c, INFLOW_NONE, of, 0);
    const Term *slopes[COURANT_MAX_ENDS] = {0};
    for (int end = 0; end < facet_end_count(c); end++)
        slopes[end] = inflow_term(c, INFLOW_SLOPE, of, end);
    return total_inflow(c, slopes);
}

// What is found of the gradients in a flux.
typedef struct Crossing {
    const Term *is_given; // on the facets where one of them has a slope
    const Term *formulas; // 0
} Crossing;

static const Term *given_slope(Corner *corner, const Term *of) {
    Checker *c = corner->c;
    Crossing *crossing = corner->context;
    if (!is_field(of)) {
        crossing->formulas = term_plus(c->terms, crossing->formulas, inflow_term(c, INFLOW_NONE, of, 0));
        return NULL;
    }
    const Term *is_given =
        term_make(c->terms, (Term){.kind = TERM_INFLOW,
                                   .axis = INFLOW_GIVEN,
                                   .quantity = c->model->quantities.items[named_quantity(of)->id],
                                   .stagger = courant_on_set(corner->set)});
    crossing->is_given = term_binary(c->terms, OP_OR, crossing->is_given, is_given);
    return inflow_term(c, INFLOW_SLOPE, of, corner->end);
}

// Nothing crosses a facet that has no condition.
static const Term *outflow_of(Checker *c, Value vector) {
    Terms *terms = c->terms;
    const Term *zero = term_number(terms, 0), *densities[COURANT_MAX_ENDS] = {0};
    Crossing crossing = {zero, zero};
    for (int end = 0; end < facet_end_count(c); end++) {
        Corner corner = facet_corner(c, end);
        corner.slope_of = given_slope;
        corner.context = &crossing;
        crossing = (Crossing){zero, zero};
        const Term *across = zero;
        for (int i = 0; i < 3; i++)
            across =
                term_plus(terms, across,
                          term_times(terms, outward_on_facets(c, i), at_corner(&corner, vector.terms[i])));
        densities[end] = term_select(terms, crossing.is_given, across, zero);
    }
    return term_plus(terms, total_inflow(c, densities), crossing.formulas);
}

// ---- Divergences ----

// The mean around each vertex of the divergence in the cells, which is exact for a linear field.
static const Term *divergence_of_vertices(const Cell *cell, Value vector) {
    Terms *terms = cell->c->terms;
    const Term *sum = term_number(terms, 0);
    for (int end = 1; end < cell->end_count; end++)
        for (int i = 0; i < 3; i++)
            sum =
                term_plus(terms, sum,
                          term_times(terms, cell->gradients[end][i], rise_of(cell, vector.terms[i], 0, end)));
    return carried_between(cell->c->model, sum, cell->set, COURANT_VERTICES);
}

static const Term *divergence_of_cells(const Cell *cell, Value vector) {
    Terms *terms = cell->c->terms;
    const Term *inflows[COURANT_MAX_ENDS];
    for (int end = 0; end < cell->end_count; end++) {
        inflows[end] = term_number(terms, 0);
        for (int i = 0; i < 3; i++)
            inflows[end] = term_minus(
                terms, inflows[end],
                term_times(terms, term_times(terms, cell->size, cell->gradients[end][i]), vector.terms[i]));
    }
    return per_size(cell, inflows, outflow_of(cell->c, vector));
}

Value mesh_div(Checker *c, const Call *call) {
    const Value of = call->values[0];
    if ((of.shape.rank == 2 ? of.shape.columns : of.shape.rows) != 3)
        return error_at(c, call->arguments[0]->span,
                        "on a mesh, 'div' takes a vector of 3 or a matrix of such rows, but this is %s",
                        describe(c, of));
    const Cell cell = cell_of(c);
    const Value divergence =
        new_value(c, of.shape.rank == 2 ? vector_shape(of.shape.rows) : (Shape){0, 1, 1});
    const bool is_on_cells =
        place_of(of).is_anchored && courant_set_of(place_of(of).stagger) > COURANT_VERTICES;
    for (int row = 0; row < size_of(divergence); row++)
        divergence.terms[row] = (is_on_cells ? divergence_of_cells : divergence_of_vertices)(
            &cell, of.shape.rank == 2 ? row_of(of, row) : of);
    return divergence;
}

// On a triangle, this is half the cotangent of the angle opposite.
static const Term *conductance_of(const Cell *cell, int first, int second) {
    Terms *terms = cell->c->terms;
    const Term *sum = term_number(terms, 0);
    for (int i = 0; i < 3; i++)
        sum =
            term_minus(terms, sum, term_times(terms, cell->gradients[first][i], cell->gradients[second][i]));
    return term_times(terms, cell->size, sum);
}

Value mesh_laplacian(Checker *c, const Call *call) {
    if (!need_vertices(c, call))
        return FAILED;
    const Cell cell = cell_of(c);
    const Value result = new_value(c, call->values[0].shape);
    for (int i = 0; i < size_of(result); i++) {
        const Term *inflows[COURANT_MAX_ENDS];
        for (int end = 0; end < cell.end_count; end++) {
            inflows[end] = term_number(c->terms, 0);
            for (int other = 0; other < end; other++) {
                const Term *flow = term_times(c->terms, conductance_of(&cell, other, end),
                                              rise_of(&cell, call->values[0].terms[i], end, other));
                inflows[end] = term_plus(c->terms, inflows[end], flow);
                inflows[other] = term_minus(c->terms, inflows[other], flow);
            }
        }
        result.terms[i] = per_size(&cell, inflows, inflow_of(c, call->values[0].terms[i]));
    }
    return result;
}
