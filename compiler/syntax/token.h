// Tokens: what the lexer makes and the grammar consumes.
#pragma once

#include "compiler/syntax/tree.h"
#include "grammar.h"

// One of the TOKEN_ numbers that Lemon takes from grammar.y, or TOKEN_END.
typedef int TokenKind;
enum { TOKEN_END = 0 };

// What stands between braces. The statement that owns them decides which list is filled.
typedef struct Block {
    StmtList statements;
    LIST(Relation) relations;
    ArgumentList settings;
} Block;

typedef struct Token {
    TokenKind kind;
    Span span;
    int indent; // of its line, in columns
    bool starts_line;
    bool unpaired; // a bracket without a partner
    // Of an opening bracket, its partner. Of an unpaired brace, the token before which its block ends.
    const struct Token *closer;
    union {
        double number;       // TOKEN_NUMBER
        const char *word;    // TOKEN_NAME and the keywords
        const char *problem; // TOKEN_INVALID: the message to give
        Expr *string;        // TOKEN_STRING, once its text is parsed
        const Block *block;  // TOKEN_BLOCK
    };
} Token;
typedef LIST(Token) TokenList;

// From `begin` up to `end`. The token at `end` can be read too, as a text's last token is TOKEN_END.
typedef struct TokenRange {
    const Token *begin, *end;
} TokenRange;

// Null for the kinds that have no one spelling.
const char *token_spelling(TokenKind kind);

// The kind of a keyword, or else TOKEN_NAME.
TokenKind token_kind_of_word(const char *word);

// Whether no space parts the token from the one after it.
static inline bool touches_next(const Token *token) {
    return token->span.end == token[1].span.begin;
}

// These rely on the order in which grammar.y declares the tokens.
enum { FIRST_KEYWORD = TOKEN_CELLS, LAST_KEYWORD = TOKEN_NOT };

static inline bool is_name(TokenKind kind) {
    return kind >= TOKEN_NAME && kind <= TOKEN_WITHIN;
}

static inline bool is_reserved(TokenKind kind) {
    return kind >= TOKEN_AT && kind <= TOKEN_NOT;
}

// A reserved word that has no place inside an expression, and may start a statement.
static inline bool is_statement_word(TokenKind kind) {
    return kind >= TOKEN_AT && kind <= TOKEN_WHILE;
}

static inline bool is_binary_operator(TokenKind kind) {
    return kind == TOKEN_AND || kind == TOKEN_OR || (kind >= TOKEN_PLUS && kind <= TOKEN_RANGE);
}

static inline bool is_assignment(TokenKind kind) {
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_SLASH_ASSIGN;
}

// A brace is neither of these: it holds statements, not a part of one.
static inline bool opens_group(TokenKind kind) {
    return kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE;
}

static inline bool closes_group(TokenKind kind) {
    return kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE;
}
