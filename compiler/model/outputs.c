// print, save and draw.
#include <string.h>

#include "compiler/model/checker.h"

static const char *const data_endings[] = {".nc", ".csv", NULL};
static const char *const picture_endings[] = {".png", ".gif", NULL};
static const char *const pending_endings[] = {".pvd", ".npy", ".obj", ".mp4", NULL};
static const char *const styles[] = {"image",  "viridis", "magma",    "inferno",
                                     "plasma", "gray",    "coolwarm", NULL};

void check_print(Checker *c, const Stmt *stmt) {
    Action *action = begin_action(c, ACTION_PRINT, stmt->span);
    EACH (value, stmt->values) {
        if (value != stmt->values.items)
            append_value(c, &action->text, literal_text(c, " "), NULL, stmt->span);
        append_value(c, &action->text, check_expr(c, *value), NULL, (*value)->span);
    }
}

// ---- The file ----

static const char *ending_of(Checker *c, const Text *path) {
    const char *tail = "";
    EACH (piece, *path)
        tail = piece->number ? "" : arena_format(c->arena, "%s%s", tail, piece->literal);
    const char *dot = strrchr(tail, '.');
    return dot ? dot : "";
}

static const char *check_path(Checker *c, const Stmt *stmt, Output *output) {
    const Span span = stmt->value->span;
    const Value path = check_expr(c, stmt->value);
    if (path.kind != VALUE_TEXT) {
        if (!failed(path))
            error_at(c, span, "a file's name is a string, in double quotes");
        return "";
    }
    output->path = *path.text;
    const char *ending = ending_of(c, path.text);
    if (find_word(ending, output->is_picture ? picture_endings : data_endings) >= 0)
        return ending;
    if (find_word(ending, pending_endings) >= 0)
        not_supported(c, span, arena_format(c->arena, "writing %s files", ending));
    else if (find_word(ending, output->is_picture ? data_endings : picture_endings) >= 0)
        error_at(c, span, "a %s file is written by '%s'", ending, output->is_picture ? "save" : "draw");
    else
        error_at(c, span, "the name's ending chooses the format: %s",
                 output->is_picture ? ".png or .gif" : ".nc or .csv");
    return "";
}

// ---- What goes into it ----

// A name, a component or a time derivative names itself; null for anything else.
static const char *plain_name(Checker *c, const Expr *expr) {
    if (expr->kind == EXPR_NAME)
        return expr->name.text;
    const bool is_rate =
        expr->kind == EXPR_CALL && expr->arguments.count == 1 && strcmp(expr->name.text, "dt") == 0;
    const bool is_indexed =
        expr->kind == EXPR_INDEX && expr->items.count == 1 && expr->items.items[0]->kind == EXPR_NUMBER;
    if (!is_rate && !is_indexed && expr->kind != EXPR_MEMBER)
        return NULL;
    const char *whole = plain_name(c, is_rate ? expr->arguments.items[0].value : expr->left);
    if (!whole)
        return NULL;
    if (is_rate)
        return arena_format(c->arena, "dt_%s", whole);
    return is_indexed ? arena_format(c->arena, "%s_%g", whole, expr->items.items[0]->number)
                      : arena_format(c->arena, "%s_%s", whole, expr->name.text);
}

static void add_items(Checker *c, Output *output, const Argument *argument, bool needs_name) {
    const Span span = argument->value->span;
    const Value value = need_numbers(c, check_expr(c, argument->value), span, "what is written");
    const char *name = argument->name.text;
    if (!name && !output->is_picture)
        name = plain_name(c, argument->value);
    if (!name && needs_name && !failed(value))
        error_at(c, span, "a variable in this file needs a name; write name = %s", span_text(c->arena, span));
    if (traits_of(value) & HAS_NOISE)
        error_at(c, span, "noise() has a meaning only in an equation");
    for (int i = 0; i < size_of(value); i++) {
        const char *full =
            component_name(c, name ? name : span_text(c->arena, span), value.shape, i, !output->is_picture);
        EACH (item, output->items)
            if (strcmp(item->name, full) == 0)
                error_at(c, span, "'%s' is written twice; give one another name", full);
        if (output->is_picture && output->items.count &&
            output->items.items[0].value->place.is_placed != value.terms[i]->place.is_placed)
            error_at(c, span, "one picture shows either fields, or numbers against time; draw these apart");
        PUSH(c->arena, output->items, (OutputItem){full, value.terms[i]});
    }
}

