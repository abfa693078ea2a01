// What a worker is asked, and the files that answer. A worker ends with its answer, so nothing here is freed.
#pragma once

#include "compiler/commands/lsp/documents.h"

typedef struct Query {
    Arena *arena;
    const Workspace *workspace;
    Document *document;
    const json_t *params;
    int offset; // of the cursor
} Query;

json_t *answer_hover(Query *query);
json_t *answer_completion(Query *query);
json_t *answer_signature(Query *query);
json_t *answer_definition(Query *query);
json_t *answer_references(Query *query);
json_t *answer_outline(Query *query);
json_t *answer_formatting(Query *query);

// diagnosis.c. The last two give a whole message, and run in the server too.
json_t *find_diagnostics(Query *query);
json_t *publish_diagnostics(const Document *document, json_t *diagnostics);
json_t *publish_failure(const Document *document, const char *message);
