#include "compiler/commands/lsp/sources.h"

#include <string.h>

#include "compiler/commands/lsp/library_files.h"
#include "compiler/commands/lsp/uri.h"

// A document that is no file finds its imports and data from the server's own folder.
static const Source *source_of_document(Arena *arena, const Document *document) {
    const char *path = path_of_uri(arena, document->uri);
    const Source source = {
        .path = path ? path : "<untitled>", .text = document->text, .length = document->length};
    return arena_copy(arena, &source, sizeof source);
}

const Source *source_of_query(const Query *query) {
    return source_of_document(query->arena, query->document);
}

Inspection *new_inspection(const Query *query) {
    Inspection *inspection = NEW(query->arena, Inspection);
    for (const Document *each = query->workspace->documents; each; each = each->next) {
        const Source *source = source_of_document(query->arena, each);
        PUSH(query->arena, inspection->unsaved,
             (UnsavedText){path_without_links(query->arena, source->path), source});
    }
    return inspection;
}

// An editor knows an open file by the URI that it gave, which may lead through a link.
static const char *uri_of_source(const Query *query, const Source *source) {
    Arena *arena = query->arena;
    const char *path =
        source->is_library ? library_file(arena, source) : path_without_links(arena, source->path);
    if (!path)
        return NULL;
    for (const Document *each = query->workspace->documents; each; each = each->next)
        if (strcmp(path_without_links(arena, source_of_document(arena, each)->path), path) == 0)
            return each->uri;
    return uri_of_path(arena, path);
}

json_t *location_of_span(const Query *query, const Source *own, Span span) {
    if (!span.source)
        return NULL;
    const char *uri = span.source == own ? query->document->uri : uri_of_source(query, span.source);
    return uri ? json_pack("{s:s, s:o}", "uri", uri, "range", range_of_span(span, query->workspace->unit))
               : NULL;
}

const char *module_name(Arena *arena, const Source *source) {
    const char *name = basename(source->path);
    return source->is_library ? arena_text(arena, name, strcspn(name, ".")) : name;
}
