// The spaces within a line, as a textbook sets formulas: `a*b + c`, `-x^2`, `0..1`, `f(a, b)`.
#include "compiler/format/page.h"

typedef enum Role {
    ROLE_OTHER,
    ROLE_OPERAND, // the end of one, so that a `-` after it subtracts and a `(` calls
    ROLE_SIGN,
} Role;

// These are names too, and keywords only where no name can stand: `step (a + b)/2`, but `2*step(a)`.
static bool is_clause_word(TokenKind kind) {
    return kind == TOKEN_CELLS || kind == TOKEN_COUNT || kind == TOKEN_FROM || kind == TOKEN_JOINING ||
           kind == TOKEN_LIKE || kind == TOKEN_MAPPED || kind == TOKEN_STEP || kind == TOKEN_WITHIN;
}

static Role role_of(const Piece *piece, Role before) {
    const TokenKind kind = kind_of(piece);
    const bool follows_operand = !piece->opens_statement && before == ROLE_OPERAND;
    if (kind == TOKEN_PLUS || kind == TOKEN_MINUS)
        return follows_operand ? ROLE_OTHER : ROLE_SIGN;
    if (is_clause_word(kind) && !piece->opens_statement &&
        (follows_operand || kind_of(piece - 1) == TOKEN_INTEGRATE || kind_of(piece - 1) == TOKEN_GRID))
        return ROLE_OTHER;
    const bool is_operand =
        is_name(kind) || kind == TOKEN_NUMBER || kind == TOKEN_STRING || closes_group(kind);
    return is_operand ? ROLE_OPERAND : ROLE_OTHER;
}

// `1. .. .5` would be other tokens without its spaces.
static bool touches_decimal_point(const Piece *range) {
    const char *text = range->token->span.source->text;
    return text[range[-1].token->span.end - 1] == '.' || text[range[1].token->span.begin] == '.';
}

static bool binds_tightly(const Piece *piece) {
    switch (kind_of(piece)) {
    case TOKEN_STAR:
    case TOKEN_SLASH:
    case TOKEN_POWER: return !piece->starts_line && !piece[1].starts_line;
    case TOKEN_RANGE: return !touches_decimal_point(piece);
    case TOKEN_DOT: return kind_of(piece - 1) != TOKEN_NUMBER;
    default: return false;
    }
}

static bool needs_space(const Piece *piece, Role before) {
    const TokenKind left = kind_of(piece - 1), right = kind_of(piece);
    if (right == TOKEN_COMMA || right == TOKEN_COLON || right == TOKEN_SEMICOLON)
        return false;
    if (opens_group(left) || closes_group(right) || (left == TOKEN_OPEN_BRACE && right == TOKEN_CLOSE_BRACE))
        return false;
    if (before == ROLE_SIGN || (before == ROLE_OPERAND && opens_group(right)))
        return false;
    return !binds_tightly(piece - 1) && !binds_tightly(piece);
}

void space_tokens(Page page) {
    Role before = ROLE_OTHER;
    EACH (piece, page) {
        piece->gap = !piece->starts_line && needs_space(piece, before);
        before = role_of(piece, before);
    }
}
