#include "compiler/syntax/misfit.h"

bool misfit_report(const Misfit *misfit, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose_v(misfit->diagnostics, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return true;
}

// Parses the phrase with a token of this kind in place of those from `begin` up to `end`. Gives null if
// the new token is not even reached and taken.
static const Token *try_change(const Misfit *misfit, const Token *begin, const Token *end, TokenKind kind) {
    Arena *arena = misfit->diagnostics->arena;
    const ArenaMark mark = arena_mark(arena);
    Phrase changed = {.goal = misfit->phrase.goal};
    Token added = {.kind = kind, .span = begin->span, .word = ""};
    if (kind == TOKEN_BLOCK)
        added.block = NEW(arena, Block);
    else if (kind == TOKEN_STRING)
        added.string = arena_copy(arena, &(Expr){.kind = EXPR_STRING, .span = added.span}, sizeof(Expr));
    for (const Token *token = misfit->first; token < begin; token++)
        PUSH(arena, changed.tokens, *token);
    PUSH(arena, changed.tokens, added);
    for (const Token *token = end; token <= misfit->last && kind != TOKEN_END; token++)
        PUSH(arena, changed.tokens, *token);
    const Outcome outcome = engine_run(misfit->engine, changed);
    arena_rewind(arena, mark);

    const int taken_after = outcome.tokens_taken - (int)(begin - misfit->first) - 1;
    if (taken_after < 0)
        return NULL;
    const Token *reached = end + taken_after;
    return reached > misfit->last && outcome.refusal.message ? misfit->last : reached;
}

const Token *try_inserting(const Misfit *misfit, const Token *before, TokenKind kind) {
    const Token *reached = try_change(misfit, before, before, kind);
    return reached ? reached : misfit->first;
}

const Token *try_replacing(const Misfit *misfit, const Token *token, TokenKind kind) {
    const Token *reached = try_change(misfit, token, token + 1, kind);
    return reached ? reached : misfit->first;
}

bool would_fit(const Misfit *misfit, TokenKind kind) {
    return try_change(misfit, misfit->stuck, misfit->stuck, kind) != NULL;
}

const Token *enclosing_bracket(const Misfit *misfit) {
    int depth = 0;
    for (const Token *token = misfit->stuck; token > misfit->first;) {
        token--;
        depth += closes_group(token->kind) - opens_group(token->kind);
        if (depth < 0)
            return token;
    }
    return NULL;
}

typedef LIST(const char *) Wordings;

static const char *quoted(Arena *arena, TokenKind kind) {
    return arena_format(arena, "'%s'", token_spelling(kind));
}

static const char *end_wording(const Misfit *misfit) {
    return misfit->phrase.goal == TOKEN_GOAL_EXPRESSION ? "the end of the value" : "the end of the statement";
}

// What can only continue a value is left unsaid, as any value can be continued.
static Wordings list_what_fits(const Misfit *misfit) {
    static const TokenKind symbols[] = {TOKEN_ASSIGN, TOKEN_COMMA, TOKEN_CLOSE_ROUND, TOKEN_CLOSE_SQUARE,
                                        TOKEN_COLON};
    Arena *arena = misfit->diagnostics->arena;
    Wordings wordings = {0};
    if (would_fit(misfit, TOKEN_STOP)) {
        PUSH(arena, wordings, "a statement");
    } else if (would_fit(misfit, TOKEN_NUMBER)) {
        PUSH(arena, wordings, "a value");
    } else if (would_fit(misfit, TOKEN_NAME)) {
        PUSH(arena, wordings, would_fit(misfit, TOKEN_STRING) ? "a name or a string" : "a name");
    } else {
        const bool after_value = would_fit(misfit, TOKEN_STAR);
        if (after_value || would_fit(misfit, TOKEN_OPEN_ROUND))
            PUSH(arena, wordings, after_value ? "an operator" : "'('");
        for (int i = 0; i < COUNT_OF(symbols); i++)
            if (would_fit(misfit, symbols[i]))
                PUSH(arena, wordings, quoted(arena, symbols[i]));
        for (TokenKind kind = FIRST_KEYWORD; kind <= LAST_KEYWORD; kind++)
            if (!is_binary_operator(kind) && kind != TOKEN_FOR && would_fit(misfit, kind))
                PUSH(arena, wordings, quoted(arena, kind));
        if (would_fit(misfit, TOKEN_BLOCK))
            PUSH(arena, wordings, "'{'");
        if (would_fit(misfit, TOKEN_END))
            PUSH(arena, wordings, end_wording(misfit));
    }
    return wordings;
}

static const char *describe_stuck(const Misfit *misfit) {
    Arena *arena = misfit->diagnostics->arena;
    const Token *stuck = misfit->stuck;
    switch (stuck->kind) {
    case TOKEN_END:
        return stuck == misfit->first || stuck[-1].kind == TOKEN_STRING || stuck[-1].kind == TOKEN_BLOCK
                   ? ""
                   : arena_format(arena, " after '%s'", span_text(arena, stuck[-1].span));
    case TOKEN_STRING: return ", but found a string";
    case TOKEN_BLOCK: return ", but found '{'";
    default: return arena_format(arena, ", but found '%s'", span_text(arena, stuck->span));
    }
}

const char *describe_expectation(const Misfit *misfit) {
    Arena *arena = misfit->diagnostics->arena;
    const Wordings wordings = list_what_fits(misfit);
    const char *text = "expected";
    for (int i = 0; i < wordings.count; i++) {
        const char *joint = i == wordings.count - 1 ? " or" : ",";
        text = arena_format(arena, "%s%s %s", text, i > 0 ? joint : "", wordings.items[i]);
    }
    return arena_format(arena, "%s%s", text, describe_stuck(misfit));
}
