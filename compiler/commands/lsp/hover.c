// Hover, and signature help: the card of the word at the cursor, or of the call around it.
#include <string.h>

#include "compiler/commands/lsp/card.h"
#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/lookup.h"

static Card card_if_any(Arena *arena, const Entry *entry) {
    return entry ? card_of_entry(arena, entry) : (Card){0};
}

static Card card_of_builtin(const Query *query, const Spot *spot, Lookup lookup) {
    const char *word = spot->token->word;
    const bool is_called = spot->token[1].kind == TOKEN_OPEN_ROUND;
    const Entry *entry = find_entry(word, spot->words & ~(unsigned)WORDS_VALUE);
    if (!entry && (spot->words & WORDS_NAME)) {
        entry = find_entry(word, is_called ? WORDS_FUNCTION : WORDS_CONSTANT);
        entry = entry ? entry : find_entry(word, WORDS_FUNCTION | WORDS_OF_SETS);
    }
    if (!entry && spot->words == WORDS_MEMBER && lookup.use && lookup.use->values.count)
        return (Card){arena_format(query->arena, ".%s", word), "", "A component of the vector.",
                      .origin = ""};
    if (!entry && spot->token->kind != TOKEN_NAME)
        entry = find_entry(word, WORDS_KEYWORD | WORDS_GEOMETRY);
    return entry || !(spot->words & WORDS_NAME)
               ? card_if_any(query->arena, entry)
               : card_of_derivative(lookup.inspection->checker, word, is_called);
}

Card card_of_name(const Query *query, const Spot *spot) {
    const Lookup lookup = look_up(query, spot);
    const Use *use = lookup.use;
    const bool is_declared = use && use->meaning.declared.source;
    if (!is_declared && !is_name(spot->token->kind))
        return (Card){0};
    Card card = is_declared ? card_of_meaning(lookup.inspection, use->meaning, use->name.text)
                            : card_of_builtin(query, spot, lookup);
    if (card.heading && !*card.summary && use && use->values.count) {
        const bool is_called = spot->token[1].kind == TOKEN_OPEN_ROUND;
        card.summary = arena_format(query->arena, "%s%s", is_called ? "here it gives " : "",
                                    describe_values(lookup.inspection->checker, use->values));
    }
    return card;
}

static Card card_of_spot(const Query *query, const Spot *spot) {
    const TokenKind kind = spot->token->kind;
    if (is_name(kind) && names_argument(spot) && (spot->words & WORDS_NAME)) {
        const Spot call = spot_of(query, spot->callee);
        return card_of_name(query, &call);
    }
    if (is_name(kind) || (kind == TOKEN_STRING && spot->words == WORDS_MODULE))
        return card_of_name(query, spot);
    return card_if_any(query->arena,
                       token_spelling(kind) ? find_entry(token_spelling(kind), WORDS_KEYWORD) : NULL);
}

json_t *answer_hover(Query *query) {
    const Spot spot = find_spot_near(query->arena, source_of_query(query), query->offset);
    const Card card = spot.token ? card_of_spot(query, &spot) : (Card){0};
    if (!card.heading)
        return NULL;
    return json_pack("{s:o, s:o}", "contents", card_to_markup(query, card), "range",
                     range_of_span(spot.token->span, query->workspace->unit));
}

// ---- Signatures ----

static int parameter_at(Arena *arena, const Spot *spot, Strings parameters) {
    if (!is_name(spot->argument->kind) || spot->argument[1].kind != TOKEN_ASSIGN)
        return spot->argument_index;
    int index = 0;
    while (index < parameters.count &&
           strcmp(parameter_name(arena, parameters.items[index]), spot->argument->word) != 0)
        index++;
    return index;
}

// A label is given by its ends, since editors would find the text `a` in the name of `atan`.
static json_t *label_of_parameter(const Query *query, const char *heading, const char **from,
                                  const char *name) {
    const char *start = strstr(*from, name);
    start = start ? start : *from;
    *from = start + strnlen(start, strlen(name));
    const Source source = {.text = heading, .length = strlen(heading)};
    json_t *range = range_of_span((Span){&source, (int)(start - heading), (int)(*from - heading), 0},
                                  query->workspace->unit);
    json_t *label =
        json_pack("{s:[O, O]}", "label", json_object_get(json_object_get(range, "start"), "character"),
                  json_object_get(json_object_get(range, "end"), "character"));
    json_decref(range);
    return label;
}

json_t *answer_signature(Query *query) {
    const Spot spot = find_spot_of_typing(query->arena, source_of_query(query), query->offset);
    if (!spot.callee)
        return NULL;
    const Spot call = spot_of(query, spot.callee);
    const Card card = card_of_name(query, &call);
    if (!card.is_callable)
        return NULL;
    json_t *parameters = json_array();
    const char *from = strchr(card.heading, '(');
    EACH (name, card.parameters)
        json_array_append_new(parameters, label_of_parameter(query, card.heading, &from, *name));
    return json_pack("{s:[{s:o, s:o, s:o}], s:i, s:i}", "signatures", "label", text_to_json(card.heading),
                     "documentation", text_to_json(card.comment), "parameters", parameters, "activeSignature",
                     0, "activeParameter", parameter_at(query->arena, &spot, card.parameters));
}
