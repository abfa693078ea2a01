#include "compiler/commands/lsp/card.h"

#include <ctype.h>
#include <string.h>

#include "compiler/commands/lsp/comments.h"
#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/sources.h"
#include "compiler/model/builtins.h"

enum { LONGEST_HEADING = 100, MOST_NUMBERS_SHOWN = 16 };

static Card plain_card(const char *heading, const char *summary, const char *comment) {
    return (Card){heading, summary, comment, .origin = ""};
}

const char *parameter_name(Arena *arena, const char *parameter) {
    return arena_text(arena, parameter, strcspn(parameter, " "));
}

// ---- Values ----

static const char *place_name(const Checker *c, Value value) {
    if (courant_set_of(place_of(value).stagger))
        return arena_format(c->arena, "on %s",
                            c->model->sets.items[courant_set_of(place_of(value).stagger)].name);
    const CourantStagger all = axis_bit(c->grid->axis_count) - 1;
    bool on_cells = true, on_nodes = true, on_faces = true, on_edges = true;
    for (int i = 0; i < size_of(value); i++) {
        const Place place = value.terms[i]->place;
        const int staggered_axes = __builtin_popcount(place.stagger);
        if (!place.is_anchored)
            continue;
        // In a plane the two have the same points, and differ in which component each holds.
        const bool runs_along =
            value.shape.rank == 1 && i < c->grid->axis_count && place.stagger == (all ^ axis_bit(i));
        on_cells &= staggered_axes == 0;
        on_nodes &= place.stagger == all && (place.is_nodal || c->grid->axis_count > 1);
        const bool has_no_axis = value.shape.rank == 1 && i >= c->grid->axis_count;
        on_faces &= has_no_axis ? staggered_axes == 0 : staggered_axes == 1 && !runs_along;
        on_edges &= has_no_axis ? place.stagger == all : staggered_axes == c->grid->axis_count - 1;
    }
    if (on_cells || on_nodes)
        return on_cells ? "on cells" : "on nodes";
    if (on_faces || on_edges)
        return on_faces ? "on faces" : "on edges";
    return "with its components on different points";
}

static const char *describe_value(Checker *c, Value value) {
    const Place place = place_of(value);
    if (!place.is_placed)
        return describe(c, value);
    return arena_format(c->arena, "%s, %s", describe(c, value),
                        place.is_anchored ? place_name(c, value) : "at every point");
}

const char *describe_values(Checker *c, ValueList values) {
    const char *text = "";
    EACH (value, values)
        text = arena_format(c->arena, "%s%s%s", text, *text ? "; or " : "", describe_value(c, *value));
    return text;
}

static const char *spell_numbers(Arena *arena, Value value) {
    if (!value.shape.rank)
        return arena_format(arena, "%.10g", value.terms[0]->value);
    const char *text = "";
    for (int row = 0; row < value.shape.rows; row++)
        text = arena_format(arena, "%s%s%s", text, row ? ", " : "", spell_numbers(arena, row_of(value, row)));
    return arena_format(arena, "[%s]", text);
}

static const char *summary_of_value(Checker *c, Value value) {
    if (failed(value) || value.kind == VALUE_FUNCTION)
        return "";
    bool shows_numbers = value.kind == VALUE_NUMBERS && size_of(value) <= MOST_NUMBERS_SHOWN;
    for (int i = 0; i < size_of(value); i++)
        shows_numbers &= term_is_constant(value.terms[i]);
    return shows_numbers
               ? arena_format(c->arena, "%s: %s", describe(c, value), spell_numbers(c->arena, value))
               : describe_value(c, value);
}

// ---- Declarations ----

