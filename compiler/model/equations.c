// Equations of motion: which state each drives, and at what rate.
#include <string.h>

#include "compiler/model/checker.h"

static int time_order_of(const Expr *expr) {
    if (expr->kind != EXPR_CALL || expr->arguments.count != 1)
        return 0;
    return 1 + find_word(expr->name.text, (const char *[]){"dt", "dtt", NULL});
}

// The first of the highest time derivatives that stand in a sum or a product.
static const Expr *leading_derivative(const Expr *expr) {
    if (expr->kind == EXPR_UNARY)
        return expr->op == OPERATOR_NEGATE ? leading_derivative(expr->left) : NULL;
    if (expr->kind != EXPR_BINARY || expr->op > OPERATOR_DIVIDE)
        return time_order_of(expr) ? expr : NULL;
    const Expr *left = leading_derivative(expr->left);
    const Expr *right = expr->op == OPERATOR_DIVIDE ? NULL : leading_derivative(expr->right);
    return !left || (right && time_order_of(right) > time_order_of(left)) ? right : left;
}

// The state in a left side that is written du/dt; or null.
static const char *leibniz_subject(const Checker *c, const Expr *left) {
    const bool is_quotient = left->kind == EXPR_BINARY && left->op == OPERATOR_DIVIDE &&
                             left->left->kind == EXPR_NAME && left->right->kind == EXPR_NAME;
    if (!is_quotient || strcmp(left->right->name.text, "dt") != 0 || left->left->name.text[0] != 'd')
        return NULL;
    return visible_symbol(c, left->left->name.text + 1) ? left->left->name.text + 1 : NULL;
}

// Says what a line without a time derivative on its left was most likely meant to be.
static void refuse_form(Checker *c, const Stmt *stmt) {
    const Expr *left = stmt->targets.items[0];
    const char *name = left->kind == EXPR_NAME || left->kind == EXPR_CALL ? left->name.text : "";
    const Symbol *symbol = visible_symbol(c, name);
    const bool is_undeclared = left->kind == EXPR_NAME && !symbol;
    if (leibniz_subject(c, left))
        error_at(c, left->span, "a time derivative is written dt(%s)", leibniz_subject(c, left));
    else if (is_undeclared && derivative_meant(c, name))
        error_at(c, left->span, "a derivative is written %s", derivative_meant(c, name));
    else if (leading_derivative(stmt->values.items[0]))
        error_at(c, stmt->span,
                 "an equation has dt(...) or dtt(...) on the left of its '='; swap the two sides");
    else if (is_undeclared && is_first_mention(c, name))
        error_at(c, stmt->span, "'%s' is not declared; start the line with param, let, var or field", name);
    else if (left->kind == EXPR_CALL && symbol && symbol->declaration->kind != STMT_DEF)
        error_at(
            c, left->span,
            "'%s' gets its first value where it is declared, and its values on walls from conditions such "
            "as 'on boundary: %s = 0'",
            name, name);
    else if (left->kind == EXPR_CALL && !is_known(c, name) && is_first_mention(c, name))
        error_at(c, stmt->span, "'%s' is not declared; to define a function, start the line with def", name);
    else if (left->kind != EXPR_NAME && left->kind != EXPR_MEMBER && left->kind != EXPR_INDEX)
        error_at(c, stmt->span,
                 "an equation without dt(...) or dtt(...) on its left names its unknown first, as in 'solve "
                 "u: ...'");
    else
        error_at(c, stmt->span,
                 "an equation has dt(...) or dtt(...) on the left of its '='; an assignment belongs in a "
                 "block, as in 'at start: ...' or 'step { ... }'");
}

static const Expr *check_form(Checker *c, const Stmt *stmt) {
    const Expr *derivative = leading_derivative(stmt->targets.items[0]);
    if (!derivative)
        refuse_form(c, stmt);
    else if (stmt->op != OPERATOR_NONE)
        error_at(c, stmt->span, "an equation is given whole, with '='; write all its terms in one");
    else if (stmt->targets.count != 1 || stmt->values.count != 1)
        error_at(c, stmt->span, "write each equation on a line of its own");
    else if (stmt->filter)
        error_at(c, stmt->filter->span,
                 "an equation holds everywhere; in place of 'where', write if ... then ... else 0");
    else
        return derivative;
    return NULL;
}

static void refuse_second(Checker *c, const Symbol *symbol, const Expr *derivative) {
    const char *name = symbol->name.text;
    const bool mixes_orders = symbol->time_order != time_order_of(derivative);
    error_at(c, derivative->span, "'%s' already has an equation%s", name,
             mixes_orders
                 ? arena_format(c->arena, "; for a first velocity write 'at start: dt(%s) = ...'", name)
                 : "");
    note_at(c, symbol->equation->span, "the first is here");
}

