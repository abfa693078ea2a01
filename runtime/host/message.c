#include "runtime/host/message.h"

#include <string.h>

typedef struct Label {
    const char *word, *colour;
} Label;

static const Label labels[] = {
    [MESSAGE_NOTE] = {"note", "\033[1;36m"},
    [MESSAGE_WARNING] = {"warning", "\033[1;35m"},
    [MESSAGE_ERROR] = {"error", "\033[1;31m"},
    [MESSAGE_STATISTIC] = {"stats", "\033[1;36m"},
};

// Columns count characters, not bytes. Tabs are copied, so that the caret lines up however wide they are.
static void indent_to_column(FILE *stream, const CourantSite *site) {
    int32_t column = 1;
    for (const char *byte = site->text; *byte && column < site->column; byte++) {
        const bool continues_character = ((unsigned char)*byte & 0xC0U) == 0x80U;
        if (!continues_character) {
            fputc(*byte == '\t' ? '\t' : ' ', stream);
            column++;
        }
    }
}

void host_write_message(FILE *stream, bool in_colour, MessageKind kind, const CourantSite *site,
                        const char *text) {
    const char *bold = in_colour ? "\033[1m" : "";
    const char *plain = in_colour ? "\033[0m" : "";
    if (site->file)
        fprintf(stream, "%s%s:%d:%d: ", bold, site->file, site->line, site->column);
    else
        fprintf(stream, "%scourant: ", bold);
    fprintf(stream, "%s%s:%s %s\n", in_colour ? labels[kind].colour : "", labels[kind].word, plain, text);
    if (!site->file || !site->text)
        return;
    fprintf(stream, "%.*s\n", (int)strcspn(site->text, "\r\n"), site->text);
    indent_to_column(stream, site);
    fprintf(stream, "%s^%s\n", in_colour ? "\033[1;32m" : "", plain);
}
