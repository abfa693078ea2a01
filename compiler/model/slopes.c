// Conditions on a mesh's boundary that give slopes or fluxes. They hold on its facets, corner by corner.
#include "compiler/model/builtins.h"
#include "compiler/model/corners.h"

enum { MOST_COUPLED_SLOPES = 6 };

static Quantity *field_named(Checker *c, const Term *term) {
    const Quantity *named = named_quantity(term);
    return named && named->kind == QUANTITY_STATE && courant_set_of(named->place.stagger) == COURANT_VERTICES
               ? c->model->quantities.items[named->id]
               : NULL;
}

// ---- The slopes that an equation is about ----

static const Term *hidden_slope(Checker *c, Rim *rim, Quantity *field, bool may_add) {
    for (int i = 0; i < rim->fields.count; i++)
        if (rim->fields.items[i] == field)
            return term_quantity(c->terms, rim->slopes.items[i]);
    if (!may_add)
        return NULL;
    const Name name = {"dn", c->terms->span};
    const Value slope = declare_family(c, QUANTITY_LOCAL, name, scalar(c, term_number(c->terms, 0)), NULL);
    PUSH(c->arena, rim->fields, field);
    PUSH(c->arena, rim->slopes, slope.terms[0]->quantity);
    return slope.terms[0];
}

Value mesh_dn(Checker *c, const Call *call) {
    const Value of = call->values[0];
    if (!c->at.rim || !c->at.rim->is_condition)
        return error_at(c, call->expr->span,
                        "on a mesh, 'dn' stands only in a condition after 'on boundary'; elsewhere write "
                        "dot(grad(...), normal)");
    const Value slope = new_value(c, of.shape);
    for (int i = 0; i < size_of(of); i++) {
        Quantity *field = field_named(c, of.terms[i]);
        if (!field)
            return error_at(c, call->arguments[0]->span,
                            "on a mesh, 'dn' takes a field on the vertices, or a component of one");
        slope.terms[i] = hidden_slope(c, c->at.rim, field, true);
    }
    return slope;
}

typedef struct Hunt {
    Checker *c;
    QuantityList fields;
} Hunt;

static void note_gradient(void *context, const Term *term) {
    Hunt *hunt = context;
    const Slope *slope = table_get(&hunt->c->gradients, &term->id, sizeof term->id);
    Quantity *field = slope ? field_named(hunt->c, slope->of) : NULL;
    if (field)
        PUSH(hunt->c->arena, hunt->fields, field);
}

static QuantityList fields_under_gradients(Checker *c, Value value) {
    Hunt hunt = {.c = c};
    Table seen = {0};
    for (int i = 0; i < size_of(value); i++)
        term_walk(c->arena, &seen, value.terms[i], note_gradient, &hunt);
    return hunt.fields;
}

bool reads_gradient(Checker *c, Value value) {
    return fields_under_gradients(c, value).count > 0;
}

static const Term *unknown_slope(Corner *corner, const Term *of) {
    return hidden_slope(corner->c, corner->context, field_named(corner->c, of), false);
}

// The hidden slopes stay 0, so the residuals and their derivatives by those give the true ones.
static Value solve_at_corner(Checker *c, Rim *rim, Value residual, int end) {
    Corner corner = facet_corner(c, end);
    corner.slope_of = unknown_slope;
    corner.context = rim;
    const int count = size_of(residual);
    const Value rest = new_value(c, residual.shape), factors = new_value(c, matrix_shape(count, count));
    for (int i = 0; i < count; i++) {
        rest.terms[i] = at_corner(&corner, residual.terms[i]);
        if (!term_is_affine_in(c->arena, rest.terms[i], rim->slopes))
            return FAILED;
        for (int j = 0; j < count; j++) {
            const Term *by = term_quantity(c->terms, rim->slopes.items[j]);
            *entry_of(factors, i, j) = term_make(
                c->terms, (Term){.kind = TERM_PARTIAL, .arity = 2, .arguments = {rest.terms[i], by}});
        }
    }
    const Value inverse = builtin_inverse(c, &(Call){.values = {factors}});
    const Value slopes = new_value(c, vector_shape(count));
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            slopes.terms[i] = term_minus(c->terms, slopes.terms[i],
                                         term_times(c->terms, *entry_of(inverse, i, j), rest.terms[j]));
    return slopes;
}

// As in `dn(u) = 1`.
static bool is_bare(const Rim *rim, Value left, Value right) {
    bool is_plain = !(traits_of(right) & READS_STATE);
    for (int i = 0; i < size_of(left); i++)
        is_plain &= left.terms[i]->kind == TERM_QUANTITY && left.terms[i]->quantity == rim->slopes.items[i];
    return is_plain;
}

