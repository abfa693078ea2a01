// A text as the formatter sees it: tokens, each with the comments before it and the place that it is given.
#pragma once

#include "compiler/syntax/token.h"

enum { INDENT = 2 };

typedef struct Comment {
    Span span;         // from the `#`, without white space at the end
    bool is_trailing;  // it stands after a token on its line
    bool follows_void; // there is a blank line before it
} Comment;

typedef struct Piece {
    const Token *token;
    LIST(Comment) comments; // between the token before and this one
    bool follows_void;      // there is a blank line between it and those
    int line;               // in the source
    int width;              // in columns

    bool opens_statement, starts_line;
    int gap;            // the spaces before it, which for the first on a line are the indentation
    int comment_indent; // of the comments before it that have lines of their own
} Piece;

// The last piece is TOKEN_END.
typedef LIST(Piece) Page;

// The columns that the text takes in an editor.
int span_width(Span span);

Page page_read(Arena *arena, const Source *source);

static inline TokenKind kind_of(const Piece *piece) {
    return piece->token->kind;
}

// The partner of an opening bracket.
static inline Piece *closer_of(Piece *opener) {
    return opener + (opener->token->closer - opener->token);
}

// The passes, in their order. The text must be free of syntax errors.
void find_statements(Page page);
void space_tokens(Page page);
void align_tables(Arena *arena, Page page);
void indent_lines(Arena *arena, Page page);
const char *page_write(Arena *arena, Page page);
