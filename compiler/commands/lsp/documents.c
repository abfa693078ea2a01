#include "compiler/commands/lsp/documents.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/commands/exhaustion.h"
#include "compiler/commands/lsp/json.h"

enum { LONGEST_TEXT = 1 << 30 }; // so that an offset fits an int

Document *find_document(const Workspace *workspace, const char *uri) {
    Document *document = uri ? workspace->documents : NULL;
    while (document && strcmp(document->uri, uri) != 0)
        document = document->next;
    return document;
}

static void free_document(Document *document) {
    free(document->uri);
    free(document->text);
    free(document);
}

Document *open_document(Workspace *workspace, const char *uri) {
    Document *document = or_exit(malloc(sizeof *document));
    *document =
        (Document){.uri = or_exit(strdup(uri)), .text = or_exit(strdup("")), .next = workspace->documents};
    workspace->documents = document;
    return document;
}

void close_document(Workspace *workspace, Document *document) {
    Document **link = &workspace->documents;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    free_document(document);
}

// What was unreadable becomes a byte that is not UTF-8 again, for the parser to point at.
static char *copy_text(char *out, const json_t *string) {
    const size_t mark_size = strlen(UNREADABLE_CHARACTER);
    const char *at = json_string_value(string);
    for (const char *end = at + json_string_length(string); at < end; out++) {
        const bool is_unreadable = strncmp(at, UNREADABLE_CHARACTER, mark_size) == 0;
        *out = *at;
        if (is_unreadable)
            *out = '\xFF';
        else if (at[0] == '\r' && at[1] != '\n')
            *out = '\n';
        at += is_unreadable ? mark_size : 1;
    }
    return out;
}

bool change_document(Document *document, const json_t *change, ColumnUnit unit) {
    const json_t *range = json_object_get(change, "range"), *inserted = json_object_get(change, "text");
    const Source old = {.text = document->text, .length = document->length};
    const bool is_part = range && !json_is_null(range);
    const int begin = is_part ? offset_of_position(&old, json_object_get(range, "start"), unit) : 0;
    const int end = is_part ? offset_of_position(&old, json_object_get(range, "end"), unit) : (int)old.length;
    if (!json_is_string(inserted) || begin < 0 || end < begin)
        return false;
    const size_t size = old.length - (size_t)(end - begin) + json_string_length(inserted);
    char *text = size < LONGEST_TEXT ? or_exit(malloc(size + 1)) : NULL;
    if (!text)
        return false;
    char *out = copy_text(mempcpy(text, old.text, (size_t)begin), inserted);
    out = mempcpy(out, old.text + end, old.length - (size_t)end);
    *out = '\0';
    free(document->text);
    document->text = text;
    document->length = (size_t)(out - text);
    return true;
}
