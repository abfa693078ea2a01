#include "compiler/commands/explain/page.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 100, INDENT = 4, TEXT_COLUMN = 17, LONGEST_QUOTE = 84 };

void page_section(const char *title) {
    printf("\n%s\n", title);
}

void page_subject(const char *text) {
    printf("  %s\n", text);
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += !continues_character(*text);
    return width;
}

void page_entry(Arena *arena, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Strings words = text_words(arena, arena_vformat(arena, format, arguments));
    va_end(arguments);
    printf("%*s%s", INDENT, "", label);
    int column = INDENT + width_of(label);
    bool is_first = true;
    EACH (word, words) {
        if (is_first ? column >= TEXT_COLUMN : column + 1 + width_of(*word) > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int gap = column < TEXT_COLUMN ? TEXT_COLUMN - column : 1;
        printf("%*s%s", gap, "", *word);
        column += gap + width_of(*word);
        is_first = false;
    }
    putchar('\n');
}

void page_verbatim(const char *line) {
    printf("%*s%s\n", TEXT_COLUMN, "", line);
}

const char *words_joined(Arena *arena, Strings words) {
    const char *text = "";
    for (int i = 0; i < words.count; i++) {
        const char *between = i == words.count - 1 ? " and " : ", ";
        text = arena_format(arena, "%s%s%s", text, i ? between : "", words.items[i]);
    }
    return text;
}

void words_add_once(Arena *arena, Strings *words, const char *word) {
    EACH (known, *words)
        if (strcmp(*known, word) == 0)
            return;
    PUSH(arena, *words, word);
}

const char *words_counted(Arena *arena, double count, const char *noun) {
    return arena_format(arena, count < 1e7 ? "%.0f %s%s" : "%.3g %s%s", count, noun, count == 1 ? "" : "s");
}

const char *words_for_cells(Arena *arena, const int *cells, int axis_count) {
    const char *text = "";
    for (int axis = 0; axis < axis_count; axis++)
        text = arena_format(arena, "%s%s%d", text, axis ? " x " : "", cells[axis]);
    return text;
}

const char *span_quoted(Arena *arena, Span span) {
    const char *text = span_text(arena, span);
    char *quote = arena_alloc(arena, strlen(text) + sizeof "...");
    size_t length = 0;
    for (bool is_in_string = false; *text; text++) {
        is_in_string ^= *text == '"';
        if (*text == '#' && !is_in_string)
            text += strcspn(text, "\n") - 1;
        else if (length >= LONGEST_QUOTE && !continues_character(*text))
            return arena_format(arena, "%s...", quote);
        else if (!isspace((unsigned char)*text))
            quote[length++] = *text;
        else if (length && quote[length - 1] != ' ')
            quote[length++] = ' ';
    }
    return quote;
}

const char *span_where(Arena *arena, Span span, const Source *main) {
    const int line = span_position(span).line;
    return span.source == main ? arena_format(arena, "line %d", line)
                               : arena_format(arena, "%s, line %d", span.source->path, line);
}

bool span_equals(Span a, Span b) {
    return a.source == b.source && a.begin == b.begin && a.end == b.end;
}
