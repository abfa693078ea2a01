// A term's value at one corner of an element: of a cell, for an integral; or of a facet of the boundary.
#include "compiler/model/corners.h"

static bool is_outward(const Term *term) {
    return term->kind == TERM_GEOMETRY && term->count >= GEOMETRY_OUTWARD;
}

static bool is_of_vertices(const Term *term) {
    return term->place.is_anchored && courant_set_of(term->place.stagger) == COURANT_VERTICES;
}

static bool is_open_let(const Term *term) {
    return term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET;
}

const Term *outward_on_facets(Checker *c, int axis) {
    return outward_on(c->model, mesh_facets(c->model), axis);
}

// The gradient as the cells have it along the boundary, and with the given slope across.
static const Term *gradient_at(Corner *corner, const Slope *slope, const Term *across) {
    Checker *c = corner->c;
    Terms *terms = c->terms;
    const Term *along[3], *excess = across;
    for (int i = 0; i < 3; i++) {
        along[i] = term_at_end(terms, slope->whole[i], corner->set, corner->end);
        excess = term_minus(terms, excess, term_times(terms, outward_on_facets(c, i), along[i]));
    }
    return term_plus(terms, along[slope->axis], term_times(terms, excess, outward_on_facets(c, slope->axis)));
}

static const Term *operation_at(Corner *corner, const Term *term) {
    Term copy = *term;
    bool is_same = true;
    for (int i = 0; i < term->arity; i++) {
        copy.arguments[i] = at_corner(corner, term->arguments[i]);
        is_same &= copy.arguments[i] == term->arguments[i];
    }
    return is_same ? term : term_make(corner->c->terms, copy);
}

// ---- Tests of the position ----

// A formula of the position and the normal, with its lets written out; or null for anything else.
static const Term *as_formula(Checker *c, const Term *term, int depth) {
    enum { DEEPEST = 16 }; // since shared parts are copied
    if (!term->place.is_placed || term->kind == TERM_REST || term->kind == TERM_GEOMETRY)
        return term;
    if (is_open_let(term))
        return as_formula(c, term->quantity->definition, depth);
    if (term->kind != TERM_OPERATION || depth > DEEPEST)
        return NULL;
    Term copy = *term;
    for (int i = 0; i < term->arity; i++) {
        copy.arguments[i] = as_formula(c, term->arguments[i], depth + 1);
        if (!copy.arguments[i])
            return NULL;
    }
    return term_make(c->terms, copy);
}

// A facet is on one side of such a test as a whole: that of its ends, or if they differ that of its middle.
// The middle alone would miss a curved boundary, whose facets cut inside it.
static const Term *test_on_facet(Checker *c, const Term *test) {
    Terms *terms = c->terms;
    const Term *all = term_number(terms, 1), *any = term_number(terms, 0);
    for (int end = 0; end < facet_end_count(c); end++) {
        Corner corner = facet_corner(c, end);
        const Term *there = operation_at(&corner, test);
        all = term_binary(terms, OP_AND, all, there);
        any = term_binary(terms, OP_OR, any, there);
    }
    return term_binary(terms, OP_OR, all, term_binary(terms, OP_AND, any, test));
}

// ---- Any term ----

static const Term *find_at_corner(Corner *corner, const Term *term) {
    Checker *c = corner->c;
    const Slope *slope = corner->slope_of ? table_get(&c->gradients, &term->id, sizeof term->id) : NULL;
    const Term *across = slope ? corner->slope_of(corner, slope->of) : NULL;
    if (across)
        return gradient_at(corner, slope, across);
    if (!corner->is_on_facet && is_of_vertices(term))
        return term_at_end(c->terms, term, corner->set, corner->end);
    if (term->kind == TERM_OPERATION) {
        const bool is_test = term->op == OP_LESS || term->op == OP_AT_MOST || term->op == OP_EQUAL;
        const Term *formula = corner->is_on_facet && is_test ? as_formula(c, term, 0) : NULL;
        return formula ? test_on_facet(c, formula) : operation_at(corner, term);
    }
    if (is_open_let(term)) {
        const Term *opened = at_corner(corner, term->quantity->definition);
        return opened == term->quantity->definition ? term : opened;
    }
    if (is_outward(term))
        return outward_on_facets(c, term->count - GEOMETRY_OUTWARD);
    return corner->is_on_facet ? term_at_end(c->terms, term, corner->set, corner->end) : term;
}

const Term *at_corner(Corner *corner, const Term *term) {
    if (!term->place.is_placed)
        return term;
    const Term *known = table_get(&corner->done, &term->id, sizeof term->id);
    if (!known) {
        known = find_at_corner(corner, term);
        table_put(corner->c->arena, &corner->done, &term->id, sizeof term->id, known);
    }
    return known;
}

Corner facet_corner(Checker *c, int end) {
    return (Corner){.c = c, .set = mesh_facets(c->model), .end = end, .is_on_facet = true};
}

int facet_end_count(const Checker *c) {
    return c->model->sets.items[mesh_facets(c->model)].end_count;
}

const Term *mean_of_corners(Checker *c, const Term *term, int set, bool is_on_facet) {
    const int count = c->model->sets.items[set].end_count;
    const Term *sum = term_number(c->terms, 0);
    for (int end = 0; end < count; end++) {
        const Term *each =
            at_corner(&(Corner){.c = c, .set = set, .end = end, .is_on_facet = is_on_facet}, term);
        if (each == term)
            return term;
        sum = term_plus(c->terms, sum, each);
    }
    return term_over(c->terms, sum, term_number(c->terms, count));
}