static bool adopt_equation(Checker *c, const Stmt *stmt, const Expr *derivative) {
    const Expr *subject = derivative->arguments.items[0].value;
    Symbol *symbol = subject->kind == EXPR_NAME ? visible_symbol(c, subject->name.text) : NULL;
    if (subject->kind != EXPR_NAME) {
        error_at(c, subject->span,
                 "an equation gives the derivative of a whole field or var; write its name here, and any "
                 "components as a vector on the right");
    } else if (!symbol) {
        unknown_name(c, subject->name, false);
    } else if (symbol->declaration->kind != STMT_FIELD && symbol->declaration->kind != STMT_VAR) {
        error_at(c, subject->span,
                 "'%s' is not a state, so it cannot have an equation; declare it with field or var",
                 subject->name.text);
    } else if (symbol->equation) {
        refuse_second(c, symbol, derivative);
    } else {
        symbol->equation = stmt;
        symbol->derivative = derivative;
        symbol->time_order = time_order_of(derivative);
    }
    return symbol && symbol->equation == stmt;
}

void find_equation(Checker *c, const Stmt *stmt) {
    const Expr *derivative = check_form(c, stmt);
    c->lost_equation |= !derivative || !adopt_equation(c, stmt, derivative);
}

static Value divide_by_factor(Checker *c, Value value, const Expr *factor) {
    const Value given = check_expr(c, factor);
    if (given.shape.rank == 2)
        return error_at(c, factor->span,
                        "the factor of a time derivative must be a number; multiply the right side by "
                        "inverse(%s) instead",
                        span_text(c->arena, factor->span));
    const Term *number = need_scalar(c, given, factor->span, "the factor of a time derivative");
    if (number && term_is_constant(number) && number->value == 0)
        return error_at(c, factor->span, "this factor is 0, so the equation does not give the derivative");
    if (number && term_is_constant(number))
        assume_that(c->model, number, factor->span,
                    "this factor is 0, so the equation does not give the derivative");
    return arithmetic(c, OPERATOR_DIVIDE, value, scalar(c, number), factor->span);
}

// Moves all that stands around the derivative over to the other side.
static Value solve_for(Checker *c, const Expr *derivative, const Expr *side, Value value) {
    if (side == derivative || failed(value))
        return value;
    if (side->kind == EXPR_UNARY)
        return solve_for(c, derivative, side->left, map_unary(c, OP_NEGATE, value));
    const bool is_left = leading_derivative(side->left) == derivative;
    const Expr *other = is_left ? side->right : side->left;
    if (side->op == OPERATOR_MULTIPLY)
        value = divide_by_factor(c, value, other);
    else if (side->op == OPERATOR_DIVIDE)
        value = arithmetic(c, OPERATOR_MULTIPLY, value, check_expr(c, other), side->span);
    else if (side->op == OPERATOR_SUBTRACT && !is_left)
        value = arithmetic(c, OPERATOR_SUBTRACT, check_expr(c, other), value, side->span);
    else
        value = arithmetic(c, side->op == OPERATOR_ADD ? OPERATOR_SUBTRACT : OPERATOR_ADD, value,
                           check_expr(c, other), side->span);
    return solve_for(c, derivative, is_left ? side->left : side->right, value);
}

static Value check_rate(Checker *c, const Symbol *symbol, Value state) {
    const Stmt *stmt = symbol->equation;
    const Span span = stmt->values.items[0]->span;
    Value rate = need_numbers(c, check_expr(c, stmt->values.items[0]), span, "a rate");
    // `dt(v) + advect(v, v) = 0` is how a textbook writes it.
    if (size_of(rate) == 1 && term_is_number(rate.terms[0], 0) && !failed(state))
        rate = new_value(c, state.shape);
    rate = solve_for(c, symbol->derivative, stmt->targets.items[0], rate);
    if (failed(rate) || failed(state))
        return FAILED;
    if (!same_shape(rate, state))
        return error_at(c, span, "'%s' is %s, but its equation gives %s%s", symbol->name.text,
                        describe(c, state), describe(c, rate),
                        rate.shape.rank > state.shape.rank ? "; take a component, the norm, dot or div" : "");
    if (place_of(rate).is_placed && !place_of(state).is_placed)
        return error_at(c, span,
                        "the var '%s' is one value, but this has a value at every point; reduce it with mean "
                        "or integral, or declare a field",
                        symbol->name.text);
    if (traits_of(rate) & HAS_DRAW)
        return error_at(c, span,
                        "random numbers in an equation would depend on the step; use noise(), or keep them "
                        "in a field or a var");
    for (int i = 0; i < size_of(rate); i++)
        if ((rate.terms[i]->traits & HAS_NOISE) && !term_is_affine_in_noise(c->arena, rate.terms[i]))
            return error_at(c, span,
                            "white noise has no value at a point: noise() may only be added, and multiplied "
                            "by factors without noise");
    return rate;
}

