#include "compiler/syntax/compare.h"

#include <string.h>

// Returns false from the function unless the lists are as long, and `same` holds for each pair of items.
#define REQUIRE_EACH(same, a, b)                                                                             \
    do {                                                                                                     \
        if ((a).count != (b).count)                                                                          \
            return false;                                                                                    \
        for (int i_ = 0; i_ < (a).count; i_++)                                                               \
            if (!same((a).items[i_], (b).items[i_]))                                                         \
                return false;                                                                                \
    } while (0)

static bool same_expr(const Expr *a, const Expr *b);

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_name(Name a, Name b) {
    return same_text(a.text, b.text);
}

static bool same_argument(Argument a, Argument b) {
    return same_name(a.name, b.name) && same_expr(a.value, b.value);
}

static bool same_generator(Generator a, Generator b) {
    return same_name(a.name, b.name) && same_expr(a.domain, b.domain) && same_expr(a.filter, b.filter);
}

static bool same_part(StringPart a, StringPart b) {
    return same_text(a.text, b.text) && same_expr(a.value, b.value) && same_text(a.format, b.format);
}

static bool same_expr(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a == b;
    REQUIRE_EACH(same_expr, a->items, b->items);
    REQUIRE_EACH(same_argument, a->arguments, b->arguments);
    REQUIRE_EACH(same_generator, a->generators, b->generators);
    REQUIRE_EACH(same_part, a->parts, b->parts);
    return a->kind == b->kind && a->op == b->op && a->number == b->number && same_name(a->name, b->name) &&
           same_expr(a->left, b->left) && same_expr(a->right, b->right) &&
           same_expr(a->condition, b->condition);
}

static bool same_relation(Relation a, Relation b) {
    REQUIRE_EACH(same_generator, a.generators, b.generators);
    return a.op == b.op && same_expr(a.left, b.left) && same_expr(a.right, b.right) &&
           same_expr(a.filter, b.filter);
}

static bool same_axis(AxisSyntax a, AxisSyntax b) {
    return same_name(a.name, b.name) && a.periodic == b.periodic && same_expr(a.low, b.low) &&
           same_expr(a.high, b.high) && same_expr(a.cells, b.cells) && same_expr(a.map, b.map);
}

static bool same_lists(const Stmt *a, const Stmt *b) {
    REQUIRE_EACH(same_name, a->names, b->names);
    REQUIRE_EACH(same_expr, a->targets, b->targets);
    REQUIRE_EACH(same_expr, a->values, b->values);
    REQUIRE_EACH(same_argument, a->arguments, b->arguments);
    REQUIRE_EACH(same_argument, a->with, b->with);
    REQUIRE_EACH(same_relation, a->relations, b->relations);
    REQUIRE_EACH(same_axis, a->axes, b->axes);
    return same_statements(a->body, b->body) && same_statements(a->otherwise, b->otherwise);
}

static bool same_statement(const Stmt *a, const Stmt *b) {
    return a->kind == b->kind && a->op == b->op && a->per_cell == b->per_cell && a->in_steps == b->in_steps &&
           same_name(a->name, b->name) && same_name(a->place, b->place) && same_expr(a->value, b->value) &&
           same_expr(a->filter, b->filter) && same_expr(a->tolerance, b->tolerance) &&
           same_expr(a->from, b->from) && same_expr(a->step, b->step) && same_lists(a, b);
}

bool same_statements(StmtList a, StmtList b) {
    REQUIRE_EACH(same_statement, a, b);
    return true;
}
