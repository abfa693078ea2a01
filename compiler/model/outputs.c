// print, save and draw.
#include <string.h>

#include "compiler/model/checker.h"

static const char *const data_endings[] = {".nc", ".csv", ".npy", ".pvd", ".obj", NULL};
static const char *const picture_endings[] = {".png", ".gif", ".mp4", NULL};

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
    if (find_word(ending, output->abi.is_picture ? picture_endings : data_endings) >= 0)
        return ending;
    if (find_word(ending, output->abi.is_picture ? data_endings : picture_endings) >= 0)
        error_at(c, span, "a %s file is written by '%s'", ending, output->abi.is_picture ? "save" : "draw");
    else
        error_at(c, span, "the name's ending chooses the format: %s",
                 output->abi.is_picture ? ".png, .gif or .mp4" : ".nc, .csv, .npy, .pvd or .obj");
    return "";
}

// ---- What goes into it ----

// On a curved grid, any other vector may be just a list of numbers.
static bool is_vector_in_space(const Checker *c, Value value) {
    if (value.shape.rank != 1 || size_of(value) != c->grid->axis_count || size_of(value) < 2 ||
        !place_of(value).is_placed)
        return false;
    return c->grid->geometry == COURANT_CARTESIAN || value.is_gradient || place_of(value).reads_staggered;
}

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

static bool is_vector_on_set(Value value) {
    return !failed(value) && courant_set_of(place_of(value).stagger) && value.shape.rank == 1 &&
           (size_of(value) == 2 || size_of(value) == 3);
}

// ParaView has tensors.
static bool is_tensor_on_set(Value value) {
    return !failed(value) && courant_set_of(place_of(value).stagger) && value.shape.rank == 2 &&
           value.shape.rows == value.shape.columns && (value.shape.rows == 2 || value.shape.rows == 3);
}

static void add_components(Checker *c, Output *output, Value value, const char *name, Span span,
                           bool spreads) {
    const bool is_on_set = is_vector_on_set(value);
    const bool is_whole = is_on_set || (!output->abi.is_picture && is_tensor_on_set(value));
    const int set = courant_set_of(place_of(value).stagger);
    for (int i = 0; i < size_of(value); i++) {
        const char *full = is_on_set ? arena_format(c->arena, "%s_%c", name, 'x' + i)
                                     : component_name(c, name, value.shape, i, !output->abi.is_picture);
        EACH (item, output->items)
            if (strcmp(item->name, full) == 0)
                error_at(c, span, "'%s' is written twice; give one another name", full);
        const bool is_vector = set ? is_whole : is_vector_in_space(c, value);
        PUSH(c->arena, output->items,
             (OutputItem){.name = full,
                          .value = value.terms[i],
                          .vector = i == 0 && is_vector ? name : NULL,
                          .is_field = value.terms[i]->place.is_placed ||
                                      (place_of(value).is_placed && spreads) || set,
                          .set = set,
                          .vector_size = is_whole ? size_of(value) : 0});
    }
}

static bool is_drawable_set(Value value) {
    return value.kind == VALUE_SET && !value.member.is_incident &&
           (value.member.set >= COURANT_FIRST_OWN_SET || value.member.set == COURANT_EDGES);
}

static void check_same_kind(Checker *c, const Output *output, bool is_field, Span span) {
    if (output->abi.is_picture && output->items.count && output->items.items[0].is_field != is_field)
        error_at(c, span, "one picture shows either fields, or numbers against time; draw these apart");
}

static void add_plain_set(Checker *c, Output *output, const Argument *argument, int set) {
    const char *name = argument->name.text ? argument->name.text : c->model->sets.items[set].name;
    check_same_kind(c, output, true, argument->value->span);
    PUSH(c->arena, output->items,
         item_for_particles(&(OutputItem){.value = term_number(c->terms, 0), .set = set}, name));
}

