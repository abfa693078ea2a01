// Expressions other than calls and arithmetic.
#include <math.h>
#include <string.h>

#include "compiler/model/builtins.h"
#include "compiler/model/inspection.h"

// Limits that keep the compiler's stack and memory safe, far above what a model needs.
enum {
    MAX_NESTING = 2500,
    MAX_TERM_DEPTH = 3000,
    MAX_TERMS = 2000000,
    MAX_ELEMENTS = 10000,
    MAX_STENCIL = 1 << 18,
    LARGEST_BOUND = 1000000000
};

static Value check_unary(Checker *c, const Expr *expr) {
    const Value operand = need_numbers(c, check_expr(c, expr->left), expr->left->span, "an operand");
    if (failed(operand))
        return FAILED;
    if (expr->op == OPERATOR_NOT && !need_scalar(c, operand, expr->left->span, "what 'not' applies to"))
        return FAILED;
    return map_unary(c, expr->op == OPERATOR_NOT ? OP_NOT : OP_NEGATE, operand);
}

// The middle of `a < b < c` is checked once, so that both comparisons see the same random numbers.
void check_operands(Checker *c, const Expr *binary, Value *left, Value *right) {
    *left = binary->left == c->link.expr ? c->link.value : check_expr(c, binary->left);
    *right = check_expr(c, binary->right);
    if (is_comparison(binary))
        c->link = (Link){binary->right, *right};
}

static Value check_binary(Checker *c, const Expr *expr) {
    Value left;
    Value right;
    check_operands(c, expr, &left, &right);
    return arithmetic(c, expr->op, left, right, expr->span);
}

// With plain numbers for its condition, a def or a loop can treat its values case by case.
bool is_decided(const Checker *c, const Term *condition) {
    return condition && condition->kind == TERM_NUMBER && c->at.locals;
}

static Value check_if(Checker *c, const Expr *expr) {
    const Term *condition =
        need_scalar(c, check_expr(c, expr->condition), expr->condition->span, "a condition");
    if (condition && is_decided(c, condition)) {
        check_names_in_expr(c, condition->value != 0 ? expr->right : expr->left);
        return check_expr(c, condition->value != 0 ? expr->left : expr->right);
    }
    const Value then = check_expr(c, expr->left);
    const Value otherwise = check_expr(c, expr->right);
    return condition ? choose(c, condition, then, otherwise, expr->span) : FAILED;
}

static Value check_list(Checker *c, const Expr *expr) {
    ValueList parts = {0};
    EACH (item, expr->items)
        PUSH(c->arena, parts, check_expr(c, *item));
    return stack(c, parts, expr->span);
}

// ---- Components ----

// An index that is known only during the run; NaN if it names no component.
static Value computed_row(Checker *c, Value whole, const Term *index, Span span) {
    Value result = new_value(c, row_of(whole, 0).shape);
    for (int i = 0; i < size_of(result); i++)
        result.terms[i] = term_number(c->terms, NAN);
    for (int row = 0; row < whole.shape.rows; row++)
        result = choose(c, term_binary(c->terms, OP_EQUAL, index, term_number(c->terms, row)),
                        row_of(whole, row), result, span);
    return result;
}

static Value take_row(Checker *c, Value whole, const Expr *index_expr) {
    const Value index = check_expr(c, index_expr);
    const Term *term = need_scalar(c, index, index_expr->span, "an index");
    if (!term || failed(whole))
        return FAILED;
    if (!whole.shape.rank)
        return error_at(c, index_expr->span, "a number has no components to index");
    if (term->kind == TERM_COORDINATE) {
        if (whole.shape.rows == c->grid->axis_count)
            return row_of(whole, term->axis);
        return error_at(c, index_expr->span,
                        "an axis picks a component only from a vector of %d, but this is %s",
                        c->grid->axis_count, describe(c, whole));
    }
    if (!term_is_constant(term))
        return computed_row(c, whole, term, index_expr->span);
    int row = 0;
    return need_whole(c, index, index_expr->span, "this index", 0, whole.shape.rows - 1, &row)
               ? row_of(whole, row)
               : FAILED;
}

static Value check_index(Checker *c, const Expr *expr) {
    Value value = need_numbers(c, check_expr(c, expr->left), expr->left->span, "what is indexed");
    if (failed(value) && expr->left->kind == EXPR_INDEX)
        return FAILED; // the j of u[i][j] is part of the same mistake
    if (!failed(value) && !value.shape.rank && place_of(value).is_placed)
        return error_at(c, expr->span,
                        "a field takes no index, and stands for all its points at once: on a grid, write "
                        "shift(u, x, 1) for the next cell, dx(u) for a slope, or u(0.5) for one point");
    EACH (item, expr->items)
        value = take_row(c, value, *item);
    return value;
}

