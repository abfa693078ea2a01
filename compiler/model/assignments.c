// Assignments, and the locals of a block.
#include <string.h>

#include "compiler/model/checker.h"

void note_change(Checker *c, Quantity *target) {
    target->is_assigned = true;
    c->changed_state |= target->kind == QUANTITY_STATE;
    target->is_stepped |= c->in_step_block && target->kind == QUANTITY_STATE;
}

static void add_assignment(Checker *c, Action *action, Quantity *target, const Term *value) {
    PUSH(c->arena, action->assignments, (Assignment){target, value});
    note_change(c, target);
    if (target->kind != QUANTITY_STATE)
        return;
    note_infinity(c, target, value);

    PUSH(c->arena, c->updates, (Update){action->span, target, value, .is_occasional = !c->in_step_block});
}

void assign(Checker *c, Value target, const Term *value, Span span) {
    add_assignment(c, begin_action(c, ACTION_ASSIGN, span), target.terms[0]->quantity, value);
}

// ---- Assignment ----

static const char *mend_for_target(Checker *c, const Expr *expr, Value target) {
    if (expr->kind == EXPR_NAME && local_binding(c, expr->name.text))
        return "a let, a loop's name and an argument that is not a field or a var all keep their values";
    if (expr->kind == EXPR_NAME)
        return visible_symbol(c, expr->name.text) ? "declare it with var or field" : "it is built in";
    if (expr->kind == EXPR_CALL && find_word(expr->name.text, (const char *[]){"dt", "dtt", NULL}) >= 0)
        return "an equation belongs at the top level, and a block sets dt(...) only under a dtt equation";
    if (target.kind == VALUE_NUMBERS && target.terms[0]->kind == TERM_SAMPLE)
        return "to change some points of a field, write it as in u = 1 where abs(x - 0.5) < dx";
    return "only a field, a var or a fixed component of one can";
}

static Value check_target(Checker *c, const Expr *expr) {
    const Value target = check_expr(c, expr);
    if (failed(target) || target.is_assignable)
        return target;
    return error_at(c, expr->span, "'%s' cannot be assigned to; %s", span_text(c->arena, expr->span),
                    mend_for_target(c, expr, target));
}

static Value new_contents(Checker *c, const Stmt *stmt, int index, Value target, const Term *where) {
    const Expr *expr = stmt->values.items[index];
    const char *name = span_text(c->arena, stmt->targets.items[index]->span);
    Value value = need_numbers(c, check_expr(c, expr), expr->span, "a state");
    if (stmt->op != OPERATOR_NONE)
        value = arithmetic(c, stmt->op, target, value, expr->span);
    if (failed(value) || failed(target))
        return FAILED;
    if (!same_shape(value, target))
        return error_at(c, expr->span, "'%s' is %s, but this is %s", name, describe(c, target),
                        describe(c, value));
    if (where)
        value = choose(c, where, value, target, expr->span);
    if (place_of(value).is_placed && !place_of(target).is_placed)
        return error_at(
            c, expr->span,
            "'%s' is one value, but it is given one for every point; reduce that with max, mean or integral",
            name);
    if (traits_of(value) & HAS_NOISE)
        return error_at(c, expr->span, "noise() has a meaning only in an equation; here use gaussian()");
    return value;
}

static void add_assignments(Checker *c, Action *action, Value target, Value value, Span span) {
    for (int i = 0; i < size_of(value); i++) {
        Quantity *quantity = target.terms[i]->quantity;
        EACH (earlier, action->assignments)
            if (earlier->target == quantity)
                error_at(c, span, "'%s' is assigned to twice in this statement", quantity->name);
        add_assignment(c, action, quantity, value.terms[i]);
    }
}

void check_assignment(Checker *c, const Stmt *stmt) {
    if (stmt->targets.count != stmt->values.count) {
        error_at(c, stmt->span, "this has %d on the left and %d on the right; they must match",
                 stmt->targets.count, stmt->values.count);
        return;
    }
    Action *action = begin_action(c, ACTION_ASSIGN, stmt->span);
    c->at.draw_label = span_text(c->arena, stmt->targets.items[0]->span);
    const Term *where =
        stmt->filter ? need_scalar(c, check_expr(c, stmt->filter), stmt->filter->span, "a condition") : NULL;
    for (int i = 0; i < stmt->targets.count; i++) {
        const Value target = check_target(c, stmt->targets.items[i]);
        add_assignments(c, action, target, new_contents(c, stmt, i, target, where),
                        stmt->targets.items[i]->span);
    }
}