static void add_items(Checker *c, Output *output, const Argument *argument, const char *ending) {
    // NetCDF and CSV keep a constant component of a field as a number.
    const bool needs_name = strcmp(ending, ".nc") == 0, spreads = !needs_name && strcmp(ending, ".csv") != 0;
    const Span span = argument->value->span;
    const Value given = check_expr(c, argument->value);
    if (output->abi.is_picture && is_drawable_set(given)) {
        add_plain_set(c, output, argument, given.member.set);
        return;
    }
    const Value value = need_numbers(c, given, span, "what is written");
    const char *name = argument->name.text;
    if (!name && !output->abi.is_picture)
        name = plain_name(c, argument->value);
    if (!name && needs_name && !failed(value))
        error_at(c, span, "a variable in this file needs a name; write name = %s", span_text(c->arena, span));
    if (traits_of(value) & HAS_NOISE)
        error_at(c, span, "noise() has a meaning only in an equation");
    if (!failed(value))
        check_same_kind(c, output, place_of(value).is_placed, span);
    add_components(c, output, value, name ? name : span_text(c->arena, span), span, spreads);
}

// ---- The whole ----

bool output_has_field(const Output *output) {
    EACH (item, output->items)
        if (item->is_field)
            return true;
    return false;
}

static void check_names(Checker *c, const Stmt *stmt, const Output *output) {
    EACH (item, output->items)
        if (strcmp(item->name, "t") == 0 || (output_has_field(output) && axis_named(c, item->name) >= 0))
            error_at(c, stmt->span,
                     "the file has '%s' already, as a coordinate; leave it out, or give it another name",
                     item->name);
}

static bool name_changes(const Output *output) {
    EACH (piece, output->path)
        if (piece->number && !term_is_constant(piece->number))
            return true;
    return false;
}

// The run would find these too, but perhaps only at its end.
static void check_fit(Checker *c, const Stmt *stmt, const Output *output, const char *ending) {
    int field_count = 0;
    EACH (item, output->items)
        field_count += item->is_field;
    if (strcmp(ending, ".nc") == 0 || strcmp(ending, ".csv") == 0)
        check_names(c, stmt, output);
    else if (strcmp(ending, ".npy") == 0 && field_count > 0 && field_count < output->items.count)
        error_at(c, stmt->span, "a .npy file holds one array, of fields or of numbers; save these apart");
    else if (strcmp(ending, ".pvd") == 0 && field_count == 0)
        error_at(c, stmt->span, "a ParaView series needs a field; save numbers to .csv or .nc");
    else if (strcmp(ending, ".obj") == 0 &&
             (output->items.count != 1 || !field_count || c->grid->axis_count < 2))
        error_at(c, stmt->span,
                 "an OBJ file holds the surface of one field of numbers, on a grid of two or three axes");
}

void check_output(Checker *c, const Stmt *stmt) {
    Output *output = &begin_action(c, ACTION_OUTPUT, stmt->span)->output;
    output->abi = (CourantOutput){.is_picture = stmt->kind == STMT_DRAW, .slice_axis = COURANT_NONE};
    const int errors_before = c->diagnostics->error_count;
    const char *ending = check_path(c, stmt, output);
    EACH (argument, stmt->arguments)
        add_items(c, output, argument, ending);
    check_styles(c, stmt, output);
    if (output->items.count < stmt->arguments.count || c->diagnostics->error_count > errors_before)
        return;
    if (strcmp(ending, ".mp4") == 0 && name_changes(output))
        error_at(c, stmt->value->span,
                 "a video's name cannot change during the run; for a file each time, draw to .png");
    if (output_set(output)) {
        check_set_output(c, stmt, output, ending);
    } else if (output_has_field(output) && !c->grid_statement && c->model->sets.count) {
        error_at(c, stmt->span, "which set is this for? Write a field that is on it too");
    } else {
        check_fit(c, stmt, output, ending);
        check_style_fits(c, stmt, output, ending);
    }
}
