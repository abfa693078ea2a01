// Params, and the command line's settings of them.
#include <string.h>

#include "compiler/model/checker.h"
#include "compiler/syntax/parse.h"

// ---- The command line ----

static void list_params(Checker *c, const Module *module, const char **list) {
    EACH (symbol, module->symbols)
        if ((*symbol)->declaration->kind == STMT_PARAM)
            *list = arena_format(c->arena, "%s%s%s", *list, **list ? ", " : "", (*symbol)->name.text);
}

static void attach_setting(Checker *c, const char *setting) {
    const char *sign = strchr(setting, '=');
    if (!sign || !sign[1]) {
        error_at(c, (Span){0}, "--set takes name=value, not '%s'", setting);
        return;
    }
    const char *name = arena_text(c->arena, setting, strcspn(setting, " ="));
    Symbol *symbol = visible_symbol(c, name);
    if (symbol && symbol->declaration->kind == STMT_PARAM) {
        symbol->setting = sign + 1;
        return;
    }
    const char *params = "";
    list_params(c, c->main, &params);
    EACH (module, c->main->imports)
        list_params(c, *module, &params);
    if (!c->main->tree->damaged)
        error_at(c, (Span){0}, "--set: the model has no param '%s'; %s%s", name,
                 *params ? "its params are " : "it has no params", params);
}

void attach_settings(Checker *c) {
    const Overrides *overrides = c->overrides;
    const char *lines = "";
    EACH (setting, overrides->settings) {
        attach_setting(c, *setting);
        lines = arena_format(c->arena, "%s--set %s\n", lines, *setting);
    }
    if (overrides->step)
        lines = arena_format(c->arena, "%s--step=%s\n", lines, overrides->step);
    if (overrides->method)
        lines = arena_format(c->arena, "%s--method=%s\n", lines, overrides->method);
    c->model->overrides = lines;
}

// ---- What a built program knows of them ----

static const char *comment_at(Checker *c, const char *start) {
    start += strspn(start, " \t");
    if (*start != '#')
        return "";
    start += strspn(start, "# \t");
    return arena_text(c->arena, start, strcspn(start, "\r\n"));
}

static const char *start_of_line(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

// That at the end of its line, or else a line of its own just above, unless that belongs to the file's title.
static const char *comment_of(Checker *c, Span span) {
    const char *text = span.source->text;
    const char *comment = comment_at(c, text + span.end);
    const char *line = start_of_line(text, text + span.begin);
    if (*comment || line == text)
        return comment;
    const char *above = start_of_line(text, line - 1);
    const bool stands_alone = above > text && !*comment_at(c, start_of_line(text, above - 1));
    return stands_alone ? comment_at(c, above) : "";
}

static Value marked_text(Checker *c, Value value, int param) {
    Text *text = NEW(c->arena, Text);
    PUSH(c->arena, *text,
         (TextPiece){.literal = "", .flags = "", .param = param, .length = value.text->count});
    EACH (piece, *value.text)
        PUSH(c->arena, *text, *piece);
    value.text = text;
    return value;
}

static bool is_reached_by_settings(const Checker *c, const Symbol *symbol) {
    const Symbol *own = own_symbol(c->main, symbol->name.text);
    return symbol == (own ? own : imported_symbol(c, c->main, symbol->name.text));
}

static Value list_param(Checker *c, const Symbol *symbol, Value value) {
    if (!is_reached_by_settings(c, symbol))
        return value;
    const Stmt *stmt = symbol->declaration;
    const bool is_text = value.kind == VALUE_TEXT;
    const CourantParam abi = {.name = symbol->name.text,
                              .value =
                                  symbol->setting ? symbol->setting : span_text(c->arena, stmt->value->span),
                              .comment = comment_of(c, stmt->span),
                              .rank = value.shape.rank,
                              .rows = value.shape.rows,
                              .columns = value.shape.columns};
    PUSH(c->arena, c->model->params,
         (Param){abi, is_text ? NULL : value.terms[0]->quantity, .is_set = symbol->setting != NULL});
    if (is_text) {
        value = marked_text(c, value, c->model->params.count);
        c->model->params.items[c->model->params.count - 1].text = value.text;
    }
    return value;
}

// ---- Their values ----

static Value check_override(Checker *c, const char *flag, const char *text, Expr **expr) {
    const Source *source = source_from_text(c->arena, flag, text);
    *expr = parse_expression(source, c->diagnostics);
    return *expr ? check_expr(c, *expr) : FAILED;
}

static Value apply_setting(Checker *c, const Symbol *symbol, Value usual, Span *span) {
    if (usual.kind == VALUE_TEXT && symbol->setting[0] != '"')
        return literal_text(c, symbol->setting);
    Expr *expr = NULL;
    const Value given =
        check_override(c, arena_format(c->arena, "--set %s", symbol->name.text), symbol->setting, &expr);
    if (failed(given))
        return FAILED;
    *span = expr->span;
    if (given.kind != usual.kind || !same_shape(given, usual))
        return error_at(c, *span, "'%s' is %s, but this is %s", symbol->name.text, describe(c, usual),
                        describe(c, given));
    return given;
}

Value check_param(Checker *c, const Symbol *symbol) {
    Span span = symbol->declaration->value->span;
    Value value = check_expr(c, symbol->declaration->value);
    if (symbol->setting && !failed(value))
        value = apply_setting(c, symbol, value, &span);
    if (value.kind == VALUE_TEXT) {
        EACH (piece, *value.text)
            if (piece->number && !need_constant(c, scalar(c, piece->number), span, "a param"))
                return FAILED;
        return list_param(c, symbol, value);
    }
    if (failed(need_numbers(c, value, span, "a param")))
        return FAILED;
    for (int i = 0; i < size_of(value); i++)
        if (!need_constant(c, scalar(c, value.terms[i]), span,
                           arena_format(c->arena, "the param '%s'", symbol->name.text)))
            return FAILED;
    return list_param(c, symbol, declare_family(c, QUANTITY_PARAM, symbol->name, value, NULL));
}
