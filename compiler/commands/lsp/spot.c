#include "compiler/commands/lsp/spot.h"

#include <string.h>

#include "compiler/commands/lsp/glossary.h"
#include "compiler/syntax/layout.h"
#include "compiler/syntax/lexer.h"

typedef struct Group {
    const Token *opener, *item; // its bracket, and the first token after its last comma
    int commas;
} Group;

// The way from the start of the text down to a token.
typedef struct Path {
    TokenKind owner; // the first word of the statement whose block or colon it is under; or TOKEN_END
    const Token *first;
    LIST(Group) groups;
    TokenKind clause; // the last `with`, `where` or `=` outside brackets; or TOKEN_END
} Path;

// ---- The innermost statement ----

static TokenRange statement_holding(TokenRange rest, const Token *target) {
    for (;;) {
        while (rest.begin < target && rest.begin->kind == TOKEN_SEMICOLON)
            rest.begin++;
        const Token *end = statement_end(rest);
        if (end > target)
            return (TokenRange){rest.begin, end};
        rest.begin = end;
    }
}

static void follow(Arena *arena, Path *path, const Token *token) {
    Group *group = path->groups.count ? &path->groups.items[path->groups.count - 1] : NULL;
    if (opens_group(token->kind))
        PUSH(arena, path->groups, (Group){token, token + 1, 0});
    else if (closes_group(token->kind) && group)
        path->groups.count--;
    else if (token->kind == TOKEN_COMMA && group)
        *group = (Group){group->opener, token + 1, group->commas + 1};
    else if (token->kind == TOKEN_COLON)
        *path = (Path){.owner = path->first->kind, .first = token + 1};
    else if (!group && path->clause != TOKEN_WITH &&
             (token->kind == TOKEN_WITH || token->kind == TOKEN_WHERE || token->kind == TOKEN_ASSIGN))
        path->clause = token->kind;
}

static Path find_path(Arena *arena, TokenRange rest, const Token *target) {
    Path path = {.first = statement_holding(rest, target).begin};
    for (const Token *token = path.first; token < target;) {
        if (token->kind != TOKEN_OPEN_BRACE) {
            follow(arena, &path, token++);
        } else if (token->closer > target) {
            token = statement_holding((TokenRange){token + 1, token->closer}, target).begin;
            path = (Path){.owner = path.first->kind, .first = token};
        } else {
            token = skip_brackets(token);
        }
    }
    return path;
}

// ---- What may stand there ----

static bool is_word(const Token *token, const char *word) {
    return token && is_name(token->kind) && strcmp(token->word, word) == 0;
}

static unsigned words_at_start(TokenKind owner) {
    switch (owner) {
    case TOKEN_END: return WORDS_DECLARATION | WORDS_FUNCTION | WORDS_NAME;
    case TOKEN_INTEGRATOR: return WORDS_TABLEAU;
    case TOKEN_ON:
    case TOKEN_SOLVE:
    case TOKEN_PROJECT: return WORDS_VALUE;
    default: return WORDS_ACTION | WORDS_FUNCTION | WORDS_NAME;
    }
}

static unsigned words_after_with(TokenKind statement, bool in_brackets) {
    switch (statement) {
    case TOKEN_INTEGRATE: return in_brackets ? WORDS_METHOD_OPTION : WORDS_METHOD;
    case TOKEN_SOLVE: return in_brackets ? WORDS_SOLVER_OPTION : WORDS_SOLVER;
    case TOKEN_PROJECT: return WORDS_PROJECT_OPTION | (in_brackets ? WORDS_SOLVER_OPTION : WORDS_SOLVER);
    case TOKEN_DRAW: return WORDS_DRAW_OPTION | (in_brackets ? 0 : WORDS_STYLE);
    case TOKEN_SAVE: return WORDS_SAVE_OPTION;
    default: return 0;
    }
}

// Whether it starts an item of a `with`, or an option in that item's brackets.
static bool starts_item_of_with(const Path *path, const Token *token) {
    if (path->clause != TOKEN_WITH || path->groups.count > 1)
        return false;
    if (!path->groups.count)
        return token[-1].kind == TOKEN_WITH || token[-1].kind == TOKEN_COMMA;
    const Group *group = path->groups.items;
    const TokenKind before = group->opener[-2].kind;
    return group->item == token && group->opener->kind == TOKEN_OPEN_ROUND &&
           (before == TOKEN_WITH || before == TOKEN_COMMA) && !is_word(group->opener - 1, "slice");
}

// A keyword that can also be a name is taken for the keyword where a value or a clause may follow it.
static bool ends_value(const Path *path, const Token *token) {
    const TokenKind kind = token->kind;
    if (kind == TOKEN_NAME)
        return token != path->first + 1 || path->first->kind != TOKEN_GRID ||
               !find_entry(token->word, WORDS_GEOMETRY);
    return kind == TOKEN_NUMBER || kind == TOKEN_STRING || closes_group(kind) || kind == TOKEN_CLOSE_BRACE ||
           kind == TOKEN_PERIODIC || kind == TOKEN_STEPS || kind == TOKEN_INTEGRATE;
}

static bool takes_new_name(const Path *path, const Token *token) {
    const bool starts_item = path->groups.count ? path->groups.count == 1 && path->groups.items->item == token
                                                : token[-1].kind == TOKEN_COMMA;
    switch (token[-1].kind) {
    case TOKEN_PARAM:
    case TOKEN_VAR:
    case TOKEN_FIELD:
    case TOKEN_LET:
    case TOKEN_DEF:
    case TOKEN_FOR:
    case TOKEN_EXCLUDE:
    case TOKEN_INTEGRATOR: return true;
    default:
        return starts_item && !path->clause &&
               (path->first->kind == TOKEN_DEF || (path->first->kind == TOKEN_GRID && !path->groups.count));
    }
}