// ---- How it looks ----

static void check_range(Checker *c, Output *output, const Argument *argument) {
    const Expr *range = argument->value;
    if (!argument->name.text || strcmp(argument->name.text, "range") != 0 || range->kind != EXPR_RANGE) {
        error_at(c, argument->name.text ? argument->name.span : range->span,
                 "the one option here is the range, as in range = 0..1");
        return;
    }
    if (output->low)
        error_at(c, argument->name.span, "a picture has one range");
    output->low = need_placeless(c, check_expr(c, range->left), range->left->span, "an end of the range");
    output->high = need_placeless(c, check_expr(c, range->right), range->right->span, "an end of the range");
    if (!output->low || !output->high || !term_is_constant(output->low) || !term_is_constant(output->high))
        return;
    assume_that(c->model, term_binary(c->terms, OP_LESS, output->low, output->high), range->span,
                "this range does not run upward");
    if (!(output->low->value < output->high->value))
        error_at(c, range->span, "a range must run upward");
}

static void check_style(Checker *c, Output *output, const Argument *option) {
    const Expr *expr = option->value;
    if (option->name.text && strcmp(option->name.text, "points") == 0) {
        not_supported(c, option->name.span, "'with points'");
    } else if (!output->is_picture) {
        error_at(c, expr->span, "'save' takes no style; that is for 'draw'");
    } else if (option->name.text) {
        check_range(c, output, option);
    } else {
        const char *word = expr->kind == EXPR_NAME || expr->kind == EXPR_CALL ? expr->name.text : NULL;
        const int style = find_word(word, styles);
        if (style < 0 || (style && output->colour_map))
            error_at(c, expr->span, style < 0 ? "unknown style%s" : "a picture has one colour map%s",
                     style < 0 ? suggest_word(c, word, styles) : "");
        output->bare |= style == 0;
        output->colour_map = style > 0 ? word : output->colour_map;
        EACH (argument, expr->arguments)
            check_range(c, output, argument);
    }
}

// ---- The whole ----

static bool has_field(const Output *output) {
    EACH (item, output->items)
        if (item->value->place.is_placed)
            return true;
    return false;
}

// The run would find these too, but perhaps only at its end.
static void check_fit(Checker *c, const Stmt *stmt, const Output *output) {
    const bool is_map = has_field(output) && (c->grid->axis_count > 1 || output->bare);
    EACH (item, output->items)
        if (!output->is_picture &&
            (strcmp(item->name, "t") == 0 || (has_field(output) && axis_named(c, item->name) >= 0)))
            error_at(c, stmt->span,
                     "the file has '%s' already, as a coordinate; leave it out, or give it another name",
                     item->name);
    if (output->bare && !is_map)
        error_at(c, stmt->span, "'image' needs a field, and this draws only numbers");
    else if (output->colour_map && !is_map && !output->low)
        warn_at(c, stmt->span, "this draws curves, so the colour map '%s' has no effect", output->colour_map);
}

void check_output(Checker *c, const Stmt *stmt) {
    Output *output = &begin_action(c, ACTION_OUTPUT, stmt->span)->output;
    output->is_picture = stmt->kind == STMT_DRAW;
    const char *ending = check_path(c, stmt, output);
    EACH (argument, stmt->arguments)
        add_items(c, output, argument, strcmp(ending, ".nc") == 0);
    EACH (option, stmt->with)
        check_style(c, output, option);
    if (output->items.count >= stmt->arguments.count)
        check_fit(c, stmt, output);
}
