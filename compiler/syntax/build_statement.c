#include "compiler/syntax/build.h"

#include <string.h>

#include "compiler/base/spelling.h"

// A statement within another, after `:` or `else`, is always the last thing in it. So every statement
// ends where its phrase does.
static Stmt *statement_at(Builder *builder, Span start, const Stmt *parts) {
    Stmt *statement = arena_copy(builder->arena, parts, sizeof *parts);
    statement->span = (Span){start.source, start.begin, builder->whole.end, start.begin};
    return statement;
}

Stmt *build_statement(Builder *builder, const Token *first, const Stmt *parts) {
    return statement_at(builder, first->span, parts);
}

Stmt *build_assignment(Builder *builder, ExprList targets, const Token *sign, ExprList values, Expr *filter) {
    const Stmt parts = {.kind = STMT_ASSIGN,
                        .op = operator_of(sign->kind),
                        .targets = targets,
                        .values = values,
                        .filter = filter};
    return statement_at(builder, targets.items[0]->span, &parts);
}

static bool starts_with_sign(const Expr *expr) {
    const char first = expr->span.source->text[expr->span.begin];
    return first == '+' || first == '-';
}

// `stpo` and `retrun -x` fit the grammar, as expressions.
static const char *keyword_meant(const Expr *expr) {
    static const char *const keywords[] = {"stop", "print", "expect", "return"};
    while (expr->kind == EXPR_BINARY || expr->kind == EXPR_INDEX)
        expr = expr->left;
    if (expr->kind != EXPR_NAME)
        return NULL;
    Speller speller = {.wrong = expr->name.text};
    for (int i = 0; i < COUNT_OF(keywords); i++)
        speller_offer(&speller, keywords[i]);
    return speller.best;
}

Stmt *build_lone_expression(Builder *builder, Expr *expr) {
    Stmt *statement = statement_at(builder, expr->span, &(Stmt){.kind = STMT_CALL, .value = expr});
    const Span span = statement->span;
    const char *keyword = keyword_meant(expr);
    if (expr->kind == EXPR_NAME && strcmp(expr->name.text, "step") == 0)
        refuse(builder, span, "'step' needs its statements: add '{ ... }' on this line");
    else if (keyword)
        refuse(builder, span, "this is not a statement: did you mean '%s'?", keyword);
    else if (starts_with_sign(expr))
        refuse(builder, span, "this is not a statement: to continue the line before, indent it deeper");
    else if (expr->op == OPERATOR_EQUAL)
        refuse(builder, expr->span, "'==' compares: an equation or an assignment takes '='");
    else if (expr->kind != EXPR_CALL)
        refuse(builder, span, "this is not a statement: add '= ...' to set it, or 'print' to see it");
    return statement;
}

static void refuse_second(Builder *builder, const Token *word) {
    refuse(builder, word->span, "'%s' is given twice: remove one", word->word);
}

static Expr **clause_for(Stmt *integrate, TokenKind word) {
    switch (word) {
    case TOKEN_FROM: return &integrate->from;
    case TOKEN_STEP: return &integrate->step;
    default: return &integrate->value;
    }
}

Stmt *set_clause(Builder *builder, Stmt *integrate, const Token *word, Expr *value) {
    Expr **clause = clause_for(integrate, word->kind);
    if (*clause)
        refuse_second(builder, word);
    *clause = value;
    return integrate;
}

Stmt *set_method(Builder *builder, Stmt *integrate, const Token *word, ArgumentList with) {
    if (integrate->with.count > 0)
        refuse_second(builder, word);
    integrate->with = with;
    return integrate;
}

Stmt *finish_integrate(Builder *builder, Stmt *integrate) {
    if (!integrate->value)
        refuse(builder, integrate->span, "'integrate' needs a time to end at: add 'to 10', say");
    return integrate;
}

Stmt *add_relations(Builder *builder, Stmt *owner, const Block *block) {
    EACH (relation, block->relations) {
        if (owner->kind == STMT_ON && relation->filter)
            refuse(builder, relation->filter->span,
                   "'where' goes with the wall: 'on y.min where x < 0.5: ...'");
        else if (owner->kind != STMT_PROJECT && relation->filter)
            refuse(builder, relation->filter->span, "only a constraint of 'project' takes 'where'");
        else if (owner->kind != STMT_PROJECT && relation->generators.count > 0)
            refuse(builder, generators_span(relation->generators),
                   "only a constraint of 'project' takes 'for'");
        PUSH(builder->arena, owner->relations, *relation);
    }
    return owner;
}

AxisSyntax build_axis(Builder *builder, Name name, const Expr *range, Expr *cells) {
    if (range->kind != EXPR_RANGE)
        refuse(builder, range->span, "an axis runs over a range: write '%s in 0..1', say", name.text);
    return (AxisSyntax){.name = name, .low = range->left, .high = range->right, .cells = cells};
}

Relation build_equation(Expr *left, const Token *sign, Expr *right) {
    const Span span = span_join(span_join(sign->span, left->span), right->span);
    return (Relation){.span = span, .op = OPERATOR_EQUAL, .left = left, .right = right};
}

Relation build_inequality(Builder *builder, Expr *expr) {
    if (!is_open_comparison(expr) || expr->op == OPERATOR_UNEQUAL)
        refuse(builder, expr->span, "expected an equation here: add '= 0', say");
    else if (expr->op == OPERATOR_EQUAL)
        refuse(builder, expr->span, "'==' compares: an equation takes '='");
    else if (is_comparison_chain(expr))
        refuse(builder, expr->span, "a constraint has one '<=' or '>=': write two of them in braces");
    else if (expr->op == OPERATOR_LESS || expr->op == OPERATOR_GREATER)
        refuse(builder, expr->span, "a constraint takes '=', '<=' or '>='");
    return (Relation){.span = expr->span, .op = expr->op, .left = expr->left, .right = expr->right};
}

Relation restrict_relation(Relation relation, Expr *filter, GeneratorList generators) {
    relation.filter = filter;
    relation.generators = generators;
    if (filter)
        relation.span = span_join(relation.span, filter->span);
    if (generators.count > 0)
        relation.span = span_join(relation.span, generators_span(generators));
    return relation;
}