static unsigned words_of_value(const Path *path, const Spot *spot) {
    const Token *before = spot->token - 1;
    const TokenKind statement = path->first->kind;
    if ((statement == TOKEN_ON && !path->clause && !path->groups.count) ||
        (spot->callee && before->kind == TOKEN_ASSIGN && is_word(before - 1, "over")))
        return WORDS_WALL;
    if (before->kind == TOKEN_AT)
        return WORDS_VALUE | WORDS_MOMENT;
    if (before->kind == TOKEN_TO && statement == TOKEN_INTEGRATE)
        return WORDS_VALUE | WORDS_END;
    if (is_word(spot->callee, "sample") && spot->argument_index == 2)
        return WORDS_INTERPOLATION;
    return WORDS_VALUE | (is_word(spot->callee, "load") && spot->argument_index == 1 ? WORDS_CHANNEL : 0);
}

static unsigned words_at(const Path *path, const Spot *spot) {
    const Token *token = spot->token;
    if (token == path->first)
        return words_at_start(path->owner);
    const TokenKind statement = path->first->kind;
    switch (token[-1].kind) {
    case TOKEN_DOT: return WORDS_MEMBER;
    case TOKEN_IMPORT: return WORDS_MODULE;
    case TOKEN_OPTION: return WORDS_OPTION;
    case TOKEN_GRID: return WORDS_GEOMETRY;
    default: break;
    }
    if (token[-1].kind == TOKEN_ON && statement == TOKEN_FIELD)
        return WORDS_PLACE;
    if (statement == TOKEN_OPTION && is_word(path->first + 1, "precision"))
        return WORDS_PRECISION;
    if (starts_item_of_with(path, token))
        return words_after_with(statement, path->groups.count > 0);
    if (takes_new_name(path, token))
        return 0;
    return ends_value(path, token - 1) ? WORDS_CLAUSE : words_of_value(path, spot);
}

static Spot spot_of_token(Arena *arena, const Path *path, const Token *token, bool is_in_string) {
    char *closers = arena_alloc(arena, (size_t)path->groups.count + 1);
    Spot spot = {.token = token, .first = path->first, .closers = closers};
    const bool declares = path->first->kind == TOKEN_DEF && !path->clause;
    for (int i = 0; i < path->groups.count; i++) {
        const Group *group = &path->groups.items[i];
        const bool is_round = group->opener->kind == TOKEN_OPEN_ROUND;
        closers[path->groups.count - 1 - i] = is_round ? ')' : ']';
        if (is_round && group->opener > path->first && is_name(group->opener[-1].kind) &&
            !(declares && i == 0)) {
            spot.callee = group->opener - 1;
            spot.argument = group->item;
            spot.argument_index = group->commas;
        }
    }
    spot.words = is_in_string && token == path->first ? WORDS_VALUE : words_at(path, &spot);
    return spot;
}

// ---- The token ----

// Of a string that may be half typed: what the braces around `offset` hold, up to any format.
static Span interpolation_at(Span string, int offset) {
    const char *text = string.source->text;
    for (int at = string.begin + 1; at < offset; at++) {
        if (text[at] == '\\' || (text[at] == '{' && text[at + 1] == '{')) {
            at++;
        } else if (text[at] == '{') {
            const int end = at + 1 + (int)strcspn(text + at + 1, ":}\"\r\n");
            if (offset < end)
                return (Span){string.source, at + 1, end, at + 1};
            at = end;
        }
    }
    return (Span){0};
}

static Spot find_spot_in(Arena *arena, Span text, int offset, bool is_in_string) {
    const TokenList tokens = lex(arena, text);
    pair_brackets(arena, tokens);
    const Token *token = tokens.items;
    while (token->kind != TOKEN_END && token->span.end <= offset)
        token++;
    if (token->kind == TOKEN_END || token->span.begin > offset)
        return (Spot){0};
    const Span inner =
        text.source->text[token->span.begin] == '"' ? interpolation_at(token->span, offset) : (Span){0};
    if (inner.source)
        return find_spot_in(arena, inner, offset, true);
    const Path path = find_path(arena, (TokenRange){tokens.items, tokens.items + tokens.count - 1}, token);
    return spot_of_token(arena, &path, token, is_in_string);
}

Spot find_spot(Arena *arena, const Source *source, int offset) {
    return find_spot_in(arena, (Span){.source = source, .end = (int)source->length}, offset, false);
}

Spot find_spot_near(Arena *arena, const Source *source, int offset) {
    const Spot here = find_spot(arena, source, offset);
    if (offset == 0 || (here.token && (is_name(here.token->kind) ||
                                       find_entry(span_text(arena, here.token->span), WORDS_KEYWORD))))
        return here;
    const Spot behind = find_spot(arena, source, offset - 1);
    return behind.token && (is_name(behind.token->kind) || is_reserved(behind.token->kind)) ? behind : here;
}

Spot find_spot_of_typing(Arena *arena, const Source *source, int offset) {
    Source *typed = arena_copy(arena, source, sizeof *source);
    typed->text = arena_format(arena, "%.*s_%s", offset, source->text, source->text + offset);
    typed->length = strlen(typed->text);
    const Spot spot = find_spot(arena, typed, offset);
    return spot.token && is_name(spot.token->kind) ? spot : (Spot){0};
}

const Token *token_before(const Spot *spot) {
    return spot->token > spot->first ? spot->token - 1 : NULL;
}

bool names_argument(const Spot *spot) {
    return spot->token == spot->argument && spot->token[1].kind == TOKEN_ASSIGN;
}