static Value named_component(Checker *c, Value whole, Name name) {
    const int axis = axis_named(c, name.text);
    const int index = whole.shape.rows == c->grid->axis_count
                          ? axis
                          : find_word(name.text, (const char *[]){"x", "y", "z", NULL});
    if (whole.shape.rank != 1 || index < 0 || index >= whole.shape.rows)
        return error_at(c, name.span, "this is %s, which has no component '%s'", describe(c, whole),
                        name.text);
    if (axis >= 0 && axis != index)
        return error_at(
            c, name.span,
            "in %s on this grid, '%s' could be component %d or %d; write [%d] or [%d] in its place",
            describe(c, whole), name.text, axis, index, axis, index);
    return row_of(whole, index);
}

static Value even_spacing(Checker *c, const Axis *axis, Span span) {
    return axis->map ? error_at(c, span, "this needs cells of one width, but the axis '%s' is stretched",
                                axis->name)
                     : scalar(c, axis->spacing);
}

static Value check_member(Checker *c, const Expr *expr) {
    if (names_end(c, expr))
        return check_end(c, expr);
    const Value whole = check_expr(c, expr->left);
    if (whole.kind == VALUE_ELEMENT)
        return member_of_element(c, whole.member, expr->name);
    if (failed(whole) || failed(need_numbers(c, whole, expr->left->span, "what has components")))
        return FAILED;
    const int end = find_word(expr->name.text, (const char *[]){"min", "max", NULL});
    const bool is_axis = !whole.shape.rank && whole.terms[0]->kind == TERM_COORDINATE;
    if (is_axis && strcmp(expr->name.text, "spacing") == 0)
        return even_spacing(c, &c->grid->axes[whole.terms[0]->axis], expr->span);
    if (is_axis && strcmp(expr->name.text, "periodic") == 0)
        return scalar(c, term_make(c->terms, (Term){.kind = TERM_NUMBER,
                                                    .value = c->grid->axes[whole.terms[0]->axis].periodic,
                                                    .is_truth = true}));
    if (end >= 0 && is_axis) {
        const Axis *axis = &c->grid->axes[whole.terms[0]->axis];
        return scalar(c, end ? axis->max : axis->min);
    }
    if (end >= 0)
        return error_at(c, expr->name.span, "only an axis has '.%s'; for anything else write %s(...)",
                        expr->name.text, expr->name.text);
    return record_use(c, expr->name, (Meaning){0}, named_component(c, whole, expr->name));
}

// ---- Comprehensions ----

// It may be a set, if `takes_set`.
static Value check_any_domain(Checker *c, const Expr *domain, bool takes_set) {
    if (domain->kind != EXPR_RANGE) {
        const Value list = check_expr(c, domain);
        if (list.kind == VALUE_SET)
            return takes_set ? list
                             : error_at(c, domain->span,
                                        "only the first two 'for's of a sum, mean, min or max run over sets; "
                                        "a statement "
                                        "changes all the elements of a field at once");
        if (failed(need_numbers(c, list, domain->span, "what 'for' runs over")))
            return FAILED;
        if (list.shape.rank)
            return list;
        return error_at(c, domain->span,
                        "'for' runs over a range such as 0..3, over 'axes', or over a vector");
    }
    int first = 0;
    int last = 0;
    if (!need_whole(c, check_expr(c, domain->left), domain->left->span, "the start of this range",
                    -LARGEST_BOUND, LARGEST_BOUND, &first) ||
        !need_whole(c, check_expr(c, domain->right), domain->right->span, "the end of this range",
                    -LARGEST_BOUND, LARGEST_BOUND, &last))
        return FAILED;
    if (last - first >= MAX_ELEMENTS)
        return error_at(
            c, domain->span,
            "a comprehension is written out in full, so it takes at most %d values; use a 'for' statement",
            MAX_ELEMENTS);
    const Value list = new_value(c, vector_shape(last < first ? 0 : last - first + 1));
    for (int i = 0; i < size_of(list); i++)
        list.terms[i] = term_number(c->terms, first + i);
    return list;
}

Value check_domain(Checker *c, const Expr *domain) {
    return check_any_domain(c, domain, false);
}

static void generate(Checker *c, const Expr *expr, int level, const Term *condition, Elements *elements);

static void generate_if(Checker *c, const Expr *expr, int level, const Term *condition, Elements *elements) {
    const Expr *filter = expr->generators.items[level].filter;
    const Term *passes = filter ? need_scalar(c, check_expr(c, filter), filter->span, "a condition")
                                : term_number(c->terms, 1);
    if (passes && filter && term_is_constant(passes))
        assume_truth(c->model, passes, filter->span, "which elements there are");
    if (!passes)
        elements->has_failed = true;
    else if (!term_is_constant(passes))
        generate(c, expr, level + 1, condition ? term_binary(c->terms, OP_AND, condition, passes) : passes,
                 elements);
    else if (passes->value != 0)
        generate(c, expr, level + 1, condition, elements);
}

