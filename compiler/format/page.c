// The lexer drops comments and blank lines, so they are read here from between its tokens.
#include "compiler/format/page.h"

#include <string.h>

#include "compiler/base/utf8.h"
#include "compiler/syntax/layout.h"
#include "compiler/syntax/lexer.h"

int span_width(Span span) {
    int width = 0;
    for (const char *at = span.source->text + span.begin; at < span.source->text + span.end;)
        width += character_width(utf8_next(&at));
    return width;
}

static Span comment_at(const Source *source, int begin) {
    int end = begin + (int)strcspn(source->text + begin, "\n");
    while (strchr(" \t\r", source->text[end - 1]))
        end--;
    return (Span){source, begin, end, begin};
}

static Piece read_piece(Arena *arena, const Token *token, const Piece *before) {
    const Source *source = token->span.source;
    Piece piece = {.token = token,
                   .line = before ? before->line : 1,
                   .width = span_width(token->span),
                   .starts_line = token->starts_line || token->kind == TOKEN_END};
    int line_ends = 0;
    for (int at = before ? before->token->span.end : 0; at < token->span.begin; at++)
        if (source->text[at] == '\n') {
            line_ends++;
            piece.line++;
        } else if (source->text[at] == '#') {
            const Span span = comment_at(source, at);
            PUSH(arena, piece.comments, (Comment){span, before && line_ends == 0, line_ends > 1});
            line_ends = 0;
            at = span.end - 1;
        }
    piece.follows_void = line_ends > 1;
    return piece;
}

Page page_read(Arena *arena, const Source *source) {
    const TokenList tokens = lex(arena, (Span){.source = source, .end = (int)source->length});
    pair_brackets(arena, tokens);
    const Page page = {NEW_ARRAY(arena, Piece, tokens.count), tokens.count, tokens.count};
    for (int i = 0; i < tokens.count; i++)
        page.items[i] = read_piece(arena, &tokens.items[i], i > 0 ? &page.items[i - 1] : NULL);
    return page;
}

static void mark_statements(Piece *piece, const Piece *end) {
    while (piece < end) {
        piece->opens_statement = true;
        const TokenRange rest = {piece->token, end->token};
        piece += kind_of(piece) == TOKEN_SEMICOLON ? 1 : statement_end(rest) - rest.begin;
    }
}

// A block that takes several lines shares none of them with its braces. Those are the only new line breaks.
void find_statements(Page page) {
    mark_statements(page.items, &page.items[page.count - 1]);
    EACH (piece, page) {
        if (kind_of(piece) != TOKEN_OPEN_BRACE)
            continue;
        Piece *closer = closer_of(piece);
        mark_statements(piece + 1, closer);
        if (closer->line != piece->line)
            piece[1].starts_line = closer->starts_line = true;
    }
}
