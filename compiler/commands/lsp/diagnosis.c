// The messages of `courant check`, as the protocol's diagnostics.
#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/sources.h"
#include "compiler/lower/lower.h"
#include "compiler/syntax/parse.h"

enum { LSP_ERROR = 1, LSP_WARNING = 2, MOST_SHOWN = 200, MOST_MEBIBYTES = 16 };

// An error or a warning, and its notes up to `end`.
typedef struct Finding {
    const Diagnostic *owner, *end;
} Finding;

// As under a message in a terminal, only the caret's line is marked; and at least one character of it.
static Span marked_part(Span span) {
    const Span line = span_whole_line(span);
    span.begin = span.begin > line.begin ? span.begin : line.begin;
    span.end = span.end < line.end ? span.end : line.end;
    if (span.begin < span.end)
        return span;
    span.begin = span.end > line.begin ? span.end - 1 : span.end;
    while (span.begin > line.begin && (line.source->text[span.begin] & 0xC0) == 0x80)
        span.begin--;
    return span;
}

static bool leads_to(Arena *arena, const Module *module, const Source *source, Table *seen) {
    if (module->tree->source == source)
        return true;
    if (table_add(arena, seen, (const void *)&module, sizeof module))
        EACH (imported, module->imports)
            if (leads_to(arena, *imported, source, seen))
                return true;
    return false;
}

// Where to show what lies in another file: at the call that led there, or else at the import.
static Span way_in(Arena *arena, const Inspection *inspection, Finding finding) {
    for (const Diagnostic *part = finding.owner; part < finding.end; part++)
        if (part->span.source == inspection->source)
            return part->span;
    EACH (use, inspection->uses)
        if ((*use)->meaning.module &&
            leads_to(arena, (*use)->meaning.module, finding.owner->span.source, &(Table){0}))
            return (*use)->name.span;
    return span_whole_line((Span){.source = inspection->source});
}

static json_t *new_diagnostic(json_t *range, int severity, const char *message) {
    return json_pack("{s:o, s:i, s:s, s:o}", "range", range, "severity", severity, "source", "courant",
                     "message", text_to_json(message));
}

static json_t *diagnostic_of(const Query *query, const Inspection *inspection, Finding finding) {
    Arena *arena = query->arena;
    const Span span = finding.owner->span;
    const char *message = finding.owner->message;
    const bool is_elsewhere = span.source && span.source != inspection->source;
    if (is_elsewhere)
        message = arena_format(arena, "in %s, line %d: %s", module_name(arena, span.source),
                               span_position(span).line, message);
    json_t *related = json_array();
    for (const Diagnostic *part = finding.owner + !is_elsewhere; part < finding.end; part++) {
        json_t *location = location_of_span(query, inspection->source, part->span);
        if (location)
            json_array_append_new(related, json_pack("{s:o, s:o}", "location", location, "message",
                                                     text_to_json(part->message)));
        else if (part != finding.owner)
            message = arena_format(arena, "%s\n%s", message, part->message);
    }
    json_t *diagnostic =
        new_diagnostic(range_of_span(marked_part(way_in(arena, inspection, finding)), query->workspace->unit),
                       finding.owner->severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING, message);
    if (json_array_size(related) > 0)
        json_object_set(diagnostic, "relatedInformation", related);
    json_decref(related);
    return diagnostic;
}

static json_t *about_whole_file(const char *message) {
    return json_pack("[o]", new_diagnostic(range_of_span((Span){.source = &(Source){.text = ""}}, UNIT_UTF8),
                                           LSP_ERROR, message));
}

json_t *find_diagnostics(Query *query) {
    if (query->document->length > MOST_MEBIBYTES << 20)
        return about_whole_file(
            arena_format(query->arena, "this is over %d MiB, too large to be a model", MOST_MEBIBYTES));
    Diagnostics said = {.arena = query->arena};
    Inspection *inspection = new_inspection(query);
    Model *model = inspect_model(parse_file(source_of_query(query), &said), inspection, &said);
    if (model)
        lower_model(model, &said);
    json_t *diagnostics = json_array();
    EACH (owner, said.list) {
        if (owner->severity == SEVERITY_NOTE || json_array_size(diagnostics) == MOST_SHOWN)
            continue;
        Finding finding = {owner, owner + 1};
        while (finding.end < said.list.items + said.list.count && finding.end->severity == SEVERITY_NOTE)
            finding.end++;
        json_array_append_new(diagnostics, diagnostic_of(query, inspection, finding));
    }
    return diagnostics;
}

json_t *publish_diagnostics(const Document *document, json_t *diagnostics) {
    return rpc_notification("textDocument/publishDiagnostics",
                            json_pack("{s:s, s:I, s:o}", "uri", document->uri, "version", document->version,
                                      "diagnostics", diagnostics));
}

json_t *publish_failure(const Document *document, const char *message) {
    return publish_diagnostics(document, about_whole_file(message));
}