static void generate(Checker *c, const Expr *expr, int level, const Term *condition, Elements *elements) {
    if (level == expr->generators.count) {
        const Value value = need_numbers(c, check_expr(c, expr->left), expr->left->span, "an element");
        elements->has_failed |= failed(value);
        PUSH(c->arena, elements->values, value);
        PUSH(c->arena, elements->conditions, condition);
        return;
    }
    const Generator *generator = &expr->generators.items[level];
    const Value domain = check_any_domain(c, generator->domain,
                                          elements->takes_set && level == elements->set_count &&
                                              level < COUNT_OF(elements->over));
    elements->has_failed |= failed(domain);
    Binding *outer = c->at.locals;
    if (domain.kind == VALUE_SET) {
        Member *over = &elements->over[elements->set_count++];
        *over = domain.member;
        over->comprehension = ++c->comprehension_count;
        bind_local(c, generator->name, (Value){.kind = VALUE_ELEMENT, .member = *over});
        generate_if(c, expr, level, condition, elements);
        c->at.locals = outer;
    }
    for (int i = 0; i < domain.shape.rows && !elements->has_failed; i++) {
        bind_local(c, generator->name, row_of(domain, i));
        generate_if(c, expr, level, condition, elements);
        c->at.locals = outer;
    }
}

Elements check_comprehension(Checker *c, const Expr *expr, bool takes_set) {
    Elements elements = {.takes_set = takes_set};
    generate(c, expr, 0, NULL, &elements);
    return elements;
}

static Value check_list_comprehension(Checker *c, const Expr *expr) {
    const Elements elements = check_comprehension(c, expr, false);
    if (elements.has_failed)
        return FAILED;
    EACH (condition, elements.conditions)
        if (*condition)
            return error_at(c, expr->span,
                            "a vector's length is fixed, so this 'where' may use only numbers and params");
    return stack(c, elements.values, expr->span);
}

// ---- Any expression ----

static Value dispatch(Checker *c, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NUMBER: return scalar(c, term_number(c->terms, expr->number));
    case EXPR_STRING: return check_string(c, expr);
    case EXPR_NAME: return check_name(c, expr->name);
    case EXPR_UNARY: return check_unary(c, expr);
    case EXPR_BINARY: return check_binary(c, expr);
    case EXPR_IF: return check_if(c, expr);
    case EXPR_CALL: return check_call(c, expr);
    case EXPR_INDEX: return check_index(c, expr);
    case EXPR_MEMBER: return check_member(c, expr);
    case EXPR_LIST: return check_list(c, expr);
    case EXPR_COMPREHENSION: return check_list_comprehension(c, expr);
    default: return error_at(c, expr->span, "a range is not a value; it belongs after 'in' or 'range ='");
    }
}

static Value exhausted(Checker *c, Span span, const char *what, int limit) {
    c->is_exhausted = true;
    return error_at(c, span, "with its lets and defs written out, this %s %d operations", what, limit);
}

bool need_room(Checker *c, double operations, Span span) {
    if (!c->is_exhausted && c->terms->count + operations > MAX_TERMS)
        exhausted(c, span, "model has more than", MAX_TERMS);
    return !c->is_exhausted;
}

// Each derivative or shift may widen a stencil by a point or more, so this is known without writing it out.
static bool need_modest(Checker *c, const Term *term, Span span) {
    if (term->depth > MAX_TERM_DEPTH)
        return !failed(exhausted(c, span, "nests deeper than", MAX_TERM_DEPTH));
    int64_t points = 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        points *= term->stencils[axis] + 1;
    if (points <= MAX_STENCIL)
        return true;
    c->is_exhausted = true;
    return !failed(
        error_at(c, span,
                 "the derivatives and shifts that are nested here span a box of more than %d points; "
                 "keep some stage in a field, as with 'repeat'",
                 MAX_STENCIL));
}

Value check_expr(Checker *c, const Expr *expr) {
    if (!need_room(c, 0, expr->span))
        return FAILED;
    if (c->depth >= MAX_NESTING)
        return exhausted(c, expr->span, "nests deeper than", MAX_NESTING);
    const Span outer = c->terms->span;
    const bool was_in_library = c->terms->in_library;
    c->terms->in_library = expr->span.source->is_library;
    c->terms->span = c->terms->in_library ? c->at.call_site : expr->span;
    c->diagnostics->focus = c->terms->span;
    c->depth++;
    const Value value = dispatch(c, expr);
    c->depth--;
    c->terms->span = outer;
    c->terms->in_library = was_in_library;
    // A name's value was looked at where it was made, and a large one may be indexed for each of its entries.
    const int unseen = expr->kind == EXPR_NAME && size_of(value) ? 1 : size_of(value);
    spend(STEPS_FOR_LOOKUP + unseen);
    for (int i = 0; i < unseen; i++)
        if (!need_modest(c, value.terms[i], expr->span))
            return FAILED;
    return value;
}
