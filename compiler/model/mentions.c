// Looks for unknown names in text that has no shapes to check: a def apart from its calls, or a branch that
// is left out. Only the model's own file is searched, since an imported one may serve other grids too.
#include "compiler/model/checker.h"

// What built-ins take as bare words.
static const char *const argument_words[] = {"boundary", "linear", "cubic", NULL};

static void mention(Checker *c, Name name, bool is_called) {
    if (c->at.module == c->main && !is_known(c, name.text))
        unknown_name(c, name, is_called);
}

static void search_list(Checker *c, const ExprList *list) {
    EACH (expr, *list)
        check_names_in_expr(c, *expr);
}

static void search_arguments(Checker *c, const ArgumentList *arguments) {
    EACH (argument, *arguments)
        if (argument->value->kind != EXPR_NAME || find_word(argument->value->name.text, argument_words) < 0)
            check_names_in_expr(c, argument->value);
}

// The middle of a chain of comparisons is searched once, or nested chains would take exponential time.
static void search_operands(Checker *c, const Expr *expr) {
    if (expr->left != c->link.expr)
        check_names_in_expr(c, expr->left);
    check_names_in_expr(c, expr->right);
    if (is_comparison(expr))
        c->link = (Link){expr->right, FAILED};
}

void check_names_in_expr(Checker *c, const Expr *expr) {
    if (!expr)
        return;
    Binding *outer = c->at.locals;
    EACH (generator, expr->generators) {
        check_names_in_expr(c, generator->domain);
        bind_local(c, generator->name.text, FAILED);
        check_names_in_expr(c, generator->filter);
    }
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_CALL)
        mention(c, expr->name, expr->kind == EXPR_CALL);
    check_names_in_expr(c, expr->condition);
    search_operands(c, expr);
    search_list(c, &expr->items);
    search_arguments(c, &expr->arguments);
    EACH (part, expr->parts)
        check_names_in_expr(c, part->value);
    c->at.locals = outer;
}

static void search_statement(Checker *c, const Stmt *stmt) {
    const Expr *const parts[] = {stmt->value, stmt->filter, stmt->tolerance};
    for (int i = 0; i < COUNT_OF(parts); i++)
        check_names_in_expr(c, parts[i]);
    search_list(c, &stmt->targets);
    search_list(c, &stmt->values);
    search_arguments(c, &stmt->arguments);
    Binding *outer = c->at.locals;
    if (stmt->kind == STMT_FOR)
        bind_local(c, stmt->name.text, FAILED);
    check_names_in_block(c, &stmt->body);
    check_names_in_block(c, &stmt->otherwise);
    c->at.locals = outer;
    if (stmt->kind == STMT_VAR || stmt->kind == STMT_FIELD)
        bind_local(c, stmt->name.text, FAILED);
    EACH (name, stmt->names)
        bind_local(c, name->text, FAILED);
}

void check_names_in_block(Checker *c, const StmtList *block) {
    Binding *outer = c->at.locals;
    EACH (stmt, *block) {
        // A declaration that belongs at the top level has names of its own, and an error of its own.
        const StmtKind kind = (*stmt)->kind;
        if (kind <= STMT_LET || kind == STMT_ASSIGN || kind >= STMT_IF)
            search_statement(c, *stmt);
    }
    c->at.locals = outer;
}

void check_names_in_def(Checker *c, const Stmt *def) {
    Binding *outer = c->at.locals;
    EACH (parameter, def->arguments) {
        check_names_in_expr(c, parameter->value);
        bind_local(c, parameter->name.text, FAILED);
    }
    check_names_in_expr(c, def->value);
    check_names_in_block(c, &def->body);
    c->at.locals = outer;
}
