// The grammar's actions: they make nodes, and refuse what fits the grammar but not the language. After a
// refusal they still give a node, as the parse goes on to see whether the rest fits.
#pragma once

#include "compiler/syntax/engine.h"

typedef struct Builder {
    Arena *arena;
    Span whole; // of the phrase
    bool stuck; // the last token did not fit
    Outcome outcome;
} Builder;

__attribute__((format(printf, 3, 4))) void refuse(Builder *builder, Span span, const char *format, ...);

// ---- Expressions, in build_expression.c ----

Name name_of(const Token *token);
Expr *build_number(Builder *builder, const Token *token);
Expr *build_name(Builder *builder, Name name);
Expr *build_unary(Builder *builder, Operator op, const Token *sign, Expr *operand);
Expr *build_binary(Builder *builder, Expr *left, const Token *sign, Expr *right);
Expr *build_comparison(Builder *builder, Expr *left, const Token *sign, Expr *right);
Expr *build_range(Builder *builder, Expr *low, const Token *sign, Expr *high);
Expr *build_choice(Builder *builder, const Token *word, Expr *condition, Expr *left, Expr *right);
Expr *build_call(Builder *builder, Name name, ArgumentList arguments, const Token *closer);
Expr *build_index(Builder *builder, Expr *left, const Token *opener, ExprList items, const Token *closer);
Expr *build_member(Builder *builder, Expr *left, Name name);
Expr *build_list(Builder *builder, const Token *opener, ExprList items, const Token *closer);
Expr *build_comprehension(Builder *builder, Expr *element, GeneratorList generators);

// From the first one's name on. There must be one.
Span generators_span(GeneratorList generators);

// Each takes the tokens into the expression's span. Only square brackets take the caret too.
Expr *widen(Expr *expr, Span first, Span last);
Expr *bracket(Expr *expr, const Token *opener, const Token *closer);

// Whether it is an `and` that was written as `a < b < c`, so that its sides overlap.
bool is_comparison_chain(const Expr *expr);

// Whether it is a comparison or a chain of them, with no parentheses around it.
bool is_open_comparison(const Expr *expr);

// The operator of a token such as `+` or `+=`. That of `=` is OPERATOR_NONE.
Operator operator_of(TokenKind kind);

// ---- Statements, in build_statement.c ----

Stmt *build_statement(Builder *builder, const Token *first, const Stmt *parts);
Stmt *build_assignment(Builder *builder, ExprList targets, const Token *sign, ExprList values, Expr *filter);
Stmt *build_lone_expression(Builder *builder, Expr *expr);
Stmt *set_clause(Builder *builder, Stmt *integrate, const Token *word, Expr *value);
Stmt *set_method(Builder *builder, Stmt *integrate, const Token *word, ArgumentList with);
Stmt *finish_integrate(Builder *builder, Stmt *integrate);
Stmt *add_relations(Builder *builder, Stmt *owner, const Block *block);
AxisSyntax build_axis(Builder *builder, Name name, const Expr *range, Expr *cells);
Relation build_equation(Expr *left, const Token *sign, Expr *right);
Relation build_inequality(Builder *builder, Expr *expr);
Relation restrict_relation(Relation relation, Expr *filter, GeneratorList generators);
