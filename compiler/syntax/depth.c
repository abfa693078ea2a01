#include "compiler/syntax/depth.h"

#include "compiler/syntax/build.h"

// A walk visits the middle of `a < b < c` twice, so each chain within such a middle doubles the work.
enum { MAX_NESTED_CHAINS = 4 };

typedef struct Walk {
    Diagnostics *diagnostics;
    int depth;
    int chains;           // in whose middles the walk is
    const Expr *upcoming; // the middle of the nearest chain
} Walk;

void report_too_deep(Span span, Diagnostics *diagnostics) {
    diagnose(diagnostics, SEVERITY_ERROR, span,
             "this nests more than %d levels deep, where each term of a sum is a level: "
             "name some parts of it with 'let'",
             MAX_TREE_DEPTH);
}

static bool descend(Walk *walk, Span span) {
    if (++walk->depth > MAX_TREE_DEPTH)
        report_too_deep(span, walk->diagnostics);
    return walk->depth <= MAX_TREE_DEPTH;
}

static bool walk_expr(Walk walk, const Expr *expr);
static bool walk_statements(Walk walk, StmtList statements);

static bool walk_exprs(Walk walk, ExprList exprs) {
    EACH (expr, exprs)
        if (!walk_expr(walk, *expr))
            return false;
    return true;
}

static bool walk_arguments(Walk walk, ArgumentList arguments) {
    EACH (argument, arguments)
        if (!walk_expr(walk, argument->value))
            return false;
    return true;
}

static bool walk_generators(Walk walk, GeneratorList generators) {
    EACH (generator, generators)
        if (!walk_expr(walk, generator->domain) || !walk_expr(walk, generator->filter))
            return false;
    return true;
}

static bool walk_parts(Walk walk, const Expr *string) {
    EACH (part, string->parts)
        if (!walk_expr(walk, part->value))
            return false;
    return true;
}

// The right side goes first: a middle is then counted, and refused, before any of it is visited again.
static bool walk_expr(Walk walk, const Expr *expr) {
    if (!expr)
        return true;
    if (expr == walk.upcoming && ++walk.chains > MAX_NESTED_CHAINS) {
        diagnose(walk.diagnostics, SEVERITY_ERROR, expr->span,
                 "this lies within more than %d chains such as 'a < b < c': name a part of it with 'let'",
                 MAX_NESTED_CHAINS);
        return false;
    }
    if (!descend(&walk, expr->span))
        return false;
    Walk rightward = walk;
    if (is_comparison_chain(expr))
        rightward.upcoming = expr->right->left;
    return walk_expr(rightward, expr->right) && walk_expr(walk, expr->left) &&
           walk_expr(walk, expr->condition) && walk_exprs(walk, expr->items) &&
           walk_arguments(walk, expr->arguments) && walk_generators(walk, expr->generators) &&
           walk_parts(walk, expr);
}

static bool walk_relations(Walk walk, const Stmt *owner) {
    EACH (relation, owner->relations)
        if (!walk_expr(walk, relation->left) || !walk_expr(walk, relation->right) ||
            !walk_expr(walk, relation->filter) || !walk_generators(walk, relation->generators))
            return false;
    return true;
}

static bool walk_axes(Walk walk, const Stmt *grid) {
    EACH (axis, grid->axes)
        if (!walk_expr(walk, axis->low) || !walk_expr(walk, axis->high) || !walk_expr(walk, axis->cells) ||
            !walk_expr(walk, axis->map))
            return false;
    return true;
}

static bool walk_statement(Walk walk, const Stmt *statement) {
    return descend(&walk, statement->span) && walk_expr(walk, statement->value) &&
           walk_expr(walk, statement->filter) && walk_expr(walk, statement->tolerance) &&
           walk_expr(walk, statement->from) && walk_expr(walk, statement->step) &&
           walk_exprs(walk, statement->targets) && walk_exprs(walk, statement->values) &&
           walk_arguments(walk, statement->arguments) && walk_arguments(walk, statement->with) &&
           walk_relations(walk, statement) && walk_axes(walk, statement) &&
           walk_statements(walk, statement->body) && walk_statements(walk, statement->otherwise);
}

static bool walk_statements(Walk walk, StmtList statements) {
    EACH (statement, statements)
        if (!walk_statement(walk, *statement))
            return false;
    return true;
}

bool statement_is_walkable(const Stmt *statement, Diagnostics *diagnostics) {
    return walk_statement((Walk){.diagnostics = diagnostics}, statement);
}

bool expression_is_walkable(const Expr *expr, Diagnostics *diagnostics) {
    return walk_expr((Walk){.diagnostics = diagnostics}, expr);
}
