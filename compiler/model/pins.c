// `on` for a set, or for a mesh's boundary: the points whose values are given.
#include <string.h>

#include "compiler/model/checker.h"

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

static void add_pin(Checker *c, Quantity *quantity, Pin pin, Span span) {
    PUSH(c->arena, quantity->pins, pin);
    if (quantity->velocity)
        PUSH(c->arena, quantity->velocity->pins,
             (Pin){pin.where, pin.value ? speed_of(c, pin.value, span) : NULL});
}

// With no flux across it, a boundary is as it would be without any condition.
static const Expr *freed_by(const Relation *relation) {
    const Expr *left = relation->left;
    const bool is_slope =
        left->kind == EXPR_CALL && strcmp(left->name.text, "dn") == 0 && left->arguments.count == 1;
    return is_slope ? left->arguments.items[0].value : NULL;
}

static bool is_zero(Value value) {
    bool is_all = true;
    for (int i = 0; i < size_of(value); i++)
        is_all &= term_is_number(value.terms[i], 0);
    return is_all;
}

static bool fits(Checker *c, const Relation *relation, Value left, Value right, int set) {
    const int own = courant_set_of(place_of(left).stagger);
    if (relation->op != OPERATOR_EQUAL || !left.is_assignable || !place_of(left).is_placed)
        error_at(c, relation->span,
                 "a pin gives a field, or a component of one, its value: as in pos = [0, 0]");
    else if (own != set)
        error_at(c, relation->left->span, "this is on the %s, not on the %s",
                 own ? c->model->sets.items[own].name : "grid", c->model->sets.items[set].name);
    else if (freed_by(relation) && !is_zero(right))
        not_supported(c, relation->span, "a slope other than 0 on a mesh's boundary");
    else if (!same_shape(left, right) && !freed_by(relation))
        error_at(c, relation->span, "the left side is %s and the right side %s", describe(c, left),
                 describe(c, right));
    else
        return need_no_chance(c, right, relation->right->span, "a pin");
    return false;
}

static void check_pin(Checker *c, const Relation *relation, const Term *where, int set) {
    const Expr *subject = freed_by(relation) ? freed_by(relation) : relation->left;
    const Value left = need_numbers(c, check_expr(c, subject), subject->span, "a pin");
    const Value right = need_numbers(c, check_expr(c, relation->right), relation->right->span, "a pin");
    if (failed(left) || failed(right) || !fits(c, relation, left, right, set))
        return;
    for (int i = 0; i < size_of(left); i++)
        add_pin(c, left.terms[i]->quantity, (Pin){where, freed_by(relation) ? NULL : right.terms[i]},
                relation->span);
}

void check_pins(Checker *c, const Stmt *on) {
    EACH (target, on->targets) {
        const int set = set_of_target(c, *target);
        c->at.draw_label = span_text(c->arena, on->span);
        const Term *where = set > 0 ? check_choice(c, on, *target, set) : NULL;
        for (int i = 0; where && i < on->relations.count; i++)
            check_pin(c, &on->relations.items[i], where, set);
    }
}
