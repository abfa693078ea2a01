#include "compiler/syntax/layout.h"

typedef struct Opener {
    Token *token;
    int indent; // of the line on which its statement starts
} Opener;
typedef LIST(Opener) OpenerStack;

typedef struct Pairing {
    OpenerStack braces, groups;
    int braces_missing; // how many more `{` than `}` there are
    int indent;         // of the line on which the current statement starts
} Pairing;

bool awaits_more(TokenKind kind) {
    return is_binary_operator(kind) || is_assignment(kind) || kind == TOKEN_COMMA || kind == TOKEN_NOT ||
           kind == TOKEN_IF || kind == TOKEN_THEN || kind == TOKEN_ELSE;
}

// Whatever was left unfinished before such a line, it starts anew.
static bool surely_starts_statement(const Token *token, int indent) {
    return token->starts_line && token->indent <= indent && is_statement_word(token->kind);
}

// Whether the line that starts with `token` carries on a statement whose first line has this indentation.
static bool continues(const Token *token, int indent) {
    const TokenKind kind = token->kind;
    if (awaits_more(token[-1].kind))
        return !surely_starts_statement(token, indent);
    if (kind == TOKEN_ELSE && token[-1].kind == TOKEN_CLOSE_BRACE)
        return true;
    // A brace on a line of its own is a mistake, but the statement that it belongs to is plain.
    return kind == TOKEN_OPEN_BRACE ||
           (token->indent > indent && (is_binary_operator(kind) || kind == TOKEN_THEN || kind == TOKEN_ELSE));
}

static void open_bracket(Arena *arena, OpenerStack *stack, Token *token, int indent) {
    token->unpaired = true;
    PUSH(arena, *stack, (Opener){token, indent});
}

// `(` is paired with `]` too. The grammar then finds the one mistake that there is.
static void close_bracket(OpenerStack *stack, Token *token) {
    token->unpaired = stack->count == 0;
    if (token->unpaired)
        return;
    Token *opener = stack->items[--stack->count].token;
    opener->closer = token;
    opener->unpaired = false;
}

// Counting says how many braces lack partners, and indentation says which ones.
static void end_unclosed_blocks(Pairing *pairing, const Token *token) {
    for (; pairing->braces.count > 0; pairing->braces.count--, pairing->braces_missing--) {
        const Opener opener = pairing->braces.items[pairing->braces.count - 1];
        const bool is_outside =
            token->kind == TOKEN_CLOSE_BRACE ? token->indent < opener.indent : token->indent <= opener.indent;
        if (token->kind != TOKEN_END && !(is_outside && pairing->braces_missing > 0))
            return;
        opener.token->closer = token;
    }
}

static void begin_line(Pairing *pairing, const Token *token) {
    if (surely_starts_statement(token, pairing->indent))
        pairing->groups.count = 0;
    if (pairing->groups.count == 0 && !continues(token, pairing->indent)) {
        pairing->indent = token->indent;
        end_unclosed_blocks(pairing, token);
    }
}

void pair_brackets(Arena *arena, TokenList tokens) {
    Pairing pairing = {.indent = tokens.items[0].indent};
    EACH (token, tokens)
        pairing.braces_missing += (token->kind == TOKEN_OPEN_BRACE) - (token->kind == TOKEN_CLOSE_BRACE);
    EACH (token, tokens) {
        if (token->kind == TOKEN_OPEN_BRACE || token->kind == TOKEN_CLOSE_BRACE)
            pairing.groups.count = 0;
        if (token->starts_line && token != tokens.items)
            begin_line(&pairing, token);
        if (opens_group(token->kind))
            open_bracket(arena, &pairing.groups, token, pairing.indent);
        else if (closes_group(token->kind))
            close_bracket(&pairing.groups, token);
        else if (token->kind == TOKEN_OPEN_BRACE)
            open_bracket(arena, &pairing.braces, token, pairing.indent);
        else if (token->kind == TOKEN_CLOSE_BRACE)
            close_bracket(&pairing.braces, token);
        else if (token->kind == TOKEN_END)
            end_unclosed_blocks(&pairing, token);
    }
}

const Token *skip_brackets(const Token *token) {
    if (!token->closer)
        return token + 1;
    return token->unpaired ? token->closer : token->closer + 1;
}

static bool ends_before(const Token *token, int indent) {
    return token->kind == TOKEN_SEMICOLON || (token->starts_line && !continues(token, indent));
}

const Token *statement_end(TokenRange rest) {
    const Token *token = skip_brackets(rest.begin);
    while (token < rest.end && !ends_before(token, rest.begin->indent))
        token = skip_brackets(token);
    return token;
}

static bool has_colon(TokenRange statement) {
    for (const Token *token = statement.begin; token < statement.end; token = skip_brackets(token))
        if (token->kind == TOKEN_COLON)
            return true;
    return false;
}

// The next token that a reader could take to be still under the statement's colon, or null.
static const Token *next_under(const Token *token, TokenRange rest) {
    while (token < rest.end && token->kind == TOKEN_SEMICOLON)
        token++;
    return token < rest.end && (!token->starts_line || token->indent > rest.begin->indent) ? token : NULL;
}

const Token *overrun_after_colon(TokenRange rest) {
    const Token *end = statement_end(rest);
    return has_colon((TokenRange){rest.begin, end}) ? next_under(end, rest) : NULL;
}

static bool trails_broken_statement(const Token *token, int indent) {
    return token->starts_line &&
           (token->indent > indent || token->kind == TOKEN_ELSE || closes_group(token->kind));
}

const Token *broken_statement_end(TokenRange rest) {
    const bool takes_semicolons = overrun_after_colon(rest) != NULL;
    const Token *end = statement_end(rest);
    while (end < rest.end && (trails_broken_statement(end, rest.begin->indent) ||
                              (takes_semicolons && end->kind == TOKEN_SEMICOLON)))
        end = statement_end((TokenRange){end, rest.end});
    return end;
}