static void set_rate(Checker *c, Quantity *quantity, const Term *rate, Span span) {
    quantity->rate = rate;
    quantity->span = span;
    PUSH(c->arena, c->updates, (Update){.span = span, .target = quantity, .value = rate});
}

void check_equation(Checker *c, Symbol *symbol, Span use) {
    if (symbol->rate_progress == UNDER_WAY)
        error_at(
            c, use,
            "the equation for '%s' needs the very derivative that it gives; solve it for that derivative, "
            "or give the rate a name, as in dt(%s) = rate with 'solve rate: ...'",
            symbol->name.text, symbol->name.text);
    if (symbol->rate_progress != NOT_BEGUN)
        return;
    symbol->rate_progress = UNDER_WAY;
    const Value state = resolve_symbol(c, symbol, use);
    const Context outer = enter_top_level(c, c->main, arena_format(c->arena, "dt %s", symbol->name.text));
    symbol->rate = check_rate(c, symbol, state);
    c->at = outer;
    symbol->rate_progress = FINISHED;
    for (int i = 0; i < size_of(symbol->rate); i++) {
        Quantity *quantity = state.terms[i]->quantity;
        if (quantity->velocity)
            set_rate(c, quantity, term_quantity(c->terms, quantity->velocity), symbol->equation->span);
        set_rate(c, quantity->velocity ? quantity->velocity : quantity, symbol->rate.terms[i],
                 symbol->equation->span);
    }
}

// A rate is formed on its state's own points, and interpolated from there.
static const Term *rate_term(Checker *c, Quantity *quantity, Span span) {
    Symbol *symbol = c->families.items[quantity->family].symbol;
    if (!symbol || !symbol->equation) {
        if (!c->lost_equation)
            error_at(c, span, "'%s' has no equation, so its time derivative is not known", quantity->name);
        return NULL;
    }
    check_equation(c, symbol, span);
    if (!quantity->rate || !need_no_chance(c, scalar(c, quantity->rate), span, "a derivative that is read"))
        return NULL;
    if (c->at.wall != NO_WALL && !c->at.action && quantity->place.is_placed) {
        error_at(c, span,
                 "a condition cannot read the time derivative that an equation gives; give the wall a var "
                 "with an equation of its own");
        return NULL;
    }
    return term_rate(c->terms, quantity, quantity->rate);
}

static bool is_read_from_element(const Term *term) {
    return term->kind == TERM_END || (term->kind == TERM_STORED && term->site);
}

// dt(e.a.pos) is dt(pos), read in the same way.
static Value derivative_from_element(Checker *c, Value of, int order, Span span) {
    const Value result = new_value(c, of.shape);
    for (int i = 0; i < size_of(of); i++) {
        Term copy = *of.terms[i];
        const bool is_read = is_read_from_element(&copy);
        const Value inner =
            time_derivative(c, scalar(c, is_read ? copy.arguments[0] : of.terms[i]), order, span);
        if (failed(inner))
            return FAILED;
        copy.arguments[0] = inner.terms[0];
        result.terms[i] = is_read ? term_make(c->terms, copy) : inner.terms[0];
    }
    return result;
}

Value time_derivative(Checker *c, Value of, int order, Span span) {
    if (size_of(of) && is_read_from_element(of.terms[0]))
        return derivative_from_element(c, of, order, span);
    Value result = new_value(c, of.shape);
    result.is_assignable = of.is_assignable;
    for (int i = 0; i < size_of(of); i++) {
        Quantity *quantity = of.terms[i]->kind == TERM_QUANTITY ? of.terms[i]->quantity : NULL;
        if (!quantity || quantity->kind != QUANTITY_STATE)
            return error_at(
                c, span,
                "only a field or a var has a time derivative%s; to multiply by the step, write dt*(...)",
                order == 2 ? ", and a second one only under a dtt equation" : "");
        result.terms[i] =
            quantity->velocity ? term_quantity(c->terms, quantity->velocity) : rate_term(c, quantity, span);
        result.is_assignable &= quantity->velocity != NULL;
        if (!result.terms[i])
            return FAILED;
    }
    if (order == 1)
        return result;
    if (!of.terms[0]->quantity->velocity && c->lost_equation)
        return FAILED;
    if (!of.terms[0]->quantity->velocity)
        return error_at(c, span, "'%s' has no dtt equation, so its second derivative is not known",
                        of.terms[0]->quantity->name);
    return time_derivative(c, result, 1, span);
}
