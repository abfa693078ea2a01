// Between the editor's documents and the compiler's sources.
#pragma once

#include "compiler/commands/lsp/query.h"
#include "compiler/model/inspection.h"

const Source *source_of_query(const Query *query);

// With the other open documents in place of their files.
Inspection *new_inspection(const Query *query);

// `own` is the query's document, as it was checked. Null if there is no file to show.
json_t *location_of_span(const Query *query, const Source *own, Span span);

const char *module_name(Arena *arena, const Source *source); // "fluids", or "parts.pde"
