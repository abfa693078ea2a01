// `expect`, taken apart into the comparisons that a failure can show.
#include "compiler/model/checker.h"

typedef struct Expectation {
    Checker *c;
    Action *action;
    const Term *tolerance;
    bool used_tolerance;
} Expectation;

static void add_truth(Expectation *e, const Term *truth, Span span) {
    if (truth)
        PUSH(e->c->arena, e->action->claims, (Claim){.span = span, .label = "", .left = truth});
}

static void add_comparison(Expectation *e, const Expr *expr) {
    Checker *c = e->c;
    Value left;
    Value right;
    check_operands(c, expr, &left, &right);
    e->used_tolerance |= expr->op == OPERATOR_EQUAL && left.kind != VALUE_TEXT;
    if (left.kind != VALUE_NUMBERS || right.kind != VALUE_NUMBERS) {
        add_truth(e, need_scalar(c, arithmetic(c, expr->op, left, right, expr->span), expr->span, "a claim"),
                  expr->span);
        return;
    }
    // A bound may be one number for all components.
    const bool has_bound = expr->op != OPERATOR_EQUAL && (!left.shape.rank || !right.shape.rank);
    if (!same_shape(left, right) && !has_bound) {
        error_at(c, expr->span, "cannot compare %s with %s", describe(c, left), describe(c, right));
        return;
    }
    const Value whole = left.shape.rank ? left : right;
    for (int i = 0; i < size_of(whole); i++) {
        const char *label =
            whole.shape.rank ? component_name(c, " in component ", whole.shape, i, false) : "";
        PUSH(c->arena, e->action->claims,
             (Claim){expr->span, label, expr->op, left.terms[left.shape.rank ? i : 0],
                     right.terms[right.shape.rank ? i : 0],
                     expr->op == OPERATOR_EQUAL ? e->tolerance : NULL});
    }
}

static void add_claims(Expectation *e, const Expr *expr) {
    Checker *c = e->c;
    if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_AND) {
        add_claims(e, expr->left);
        add_claims(e, expr->right);
    } else if (is_comparison(expr)) {
        add_comparison(e, expr);
    } else {
        const Term *truth = need_scalar(c, check_expr(c, expr), expr->span, "what is expected");
        e->used_tolerance |= !truth;
        if (truth && !truth->is_truth && truth->kind != TERM_QUANTITY)
            error_at(c, expr->span, "this is a number, not a claim; compare it with something");
        else
            add_truth(e, truth, expr->span);
    }
}

static const Term *check_tolerance(Checker *c, const Expr *expr) {
    const Term *tolerance = need_scalar(c, check_expr(c, expr), expr->span, "a tolerance");
    if (tolerance && term_is_constant(tolerance))
        assume_that(c->model, term_binary(c->terms, OP_AT_MOST, term_number(c->terms, 0), tolerance),
                    expr->span, "this tolerance is below 0");
    if (tolerance && term_is_constant(tolerance) && !(tolerance->value >= 0))
        error_at(c, expr->span, "a tolerance is 0 or more, but this is %g", tolerance->value);
    return tolerance;
}

void check_expect(Checker *c, const Stmt *stmt) {
    Expectation e = {.c = c, .action = begin_action(c, ACTION_EXPECT, stmt->span)};
    const Expr *within = stmt->tolerance;
    e.tolerance = within ? check_tolerance(c, within) : NULL;
    add_claims(&e, stmt->value);
    if (within && e.tolerance && !e.used_tolerance)
        error_at(c, within->span, "'within' goes with a claim of the form a == b");
    EACH (claim, e.action->claims)
        if ((claim->left->traits | (claim->right ? claim->right->traits : 0) |
             (e.tolerance ? e.tolerance->traits : 0)) &
            HAS_NOISE)
            error_at(c, claim->span, "noise() has a meaning only in an equation");
}
