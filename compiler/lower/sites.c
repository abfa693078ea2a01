// Places in the text, as the runtime shows them.
#include <string.h>

#include "compiler/lower/lowering.h"

typedef struct Line {
    int begin;
    const char *text; // null until some site is on it
} Line;
typedef LIST(Line) Lines;

static const Lines *lines_of(Lowering *l, const Source *source) {
    Lines *lines = table_get(&l->lines, (const void *)&source, sizeof(const Source *));
    if (lines)
        return lines;
    lines = NEW(l->arena, Lines);
    PUSH(l->arena, *lines, (Line){0});
    for (const char *end = strchr(source->text, '\n'); end; end = strchr(end + 1, '\n'))
        PUSH(l->arena, *lines, (Line){.begin = (int)(end + 1 - source->text)});
    table_put(l->arena, &l->lines, (const void *)&source, sizeof(const Source *), lines);
    return lines;
}

static int index_of_line(const Lines *lines, int offset) {
    int first = 0;
    for (int end = lines->count; end - first > 1;) {
        const int middle = (first + end) / 2;
        if (lines->items[middle].begin <= offset)
            first = middle;
        else
            end = middle;
    }
    return first;
}

CourantSite site_of(Lowering *l, Span span) {
    if (!span.source)
        return (CourantSite){0};
    const Lines *lines = lines_of(l, span.source);
    const int index = index_of_line(lines, span.caret);
    Line *line = &lines->items[index];
    if (!line->text)
        line->text = span_line(l->arena, span);
    const Source from_line = {.text = span.source->text + line->begin};
    const Position within = span_position((Span){.source = &from_line, .caret = span.caret - line->begin});
    spend((int64_t)within.column * STEPS_FOR_TURN);
    return (CourantSite){span.source->path, line->text, 1 + index, within.column};
}