static Value slopes_at_corner(Checker *c, Rim *rim, Value left, Value right, int end) {
    const Value each = new_value(c, left.shape);
    const bool is_given = is_bare(rim, left, right);
    Corner corner = facet_corner(c, end);
    for (int i = 0; i < size_of(each); i++)
        each.terms[i] = is_given ? at_corner(&corner, right.terms[i])
                                 : term_minus(c->terms, left.terms[i], right.terms[i]);
    if (is_given)
        return each;
    return size_of(each) <= MOST_COUPLED_SLOPES ? solve_at_corner(c, rim, each, end) : FAILED;
}

static bool find_slopes(Checker *c, Span span, Value left, Value right, ValueList *at_ends) {
    Rim *rim = c->at.rim;
    if (rim->fields.count != size_of(left))
        return !failed(
            error_at(c, span, "on a mesh, a condition has an equation for each slope, but this has %d for %d",
                     size_of(left), rim->fields.count));
    for (int end = 0; end < facet_end_count(c); end++) {
        PUSH(c->arena, *at_ends, slopes_at_corner(c, rim, left, right, end));
        if (failed(at_ends->items[end]))
            return !failed(error_at(c, span,
                                    "on a mesh, a condition is linear in the slopes, and couples at most %d",
                                    MOST_COUPLED_SLOPES));
    }
    return true;
}

// ---- Where they hold ----

static const Term *is_facet(Checker *c) {
    return term_binary(c->terms, OP_LESS, term_number(c->terms, 0), facet_size(c->model));
}

static const Term *holds_on_facets(Checker *c, const Term *where) {
    const Term *holds = is_facet(c);
    for (int end = 0; end < facet_end_count(c); end++) {
        Corner corner = facet_corner(c, end);
        holds = term_binary(c->terms, OP_AND, holds, at_corner(&corner, where));
    }
    return holds;
}

// A vertex goes free once later statements give slopes on all the facets around it.
static void release(Checker *c, Pin *pin, const Term *facets) {
    Terms *terms = c->terms;
    pin->released = pin->released ? term_binary(terms, OP_OR, pin->released, facets) : facets;
    const Term *keeps = term_binary(terms, OP_AND, is_facet(c), term_unary(terms, OP_NOT, pin->released));
    const Term *each = term_select(terms, keeps, term_number(terms, 1), term_number(terms, 0));
    const Term *count = term_number(terms, 0);
    for (int end = 0; end < facet_end_count(c); end++)
        count = term_plus(terms, count, term_collected(c->model, each, mesh_facets(c->model), end));
    pin->where =
        term_binary(terms, OP_AND, pin->where, term_binary(terms, OP_LESS, term_number(terms, 0), count));
}

static void add_slope(Checker *c, Quantity *field, Pin slope) {
    EACH (pin, field->pins) {
        if (pin->is_slope || !pin->on_boundary || pin->on_boundary == c->at.rim->statement)
            continue;
        if (slope.where->traits & CHANGES)
            error_at(c, slope.span,
                     "this would take over from a pin, so its 'where' cannot change during the run; write "
                     "it before the pin");
        if (c->at.rim->statement->filter == NULL && !field->is_velocity)
            warn_at(c, slope.span,
                    "this takes over from the pin of '%s' on all the boundary; for both to hold, write them "
                    "in one "
                    "block: on boundary { ...; ... }",
                    field->name);
        release(c, pin, slope.where);
    }
    PUSH(c->arena, field->pins, slope);
}

void add_slopes(Checker *c, const Relation *relation, Value left, Value right, const Term *where) {
    Rim *rim = c->at.rim;
    const Value sides[] = {left, right};
    for (int side = 0, has_dn = rim->fields.count; !has_dn && side < 2; side++) {
        const QuantityList fields = fields_under_gradients(c, sides[side]);
        EACH (field, fields)
            hidden_slope(c, rim, *field, true);
    }
    ValueList slopes = {0};
    if (!find_slopes(c, relation->span, left, right, &slopes))
        return;
    const Term *facets = holds_on_facets(c, where), *zero = term_number(c->terms, 0);
    for (int i = 0; i < rim->fields.count; i++) {
        Pin pin = {.where = facets, .value = zero, .is_slope = true, .span = relation->span};
        Quantity *field = rim->fields.items[i];
        if (field->velocity)
            add_slope(c, field->velocity, pin);
        for (int end = 0; end < slopes.count; end++) {
            pin.slopes[end] = slopes.items[end].terms[i];
            pin.value = term_plus(c->terms, pin.value, pin.slopes[end]);
        }
        add_slope(c, field, pin);
    }
}