// ---- Locals ----

static void assign_definitions(Checker *c, Value local) {
    for (int i = 0; i < size_of(local); i++)
        add_assignment(c, c->at.action, local.terms[i]->quantity, local.terms[i]->quantity->definition);
}

// A let with a place is kept as each of its readers wants it, so that it has its definition's stencils and
// walls. One that draws has values of its own instead, since all its readers must see the same numbers.
static void freeze_component(Checker *c, Quantity *quantity, const Term **term) {
    const Term *definition = quantity->definition;
    quantity->is_unwatched = true;
    if (quantity->place.is_placed && !(definition->traits & HAS_DRAW))
        return;
    quantity->kind = QUANTITY_LOCAL;
    quantity->place.is_anchored = quantity->place.is_placed;
    *term = term_make(c->terms,
                      (Term){.kind = TERM_QUANTITY, .quantity = quantity, .is_truth = definition->is_truth});
}

static const Neighbourhood *freeze_search(Checker *c, Name name, const Neighbourhood *near) {
    Neighbourhood *frozen = arena_copy(c->arena, near, sizeof *near);
    frozen->places = freeze(c, name, near->places);
    frozen->centre = freeze(c, name, near->centre);
    frozen->radius = freeze(c, name, scalar(c, near->radius)).terms[0];
    return frozen;
}

// What no assignment can change needs no copy, and stays usable wherever a constant is.
Value freeze(Checker *c, Name name, Value value) {
    value.is_assignable = false;
    if (value.member.near && value.kind == VALUE_SET)
        value.member.near = freeze_search(c, name, value.member.near);
    if (!(traits_of(value) & (READS_STATE | HAS_DRAW)))
        return value;
    const Value frozen = declare_family(c, QUANTITY_FROZEN, name, value, NULL);
    for (int i = 0; i < size_of(frozen); i++)
        freeze_component(c, frozen.terms[i]->quantity, &frozen.terms[i]);
    assign_definitions(c, frozen);
    PUSH(c->arena, c->freezes, c->at.action);
    return frozen;
}

Value new_counter(Checker *c, Name name, const Term *first) {
    const Value counter = declare_family(c, QUANTITY_LOCAL, name, scalar(c, first), NULL);
    counter.terms[0]->quantity->is_unwatched = true;
    assign_definitions(c, counter);
    return counter;
}

Quantity *new_hidden(Checker *c, const char *name, Place place, int family) {
    place.is_anchored = place.is_placed;
    const Value zero = scalar(c, term_number(c->terms, 0));
    Quantity *hidden =
        declare_family(c, QUANTITY_LOCAL, (Name){name, c->terms->span}, zero, &place).terms[0]->quantity;
    hidden->is_assigned = hidden->is_unwatched = true;
    hidden->family = family == COURANT_NONE ? hidden->family : family;
    return hidden;
}

static bool hides_state(const Checker *c, const char *name) {
    for (const Binding *outer = c->at.locals; outer; outer = outer->outer, spend(STEPS_FOR_NODE))
        if (strcmp(outer->name, name) == 0)
            return true;
    const Symbol *symbol = visible_symbol(c, name);
    return symbol && (symbol->declaration->kind == STMT_VAR || symbol->declaration->kind == STMT_FIELD);
}

static void declare_local(Checker *c, Name name, Value value) {
    const bool hides = hides_state(c, name.text);
    bind_local(c, name, value);
    c->at.locals->hider = hides ? name.span : (Span){0};
}

void check_local(Checker *c, const Stmt *stmt) {
    const Name name = stmt->kind == STMT_LET ? stmt->names.items[0] : stmt->name;
    begin_action(c, ACTION_ASSIGN, stmt->span);
    c->at.draw_label = name.text;
    if (stmt->kind != STMT_LET) {
        const Value local = declare_storage(c, stmt, QUANTITY_LOCAL);
        assign_definitions(c, local);
        declare_local(c, name, local);
        return;
    }
    const Value *values = check_let_values(c, stmt);
    const bool has_noise = traits_of(values[0]) & HAS_NOISE;
    if (has_noise)
        error_at(c, stmt->value->span, "noise() has a meaning only in an equation; here use gaussian()");
    for (int i = 0; i < stmt->names.count; i++)
        declare_local(c, stmt->names.items[i],
                      freeze(c, stmt->names.items[i], has_noise ? FAILED : values[i]));
}
