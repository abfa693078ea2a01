// Where each line starts. A line that carries a statement on is always deeper than the statement's first,
// as syntax/layout.c requires, unless it starts by closing a bracket.
#include "compiler/format/page.h"

// A bracket that is open, or the whole text.
typedef struct Frame {
    bool is_block;
    int outer; // the indentation of a line that starts with the closing bracket
    int inner; // of the statements or items within

    // The rest is about a block's current statement.
    int base;           // the indentation of its first line
    int anchor;         // the column of the value that further lines go under, or 0
    bool anchor_hangs;  // the value starts a line
    bool awaits_anchor; // the next token starts the value
    bool takes_options; // so that an `=` names an argument, and starts no value
} Frame;
typedef LIST(Frame) FrameStack;

static int continuation_indent(const Frame *block, const Piece *piece) {
    const TokenKind kind = kind_of(piece), before = kind_of(piece - 1);
    if (before == TOKEN_CLOSE_BRACE)
        return block->base;
    if (!block->anchor)
        return block->base + INDENT;
    if (before == TOKEN_THEN || before == TOKEN_ELSE)
        return block->anchor + INDENT;
    const bool is_sibling = kind == TOKEN_THEN || kind == TOKEN_ELSE || before == TOKEN_COMMA;
    return block->anchor + (block->anchor_hangs && !is_sibling ? INDENT : 0);
}

static bool is_closer(TokenKind kind) {
    return closes_group(kind) || kind == TOKEN_CLOSE_BRACE || kind == TOKEN_END;
}

static void indent_line(const Frame *frame, Piece *piece) {
    const bool closes = is_closer(kind_of(piece));
    const bool continues = frame->is_block && !piece->opens_statement && !closes;
    piece->comment_indent = continues ? continuation_indent(frame, piece) : frame->inner;
    piece->gap = closes ? frame->outer : piece->comment_indent;
}

static void forget_anchor(Frame *block, bool takes_options) {
    block->anchor = 0;
    block->awaits_anchor = false;
    block->takes_options = takes_options;
}

static bool leads_to_value(TokenKind kind) {
    return is_assignment(kind) || kind == TOKEN_GRID || kind == TOKEN_IF || kind == TOKEN_WHILE ||
           kind == TOKEN_WHEN || kind == TOKEN_EXPECT || kind == TOKEN_PRINT || kind == TOKEN_RETURN;
}

static void follow_statement(Frame *block, const Piece *piece, int column, int line_indent) {
    const TokenKind kind = kind_of(piece);
    if (piece->opens_statement)
        block->base = line_indent;
    if (piece->opens_statement || kind == TOKEN_COLON || kind == TOKEN_OPEN_BRACE)
        forget_anchor(block, false);
    if (kind == TOKEN_SAVE || kind == TOKEN_DRAW || kind == TOKEN_WITH)
        forget_anchor(block, true);
    if (block->awaits_anchor) {
        block->anchor = column;
        block->anchor_hangs = piece->starts_line;
    }
    block->awaits_anchor = !block->anchor && !block->takes_options && leads_to_value(kind);
}

// Items go under the first, or if that starts a line, one step in from the line of the bracket.
static Frame open_group(const Piece *opener, int column, int line_indent) {
    if (opener[1].starts_line)
        return (Frame){.outer = line_indent, .inner = line_indent + INDENT};
    return (Frame){.outer = column, .inner = column + 1};
}

void indent_lines(Arena *arena, Page page) {
    FrameStack frames = {0};
    PUSH(arena, frames, (Frame){.is_block = true});
    int column = 0, line_indent = 0;
    EACH (piece, page) {
        Frame *frame = &frames.items[frames.count - 1];
        if (piece->starts_line) {
            indent_line(frame, piece);
            line_indent = piece->gap;
        }
        column = piece->starts_line ? line_indent : column + piece->gap;
        if (frame->is_block)
            follow_statement(frame, piece, column, line_indent);
        if (kind_of(piece) == TOKEN_OPEN_BRACE)
            PUSH(arena, frames,
                 (Frame){.is_block = true, .outer = frame->base, .inner = frame->base + INDENT});
        else if (opens_group(kind_of(piece)))
            PUSH(arena, frames, open_group(piece, column, line_indent));
        else if (is_closer(kind_of(piece)))
            frames.count--;
        column += piece->width;
    }
}