static bool covers(Span outer, Span inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static const Stmt *innermost_statement(const StmtList *block, Span span) {
    EACH (entry, *block) {
        if (!covers((*entry)->span, span))
            continue;
        const Stmt *inner = innermost_statement(&(*entry)->body, span);
        inner = inner ? inner : innermost_statement(&(*entry)->otherwise, span);
        return inner ? inner : *entry;
    }
    return NULL;
}

// Its first line, or less if that is long.
static const char *opening_of(Arena *arena, Span span) {
    const Span line = first_line_of(arena, span);
    const char *text = span_text(arena, line);
    size_t length = strlen(text);
    if (length > LONGEST_HEADING)
        for (length = LONGEST_HEADING; (text[length] & 0xC0) == 0x80;)
            length--;
    return arena_format(arena, "%.*s%s", (int)length, text,
                        text[length] || line.end < span.end ? " ..." : "");
}

static void add_signature(Arena *arena, Card *card, const Stmt *def) {
    const char *list = "";
    EACH (each, def->arguments) {
        const char *parameter = each->value ? arena_format(arena, "%s = %s", each->name.text,
                                                           opening_of(arena, each->value->span))
                                            : each->name.text;
        PUSH(arena, card->parameters, parameter);
        list = arena_format(arena, "%s%s%s", list, *list ? ", " : "", parameter);
    }
    card->heading = arena_format(arena, "def %s(%s)", def->name.text, list);
    card->is_callable = true;
}

static const char *summary_of_method(Checker *c, Symbol *symbol) {
    const Method *method = check_integrator(c, symbol);
    if (!method)
        return "";
    const char *kind = method->is_implicit ? "an implicit" : "an explicit";
    if (method->kind == METHOD_SYMPLECTIC || method->a_explicit)
        kind = method->a_explicit ? "an IMEX" : "a symplectic";
    return arena_format(c->arena, "%s method of order %d%s", kind, method->order,
                        method->b_hat ? ", with an error estimate" : "");
}

static Card card_of_symbol(Checker *c, Symbol *symbol) {
    const Stmt *stmt = symbol->declaration;
    const Source *source = stmt->span.source;
    Card card = {opening_of(c->arena, stmt->span), "", comment_on(c->arena, stmt->span),
                 .origin = symbol->module == c->main ? "" : module_name(c->arena, source)};
    if (stmt->kind == STMT_DEF) {
        add_signature(c->arena, &card, stmt);
        card.summary = is_procedure(stmt) ? "a procedure" : "";
    } else if (stmt->kind == STMT_INTEGRATOR) {
        card.heading = arena_format(c->arena, "integrator %s", symbol->name.text);
        card.summary = summary_of_method(c, symbol);
    } else if (stmt->kind == STMT_EXCLUDE) {
        card.summary = "the boundary of an excluded region";
    } else {
        card.summary = summary_of_value(c, resolve_symbol(c, symbol, symbol->name.span));
    }
    return card;
}

static Card card_of_axis(const Checker *c, const Axis *axis) {
    const char *extent = axis->cells && axis->min && axis->max && !c->grid_failed
                             ? arena_format(c->arena, ", from %.10g to %.10g in %.10g cells",
                                            axis->min->value, axis->max->value, axis->cells->value)
                             : "";
    return plain_card(axis->name,
                      arena_format(c->arena, "the coordinate along %s axis%s",
                                   axis->periodic ? "a periodic" : "an", extent),
                      comment_on(c->arena, c->grid->span));
}

static bool declares(const Stmt *stmt, Span name) {
    EACH (each, stmt->names)
        if (each->span.begin == name.begin)
            return true;
    return stmt->kind != STMT_FOR && stmt->name.text && stmt->name.span.begin == name.begin;
}

static bool has_parameter(const Stmt *stmt, Span name) {
    EACH (each, stmt->arguments)
        if (stmt->kind == STMT_DEF && each->name.span.begin == name.begin)
            return true;
    return false;
}

static Card card_of_local(const Inspection *inspection, Span declared, const char *name) {
    Checker *c = inspection->checker;
    const Use *use = use_at(inspection, declared.begin);
    const Stmt *stmt = innermost_statement(&c->main->tree->statements, declared);
    if (!use)
        return plain_card(opening_of(c->arena, span_whole_line(declared)), "", "");
    const char *shapes = describe_values(c, use->values);
    if (stmt && declares(stmt, declared))
        return plain_card(opening_of(c->arena, stmt->span), shapes, comment_on(c->arena, stmt->span));
    const char *role = stmt && has_parameter(stmt, declared)
                           ? arena_format(c->arena, "a parameter of %s", stmt->name.text)
                           : "the name in a loop";
    return plain_card(name, arena_format(c->arena, "%s%s%s", role, *shapes ? ": " : "", shapes), "");
}

Card card_of_meaning(const Inspection *inspection, Meaning meaning, const char *name) {
    Checker *c = inspection->checker;
    if (meaning.module)
        return card_of_module(c->arena, meaning.module->tree->source);
    if (meaning.symbol)
        return card_of_symbol(c, meaning.symbol);
    const int axis = axis_named(c, name);
    return axis >= 0 && covers(c->grid->span, meaning.declared)
               ? card_of_axis(c, &c->grid->axes[axis])
               : card_of_local(inspection, meaning.declared, name);
}

Card card_of_module(Arena *arena, const Source *module) {
    const char *heading =
        arena_format(arena, module->is_library ? "import %s" : "import \"%s\"", module_name(arena, module));
    return plain_card(heading, "", comment_at_top(arena, module));
}

// ---- What is built in ----

Card card_of_entry(Arena *arena, const Entry *entry) {
    Card card = plain_card(entry_usage(arena, entry), "", entry->help);
    card.is_callable = entry->vocabularies & WORDS_FUNCTION;
    if (card.is_callable)
        card.parameters = text_split(arena, entry->usage, ',');
    EACH (parameter, card.parameters)
        *parameter += **parameter == ' ';
    return card;
}

Card card_of_derivative(const Checker *c, const char *name, bool is_called) {
    if (name[0] != 'd' || !is_builtin(c, name) || find_entry(name, WORDS_FUNCTION))
        return (Card){0};
    if (!is_called && axis_named(c, name + 1) >= 0)
        return plain_card(
            name, "",
            arena_format(c->arena, "The length of the axis `%s` over its number of cells.", name + 1));
    const bool is_first = axis_named(c, name + 1) >= 0;
    const char *help = arena_format(c->arena,
                                    is_first ? "The partial derivative along `%s`."
                                             : "The partial derivative along each axis of `%s` in turn.",
                                    name + 1);
    return card_of_entry(c->arena, &(Entry){WORDS_FUNCTION, name, "f", help});
}

// ---- Markup ----

// In a comment, a*b*c is a product and <n> a mean. One `*` alone is left bare, as some editors show the
// escapes.
static const char *escape_markdown(Arena *arena, const char *text) {
    const bool has_stars = strchr(text, '*') != strrchr(text, '*');
    char *escaped = arena_alloc(arena, 2 * strlen(text) + 1);
    bool in_code = false;
    for (char *out = escaped; *text; *out++ = *text++) {
        in_code ^= *text == '`';
        if (!in_code && ((*text == '*' && has_stars) || (*text == '<' && isalpha((unsigned char)text[1]))))
            *out++ = '\\';
    }
    return escaped;
}

json_t *card_to_markup(const Query *query, Card card) {
    Arena *arena = query->arena;
    const bool is_markdown = query->workspace->shows_markdown;
    const char *text = is_markdown ? arena_format(arena, "```courant\n%s\n```", card.heading) : card.heading;
    const char *const paragraphs[] = {card.summary,
                                      is_markdown ? escape_markdown(arena, card.comment) : card.comment,
                                      *card.origin ? arena_format(arena, "From %s.", card.origin) : ""};
    for (int i = 0; i < COUNT_OF(paragraphs); i++)
        if (*paragraphs[i])
            text = arena_format(arena, "%s\n\n%s", text, paragraphs[i]);
    return json_pack("{s:s, s:o}", "kind", is_markdown ? "markdown" : "plaintext", "value",
                     text_to_json(text));
}
