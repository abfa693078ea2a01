// Puts the pieces and comments on lines, aligns the comments that stand beside code, and writes the text.
#include <stdlib.h>
#include <string.h>

#include "compiler/format/page.h"

enum {
    COMMENT_GAP = 3,
    LEAST_COMMENT_GAP = 2, // that is left as it is
    MAX_RAGGEDNESS = 40,   // two lines that differ by more columns do not share a column of comments
};

typedef struct Line {
    const Piece *begin, *end; // equal on a line without code
    int width;                // of the code, with its indentation
    const Comment *comment;
    int comment_column;
    bool has_side_comment; // it stands beside code, or carries on such a one from the line above
    bool follows_void;
} Line;
typedef LIST(Line) LineList;

static int source_column(const Source *source, int offset) {
    int begin = offset;
    while (begin > 0 && source->text[begin - 1] != '\n')
        begin--;
    return span_width((Span){source, begin, offset, begin});
}

static int column_of(Span span) {
    return source_column(span.source, span.begin);
}

// ---- Lines ----

static bool carries_on(const Comment *comment, const Line *above, const Piece *next) {
    return above->has_side_comment && !comment->follows_void &&
           column_of(comment->span) == column_of(above->comment->span) &&
           column_of(comment->span) != column_of(next->token->span);
}

// A comment in the margin of indented code was put there on purpose: `courant test` reads only such.
static bool is_in_margin(const Comment *comment, const Piece *next) {
    return next->comment_indent > 0 && column_of(comment->span) == 0 &&
           (next->token->indent > 0 || next[-1].token->indent > 0);
}

// No blank line stands at the start of the text or of a block.
static bool may_follow_void(LineList lines) {
    if (lines.count == 0)
        return false;
    const Line *last = &lines.items[lines.count - 1];
    return last->begin == last->end || kind_of(last->end - 1) != TOKEN_OPEN_BRACE;
}

static void add_comment(Arena *arena, LineList *lines, const Comment *comment, const Piece *next) {
    Line *last = lines->count > 0 ? &lines->items[lines->count - 1] : NULL;
    if (last && comment->is_trailing) {
        last->comment = comment;
        last->has_side_comment = true;
        return;
    }
    PUSH(arena, *lines,
         (Line){.begin = next,
                .end = next,
                .comment = comment,
                .comment_column = is_in_margin(comment, next) ? 0 : next->comment_indent,
                .has_side_comment = last && carries_on(comment, last, next),
                .follows_void = comment->follows_void && may_follow_void(*lines)});
}

static Line line_from(const Piece *first) {
    Line line = {.begin = first, .end = first};
    do
        line.width += line.end->gap + line.end->width;
    while (!(++line.end)->starts_line);
    return line;
}

static LineList collect_lines(Arena *arena, Page page) {
    LineList lines = {0};
    for (const Piece *piece = page.items;;) {
        EACH (comment, piece->comments)
            add_comment(arena, &lines, comment, piece);
        if (kind_of(piece) == TOKEN_END)
            return lines;
        Line line = line_from(piece);
        line.follows_void =
            piece->follows_void && kind_of(piece) != TOKEN_CLOSE_BRACE && may_follow_void(lines);
        PUSH(arena, lines, line);
        piece = line.end;
    }
}

// ---- Comments beside code ----

static Line *end_of_run(Line *first, const Line *limit) {
    int width = first->width;
    Line *line = first + 1;
    for (; line < limit && line->has_side_comment && !line->follows_void; line++) {
        if (line->begin == line->end)
            continue;
        if (abs(line->width - width) > MAX_RAGGEDNESS)
            break;
        width = line->width;
    }
    return line;
}

static bool keeps_width(const Line *line) {
    if (line->begin == line->end)
        return true;
    const Span last = line->end[-1].token->span;
    return source_column(last.source, last.end) == line->width;
}

// The author's column stands if all of the run is in it, and the code beside it has not moved.
static void align_run(Line *first, const Line *end) {
    const int written = column_of(first->comment->span);
    int widest = 0;
    bool is_settled = true;
    for (const Line *line = first; line < end; line++) {
        widest = line->width > widest ? line->width : widest;
        is_settled &= column_of(line->comment->span) == written && keeps_width(line);
    }
    const int column = is_settled && written >= widest + LEAST_COMMENT_GAP ? written : widest + COMMENT_GAP;
    for (Line *line = first; line < end; line++)
        line->comment_column = column;
}

static void align_comments(LineList lines) {
    for (int i = 0; i < lines.count;) {
        Line *first = &lines.items[i];
        const Line *end = first->has_side_comment ? end_of_run(first, lines.items + lines.count) : first + 1;
        if (first->has_side_comment)
            align_run(first, end);
        i += (int)(end - first);
    }
}

// ---- Text ----

// Without text, it only measures.
typedef struct Writer {
    char *text;
    size_t length;
    const char *line_end;
} Writer;

static void put(Writer *writer, int spaces, const char *bytes, size_t count) {
    if (writer->text) {
        memset(writer->text + writer->length, ' ', (size_t)spaces);
        memcpy(writer->text + writer->length + spaces, bytes, count);
    }
    writer->length += (size_t)spaces + count;
}

static void put_span(Writer *writer, int spaces, Span span) {
    put(writer, spaces, span.source->text + span.begin, (size_t)(span.end - span.begin));
}

static void end_line(Writer *writer) {
    put(writer, 0, writer->line_end, strlen(writer->line_end));
}

static void put_lines(Writer *writer, LineList lines) {
    EACH (line, lines) {
        if (line->follows_void)
            end_line(writer);
        for (const Piece *piece = line->begin; piece < line->end; piece++)
            put_span(writer, piece->gap, piece->token->span);
        if (line->comment)
            put_span(writer, line->comment_column - line->width, line->comment->span);
        end_line(writer);
    }
}

static const char *first_line_end(const char *text) {
    return text[strcspn(text, "\r\n")] == '\r' ? "\r\n" : "\n";
}

const char *page_write(Arena *arena, Page page) {
    const LineList lines = collect_lines(arena, page);
    align_comments(lines);
    Writer ruler = {.line_end = first_line_end(page.items->token->span.source->text)};
    put_lines(&ruler, lines);
    Writer writer = {.text = arena_alloc(arena, ruler.length + 1), .line_end = ruler.line_end};
    put_lines(&writer, lines);
    return writer.text;
}
