// `courant fmt`, as an edit of the lines that change.
#include <string.h>

#include "compiler/commands/lsp/sources.h"
#include "compiler/commands/text.h"
#include "compiler/format/format.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static size_t common_first_lines(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == '\n' ? i + 1 : length;
    return length;
}

static size_t common_last_lines(const char *a, const char *b) {
    const size_t a_length = strlen(a), b_length = strlen(b);
    size_t length = 0;
    for (size_t i = 1; i <= a_length && i <= b_length && a[a_length - i] == b[b_length - i]; i++)
        length = a[a_length - i] == '\n' ? i - 1 : length;
    return length;
}

// A text with a syntax error is left alone without a word, since its diagnostics have said why.
json_t *answer_formatting(Query *query) {
    const Source *source = source_of_query(query);
    const char *old = text_after(source->text, byte_order_mark);
    old = old ? old : source->text;
    const Source unmarked = {
        .path = source->path, .text = old, .length = source->length - (size_t)(old - source->text)};
    const char *new = format_source(query->arena, &unmarked, &(Diagnostics){.arena = query->arena});
    if (!new || strcmp(old, new) == 0)
        return new ? json_array() : NULL;
    const size_t before = common_first_lines(old, new);
    const size_t after = common_last_lines(old + before, new + before);
    const Span changed = {source, (int)(old + before - source->text), (int)(source->length - after), 0};
    return json_pack("[{s:o, s:s#}]", "range", range_of_span(changed, query->workspace->unit), "newText",
                     new + before, (int)(strlen(new) - before - after));
}
