#include "compiler/commands/lsp/lookup.h"

#include <string.h>

#include "compiler/commands/lsp/glossary.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parse.h"

static const Inspection *inspect_names(const Query *query, const Source *source) {
    Diagnostics *ignored = NEW(query->arena, Diagnostics);
    ignored->arena = query->arena;
    Inspection *inspection = new_inspection(query);
    inspection->wants_every_name = true;
    inspect_model(parse_file_leniently(source, ignored), inspection, ignored);
    return inspection;
}

// The last token of the spot's statement on its line, short of any block.
static const Token *last_on_line(const Token *token) {
    for (const Token *next = token + 1; !next->starts_line; next++) {
        if (next->kind == TOKEN_END || next->kind == TOKEN_OPEN_BRACE || next->kind == TOKEN_CLOSE_BRACE ||
            next->kind == TOKEN_SEMICOLON)
            break;
        token = next;
    }
    return token;
}

// Checks the text with `patch` in place of all from `begin` to the end of that line, and looks at `offset`.
static Lookup look_with_patch(const Query *query, const Spot *spot, int begin, const char *patch,
                              int offset) {
    const Token *last = last_on_line(spot->token);
    Source *source = arena_copy(query->arena, last->span.source, sizeof *source);
    source->text =
        arena_format(query->arena, "%.*s%s%s", begin, source->text, patch, source->text + last->span.end);
    source->length = strlen(source->text);
    const Inspection *inspection = inspect_names(query, source);
    return (Lookup){inspection, use_at(inspection, offset)};
}

static bool is_called(const Spot *spot) {
    return spot->token[1].kind == TOKEN_OPEN_ROUND;
}

// `def f(a) = g(1 + a` is tried as `def f(a) = g(1 + a)`.
static Lookup look_in_finished(const Query *query, const Spot *spot) {
    const char *ending = arena_format(query->arena, "%s%s", is_called(spot) ? "()" : "", spot->closers);
    return look_with_patch(query, spot, spot->token->span.end, ending, spot->token->span.begin);
}

// `if a < ` is tried as `a = 0`, which may stand in any block. The lines keep their numbers.
static Lookup look_in_stand_in(const Query *query, const Spot *spot) {
    const int begin = spot->first->span.begin, offset = spot->token->span.begin;
    const bool has_block = last_on_line(spot->token)[1].kind == TOKEN_OPEN_BRACE;
    char *padding =
        arena_text(query->arena, spot->token->span.source->text + begin, (size_t)(offset - begin));
    for (char *at = padding; *at; at++)
        *at = *at == '\n' ? '\n' : ' ';
    const char *start = has_block ? "if " : "";
    const char *patch = arena_format(query->arena, "%s%s%s%s%s", strrchr(padding, '\n') ? padding : "", start,
                                     spot->token->word, is_called(spot) ? "()" : "", has_block ? "" : " = 0");
    const size_t name_at = (strrchr(padding, '\n') ? strlen(padding) : 0) + strlen(start);
    return look_with_patch(query, spot, begin, patch, begin + (int)name_at);
}

static const Use *use_at_top_level(const Inspection *inspection, const Spot *spot) {
    Checker *c = inspection->checker;
    const int nowhere = -1;
    record_mention(c, (Name){spot->token->word, {inspection->source, nowhere, nowhere, nowhere}},
                   is_called(spot));
    return use_at(inspection, nowhere);
}

static Lookup ask_checker(const Query *query, const Spot *spot) {
    const Inspection *whole = inspect_names(query, spot->token->span.source);
    Lookup lookup = {whole, use_at(whole, spot->token->span.begin)};
    if (lookup.use || !is_name(spot->token->kind) ||
        !(spot->words & (WORDS_NAME | WORDS_WALL | WORDS_METHOD)))
        return lookup;
    if (whole->checker->diagnostics->error_count) {
        lookup = look_in_finished(query, spot);
        if (!lookup.use && !(spot->words & WORDS_METHOD))
            lookup = look_in_stand_in(query, spot);
    }
    if (!lookup.use)
        lookup = (Lookup){whole, spot->words & WORDS_METHOD ? NULL : use_at_top_level(whole, spot)};
    return lookup;
}

static bool declares_next(TokenKind kind) {
    return kind == TOKEN_PARAM || kind == TOKEN_VAR || kind == TOKEN_FIELD || kind == TOKEN_LET ||
           kind == TOKEN_DEF;
}

// The checker never saw a declaration that does not parse.
static Span broken_declaration(const Query *query, const Inspection *inspection, const char *name) {
    const Source *source = inspection->source;
    const TokenList tokens = lex(query->arena, (Span){.source = source, .end = (int)source->length});
    EACH (token, tokens)
        if (declares_next(token->kind) && is_name(token[1].kind) && strcmp(token[1].word, name) == 0 &&
            !use_at(inspection, token[1].span.begin))
            return token[1].span;
    return (Span){0};
}

Lookup look_up(const Query *query, const Spot *spot) {
    const Lookup lookup = ask_checker(query, spot);
    if (!lookup.use || lookup.use->meaning.declared.source || lookup.use->values.count ||
        spot->words == WORDS_MEMBER)
        return lookup;
    Use *use = arena_copy(query->arena, lookup.use, sizeof *use);
    use->meaning.declared = broken_declaration(query, lookup.inspection, use->name.text);
    return (Lookup){lookup.inspection, use};
}

Spot spot_of(const Query *query, const Token *token) {
    return find_spot(query->arena, token->span.source, token->span.begin);
}
