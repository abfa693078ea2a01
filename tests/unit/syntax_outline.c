#include "tests/unit/syntax_outline.h"

static const char *const operators[] = {
    "", "+", "-", "*", "/", "%", "^", "==", "!=", "<", "<=", ">", ">=", "and", "or", "not ", "-"};

static const char *const kinds[] = {
    "param",  "var",       "field", "let",        "def",       "import", "option", "grid",    "exclude",
    "mesh",   "particles", "links", "integrator", "integrate", "on",     "solve",  "project", "assign",
    "step",   "at",        "every", "when",       "if",        "repeat", "for",    "while",   "stop",
    "return", "call",      "print", "expect",     "save",      "draw"};

typedef struct Outline {
    Arena *arena;
    const char *text;
} Outline;

static void put(Outline *out, const char *text) {
    out->text = arena_format(out->arena, "%s%s", out->text, text);
}

// Each of these writes its label only if there is something to go after it.
static void put_expr(Outline *out, const char *label, const Expr *expr);

static void put_text(Outline *out, const char *label, const char *text) {
    if (text) {
        put(out, label);
        put(out, text);
    }
}

static void put_exprs(Outline *out, const char *label, ExprList exprs) {
    for (int i = 0; i < exprs.count; i++)
        put_expr(out, i == 0 ? label : ", ", exprs.items[i]);
}

static void put_arguments(Outline *out, const char *label, ArgumentList arguments) {
    EACH (argument, arguments) {
        put(out, argument == arguments.items ? label : ", ");
        put_text(out, "", argument->name.text);
        put_expr(out, argument->name.text ? " = " : "", argument->value);
    }
}

static void put_generators(Outline *out, GeneratorList generators) {
    EACH (generator, generators) {
        put_text(out, " for ", generator->name.text);
        put_expr(out, " in ", generator->domain);
        put_expr(out, " where ", generator->filter);
    }
}

static void put_string(Outline *out, const Expr *string) {
    put(out, "\"");
    EACH (part, string->parts) {
        put(out, arena_format(out->arena, "<%s>", part->text));
        put_expr(out, "", part->value);
        put_text(out, ":", part->format);
    }
    put(out, "\"");
}

static void put_expr(Outline *out, const char *label, const Expr *expr) {
    if (!expr)
        return;
    put(out, label);
    switch (expr->kind) {
    case EXPR_NUMBER: put(out, arena_format(out->arena, "%g", expr->number)); return;
    case EXPR_STRING: put_string(out, expr); return;
    case EXPR_NAME: put(out, expr->name.text); return;
    case EXPR_MEMBER:
        put_expr(out, "", expr->left);
        put_text(out, ".", expr->name.text);
        return;
    case EXPR_INDEX:
    case EXPR_LIST:
    case EXPR_COMPREHENSION:
        put_expr(out, expr->kind == EXPR_INDEX ? "" : "[", expr->left);
        put_exprs(out, "[", expr->items);
        put_generators(out, expr->generators);
        put(out, "]");
        return;
    case EXPR_UNARY: put_expr(out, arena_format(out->arena, "(%s", operators[expr->op]), expr->left); break;
    case EXPR_BINARY:
    case EXPR_RANGE:
        put_expr(out, "(", expr->left);
        put_expr(out, expr->op ? arena_format(out->arena, " %s ", operators[expr->op]) : "..", expr->right);
        break;
    case EXPR_IF:
        put_expr(out, "(if ", expr->condition);
        put_expr(out, " then ", expr->left);
        put_expr(out, " else ", expr->right);
        break;
    case EXPR_CALL:
        put_text(out, expr->name.text, "(");
        put_arguments(out, "", expr->arguments);
        break;
    }
    put(out, ")");
}

static void put_axes_and_relations(Outline *out, const Stmt *statement) {
    EACH (axis, statement->axes) {
        put_text(out, " axis=", axis->name.text);
        put_expr(out, ":", axis->low);
        put_expr(out, ":", axis->high);
        put_expr(out, ":", axis->cells);
        put_expr(out, " mapped=", axis->map);
        put(out, axis->periodic ? " periodic" : "");
    }
    EACH (relation, statement->relations) {
        put_expr(out, " relation=", relation->left);
        put_expr(out, arena_format(out->arena, " %s ", operators[relation->op]), relation->right);
        put_expr(out, " where ", relation->filter);
        put_generators(out, relation->generators);
    }
}

static void put_block(Outline *out, const char *label, StmtList block) {
    if (block.count > 0)
        put(out, arena_format(out->arena, "%s{%s}", label, outline_statements(out->arena, block)));
}

static void put_statement(Outline *out, const Stmt *statement) {
    put(out, kinds[statement->kind]);
    put_text(out, " op=", statement->op ? operators[statement->op] : NULL);
    put_text(out, " name=", statement->name.text);
    put_text(out, " place=", statement->place.text);
    for (int i = 0; i < statement->names.count; i++)
        put_text(out, i == 0 ? " names=" : ",", statement->names.items[i].text);
    put_expr(out, " value=", statement->value);
    put_expr(out, " filter=", statement->filter);
    put_expr(out, " tolerance=", statement->tolerance);
    put_expr(out, " from=", statement->from);
    put_expr(out, " step=", statement->step);
    put_exprs(out, " targets=", statement->targets);
    put_exprs(out, " values=", statement->values);
    put_arguments(out, " arguments=", statement->arguments);
    put_arguments(out, " with=", statement->with);
    put_axes_and_relations(out, statement);
    put(out, statement->per_cell ? " per_cell" : "");
    put(out, statement->in_steps ? " in_steps" : "");
    put_block(out, " body=", statement->body);
    put_block(out, " otherwise=", statement->otherwise);
}

const char *outline_expression(Arena *arena, const Expr *expr) {
    Outline out = {arena, ""};
    put_expr(&out, "", expr);
    return out.text;
}

const char *outline_statements(Arena *arena, StmtList statements) {
    Outline out = {arena, ""};
    for (int i = 0; i < statements.count; i++) {
        put(&out, i > 0 ? "; " : "");
        put_statement(&out, statements.items[i]);
    }
    return out.text;
}
