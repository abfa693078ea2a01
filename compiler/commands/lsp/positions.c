#include "compiler/commands/lsp/positions.h"

#include <string.h>

#include "compiler/base/utf8.h"

// Moves past a character, and gives how many columns it takes.
static int next_width(const char **at, ColumnUnit unit) {
    const char *start = *at;
    const int32_t character = utf8_next(at);
    if (unit == UNIT_UTF8)
        return (int)(*at - start);
    return unit == UNIT_UTF16 && character > 0xFFFF ? 2 : 1;
}

int offset_of_position(const Source *source, const json_t *position, ColumnUnit unit) {
    const json_t *line = json_object_get(position, "line"), *column = json_object_get(position, "character");
    if (!json_is_integer(line) || !json_is_integer(column) || json_integer_value(line) < 0 ||
        json_integer_value(column) < 0)
        return -1;
    const char *at = source->text, *end = at + source->length;
    for (json_int_t lines = json_integer_value(line); lines > 0 && at < end; lines--) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        at = line_end ? line_end + 1 : end;
    }
    for (json_int_t left = json_integer_value(column); at < end && *at != '\n' && *at != '\r';) {
        const char *next = at;
        left -= next_width(&next, unit);
        if (left < 0)
            break;
        at = next;
    }
    return (int)(at - source->text);
}

static json_t *position_of_offset(const Source *source, int offset, ColumnUnit unit) {
    const char *at = source->text, *target = at + offset;
    int line = 0, column = 0;
    for (const char *line_end; (line_end = memchr(at, '\n', (size_t)(target - at))); line++)
        at = line_end + 1;
    while (at < target)
        column += next_width(&at, unit);
    return json_pack("{s:i, s:i}", "line", line, "character", column);
}

json_t *range_of_span(Span span, ColumnUnit unit) {
    return json_pack("{s:o, s:o}", "start", position_of_offset(span.source, span.begin, unit), "end",
                     position_of_offset(span.source, span.end, unit));
}
