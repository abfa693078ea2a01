// grad, div and laplacian on a mesh, by linear elements with lumped sizes. Nothing flows across its boundary.
#include "compiler/model/builtins.h"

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
    return term_binary(terms, OP_SUBTRACT, term_at_end(terms, term, cell->set, to),
                       term_at_end(terms, term, cell->set, from));
}

// From what each cell sends to each of its ends.
static const Term *per_size(const Cell *cell, const Term *const *inflows) {
    Checker *c = cell->c;
    const Term *sum = term_number(c->terms, 0);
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
    }
    return gradient;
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
    for (int row = 0; row < size_of(divergence); row++) {
        const Term *inflows[COURANT_MAX_ENDS];
        for (int end = 0; end < cell.end_count; end++) {
            inflows[end] = term_number(c->terms, 0);
            for (int i = 0; i < 3; i++)
                inflows[end] =
                    term_minus(c->terms, inflows[end],
                               term_times(c->terms, term_times(c->terms, cell.size, cell.gradients[end][i]),
                                          of.terms[(3 * row) + i]));
        }
        divergence.terms[row] = per_size(&cell, inflows);
    }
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
        result.terms[i] = per_size(&cell, inflows);
    }
    return result;
}
