// `on` for a set, or for a mesh's boundary: the points whose values or slopes are given.
#include "compiler/model/builtins.h"

static bool is_mesh_boundary(Checker *c, const Expr *target) {
    return c->mesh_statement && is_keyword(c, target, "boundary");
}

bool pins_elements(Checker *c, const Stmt *on) {
    const Expr *first = on->targets.items[0];
    if (!c->model->sets.count)
        return false;
    const Symbol *symbol = first->kind == EXPR_NAME ? visible_symbol(c, first->name.text) : NULL;
    return !c->grid_statement || (symbol && symbol->declaration->kind != STMT_EXCLUDE);
}

static int set_of_target(Checker *c, const Expr *target) {
    if (is_mesh_boundary(c, target))
        return COURANT_VERTICES;
    const int set = target->kind == EXPR_NAME ? set_named(c, target->name) : COURANT_GRID;
    if (set == COURANT_GRID)
        error_at(
            c, target->span,
            "this is not a set%s; choose some of its elements with 'where', as in: on %s where index == 0",
            c->mesh_statement ? " or 'boundary'" : "",
            c->model->sets.items[c->mesh_statement ? COURANT_VERTICES : COURANT_FIRST_OWN_SET].name);
    return set;
}

// A condition that could change is kept as it was at the start, in a field of its own.
static const Term *as_at_start(Checker *c, const Term *where, int set, Span span) {
    if (!(where->traits & CHANGES))
        return where;
    const Place place = {.is_placed = true, .is_anchored = true, .stagger = courant_on_set(set)};
    const Name name = {arena_format(c->arena, "pins_%d", c->families.count), span};
    return declare_family(c, QUANTITY_STATE, name, scalar(c, where), &place).terms[0];
}

static const Term *check_choice(Checker *c, const Stmt *on, const Expr *target, int set) {
    const Term *where = on->filter
                            ? need_scalar(c, check_expr(c, on->filter), on->filter->span, "a condition")
                            : term_number(c->terms, 1);
    if (!where ||
        (where->traits & HAS_NOISE && !need_no_chance(c, scalar(c, where), on->span, "a pin's 'where'")))
        return NULL;
    where = as_at_start(c, where, set, on->span);
    return is_mesh_boundary(c, target)
               ? term_binary(c->terms, OP_AND, term_rest(c->terms, COURANT_REST_BOUNDARY), where)
               : where;
}

// A pinned point moves as its value does.
static const Term *speed_of(Checker *c, const Term *value, Span span) {
    Terms *terms = c->terms;
    const Reads reads = term_reads(c->model, value, READS_DIRECTLY);
    EACH (state, c->model->unknowns)
        if (reads_quantity(reads, *state))
            not_supported(c, span, "a pin under dtt that follows another state's equation");
    const Term *time = term_make(terms, (Term){.kind = TERM_SLOT, .slot = COURANT_SLOT_TIME});
    return value->traits & READS_TIME
               ? term_make(terms, (Term){.kind = TERM_PARTIAL, .arity = 2, .arguments = {value, time}})
               : term_number(terms, 0);
}

static void add_pin(Checker *c, Quantity *quantity, Pin pin) {
    PUSH(c->arena, quantity->pins, pin);
    if (quantity->velocity)
        PUSH(c->arena, quantity->velocity->pins,
             (Pin){pin.where, pin.is_slope ? term_number(c->terms, 0) : speed_of(c, pin.value, pin.span),
                   pin.is_slope, pin.span});
}

const Term *unless_pinned(Checker *c, const Quantity *quantity, const Term *change) {
    const Term *result = change;
    EACH (pin, quantity->pins)
        result = term_select(c->terms, pin->where, pin->is_slope ? change : term_number(c->terms, 0), result);
    return result;
}

// ---- Slopes ----

Value mesh_dn(Checker *c, const Call *call) {
    Rim *rim = c->at.rim;
    const Value of = call->values[0];
    if (!rim || !rim->is_condition)
        return error_at(c, call->expr->span,
                        "on a mesh, 'dn' stands only in a condition after 'on boundary'; elsewhere write "
                        "dot(grad(...), normal)");
    if (!of.is_assignable || courant_set_of(place_of(of).stagger) != COURANT_VERTICES)
        return error_at(c, call->arguments[0]->span,
                        "on a mesh, 'dn' takes a field on the vertices, or a component of one");
    if (!failed(rim->subject) &&
        (rim->subject.terms[0]->quantity != of.terms[0]->quantity || !same_shape(rim->subject, of)))
        return error_at(c, call->expr->span, "a condition on a mesh has the slope of only one field");
    if (failed(rim->subject)) {
        rim->subject = of;
        rim->slope =
            declare_family(c, QUANTITY_LOCAL, (Name){"dn", call->expr->span}, new_value(c, of.shape), NULL);
    }
    return rim->slope;
}

