// The texts that the editor has open.
#pragma once

#include "compiler/commands/lsp/positions.h"

typedef struct Document Document;
struct Document {
    char *uri;
    char *text; // with a lone CR as LF, and with any byte-order mark, since the editor counts that
    size_t length;
    json_int_t version;
    bool is_stale; // its diagnostics are still to be found
    Document *next;
};

// All that an answer depends on.
typedef struct Workspace {
    Document *documents;
    ColumnUnit unit;
    bool shows_markdown, nests_symbols;
} Workspace;

Document *find_document(const Workspace *workspace, const char *uri);
Document *open_document(Workspace *workspace, const char *uri); // an empty one
void close_document(Workspace *workspace, Document *document);

// Applies `{text}` or `{range, text}`, and tells whether it could.
bool change_document(Document *document, const json_t *change, ColumnUnit unit);
