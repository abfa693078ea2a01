#include "compiler/base/excerpt.h"

#include <string.h>

#include "compiler/base/utf8.h"

enum { TAB_WIDTH = 8, MAX_CHARACTERS = 120, CHARACTERS_BEFORE_CARET = 60 };

static const char ellipsis[] = "...";

// The part of a line that is shown.
typedef struct Window {
    const char *begin, *end;
    bool cut_before, cut_after;
} Window;

static int count_characters(const char *begin, const char *end) {
    int count = 0;
    for (; begin < end; count++)
        utf8_next(&begin);
    return count;
}

static const char *skip_characters(const char *begin, const char *end, int count) {
    for (; begin < end && count > 0; count--)
        utf8_next(&begin);
    return begin;
}

static Window window_around(Span span) {
    const Span line = span_whole_line(span);
    const char *begin = span.source->text + line.begin;
    const char *end = span.source->text + line.end;
    const int to_centre = count_characters(begin, span.source->text + span.caret) - CHARACTERS_BEFORE_CARET;
    const int excess = count_characters(begin, end) - MAX_CHARACTERS;
    const char *first = skip_characters(begin, end, to_centre < excess ? to_centre : excess);
    const char *last = skip_characters(first, end, MAX_CHARACTERS);
    return (Window){first, last, first != begin, last != end};
}

// Control characters, and those that turn the direction of writing, would garble the terminal.
static bool is_printable(int32_t character) {
    return character >= ' ' && !(character >= 0x7F && character < 0xA0) &&
           !(character >= 0x2028 && character <= 0x202E) && !(character >= 0x2066 && character <= 0x2069);
}

static int width_at(int32_t character, int column) {
    return character == '\t' ? TAB_WIDTH - column % TAB_WIDTH : character_width(character);
}

void excerpt_print_line(Span span, FILE *stream) {
    const Window window = window_around(span);
    fputs(window.cut_before ? ellipsis : "", stream);
    int column = 0;
    for (const char *at = window.begin; at < window.end;) {
        const char *start = at;
        const int32_t character = utf8_next(&at);
        const int width = width_at(character, column);
        if (character == '\t')
            fprintf(stream, "%*s", width, "");
        else if (is_printable(character))
            fwrite(start, 1, (size_t)(at - start), stream);
        else
            fputs("\uFFFD", stream);
        column += width;
    }
    fputs(window.cut_after ? ellipsis : "", stream);
}

// The column of the window at which the byte at `offset` is shown, or else the nearer edge.
static int column_of(Window window, const Source *source, int offset) {
    int column = 0;
    for (const char *at = window.begin; at < window.end && at < source->text + offset;)
        column += width_at(utf8_next(&at), column);
    return column + (window.cut_before ? (int)strlen(ellipsis) : 0);
}

void excerpt_print_marks(Span span, FILE *stream) {
    const Window window = window_around(span);
    // A span that began on an earlier line is not marked under this one's indentation.
    const int text_begin = (int)(window.begin + strspn(window.begin, " \t") - span.source->text);
    const int begin = column_of(window, span.source, span.begin > text_begin ? span.begin : text_begin);
    const int end = column_of(window, span.source, span.end);
    const int caret = column_of(window, span.source, span.caret);
    for (int column = 0; column < end || column <= caret; column++) {
        const char mark = column >= begin && column < end ? '~' : ' ';
        fputc(column == caret ? '^' : mark, stream);
    }
}