// The hidden slope stays 0, so the residual and its derivative by that give the true one.
static const Term *solve_for_slope(Checker *c, const Rim *rim, const Term *residual, int index) {
    const Term *slope = rim->slope.terms[index];
    Quantity *hidden = slope->quantity;
    const Reads reads = term_reads(c->model, residual, READS_DIRECTLY);
    bool is_plain = term_is_affine_in(c->arena, residual, (QuantityList){&hidden, 1, 1});
    for (int i = 0; i < size_of(rim->slope); i++)
        is_plain &= reads_quantity(reads, rim->slope.terms[i]->quantity) == (i == index);
    const Term *factor =
        term_make(c->terms, (Term){.kind = TERM_PARTIAL, .arity = 2, .arguments = {residual, slope}});
    return is_plain ? term_unary(c->terms, OP_NEGATE, term_over(c->terms, residual, factor)) : NULL;
}

static void add_slopes(Checker *c, const Relation *relation, const Rim *rim, Value left, Value right,
                       const Term *where) {
    for (int i = 0; i < size_of(left); i++) {
        const bool is_bare = same_shape(left, rim->slope) && left.terms[i] == rim->slope.terms[i] &&
                             !(right.terms[i]->traits & READS_STATE);
        const Term *slope = right.terms[i];
        if (!is_bare)
            slope = same_shape(left, rim->slope)
                        ? solve_for_slope(c, rim, term_minus(c->terms, left.terms[i], right.terms[i]), i)
                        : NULL;
        if (!slope) {
            error_at(c, relation->span,
                     "on a mesh, a condition is linear in the slope, and has an equation for each of its "
                     "components");
            return;
        }
        add_pin(c, rim->subject.terms[i]->quantity, (Pin){where, slope, true, relation->span});
    }
}

// ---- The statement ----

static void add_values(Checker *c, const Relation *relation, Value left, Value right, const Term *where,
                       int set) {
    const int own = courant_set_of(place_of(left).stagger);
    if (!left.is_assignable || !place_of(left).is_placed)
        error_at(c, relation->span,
                 "a pin gives a field, or a component of one, its value: as in pos = [0, 0]");
    else if (own != set)
        error_at(c, relation->left->span, "this is on the %s, not on the %s",
                 own ? c->model->sets.items[own].name : "grid", c->model->sets.items[set].name);
    else
        for (int i = 0; i < size_of(left); i++)
            add_pin(c, left.terms[i]->quantity, (Pin){where, right.terms[i], false, relation->span});
}

static void check_pin(Checker *c, const Relation *relation, const Term *where, int set) {
    const Value left = need_numbers(c, check_expr(c, relation->left), relation->left->span, "a condition");
    const Value right = need_numbers(c, check_expr(c, relation->right), relation->right->span, "a condition");
    if (failed(left) || failed(right) || !need_no_chance(c, right, relation->right->span, "a condition"))
        return;
    c->terms->span = relation->span;
    if (relation->op != OPERATOR_EQUAL)
        error_at(c, relation->span, "a condition is an equation, with '='");
    else if (!same_shape(left, right))
        error_at(c, relation->span, "the left side is %s and the right side %s", describe(c, left),
                 describe(c, right));
    else if (c->at.rim && !failed(c->at.rim->subject))
        add_slopes(c, relation, c->at.rim, left, right, where);
    else
        add_values(c, relation, left, right, where, set);
}

void check_pins(Checker *c, const Stmt *on) {
    EACH (target, on->targets) {
        const int set = set_of_target(c, *target);
        c->at.draw_label = span_text(c->arena, on->span);
        Rim rim = {0};
        c->at.rim = is_mesh_boundary(c, *target) ? &rim : NULL;
        const Term *where = set > 0 ? check_choice(c, on, *target, set) : NULL;
        for (int i = 0; where && i < on->relations.count; i++) {
            rim = (Rim){.is_condition = true};
            check_pin(c, &on->relations.items[i], where, set);
        }
        c->at.rim = NULL;
    }
}
