// Where a name is declared, where it is used, and what a file declares.
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/lsp/glossary.h"
#include "compiler/commands/lsp/lookup.h"
#include "compiler/syntax/parse.h"

static Span declaration_in(Lookup lookup) {
    return lookup.use ? lookup.use->meaning.declared : (Span){0};
}

static json_t *location_of_parameter(const Query *query, const Spot *spot) {
    const Spot call = spot_of(query, spot->callee);
    const Lookup lookup = look_up(query, &call);
    const Symbol *def = lookup.use ? lookup.use->meaning.symbol : NULL;
    if (def && def->declaration->kind == STMT_DEF)
        EACH (parameter, def->declaration->arguments)
            if (strcmp(parameter->name.text, spot->token->word) == 0)
                return location_of_span(query, lookup.inspection->source, parameter->name.span);
    return NULL;
}

json_t *answer_definition(Query *query) {
    const Spot spot = find_spot_near(query->arena, source_of_query(query), query->offset);
    if (!spot.token)
        return NULL;
    if (is_name(spot.token->kind) && names_argument(&spot))
        return location_of_parameter(query, &spot);
    const Lookup lookup = look_up(query, &spot);
    return location_of_span(query, lookup.inspection->source, declaration_in(lookup));
}

// ---- References, within the file ----

static int compare_uses(const void *a, const void *b) {
    return (*(const Use *const *)a)->name.span.begin - (*(const Use *const *)b)->name.span.begin;
}

static bool starts_with(Span a, Span b) {
    return a.source == b.source && a.begin == b.begin;
}

json_t *answer_references(Query *query) {
    const Spot spot = find_spot_near(query->arena, source_of_query(query), query->offset);
    const Lookup lookup = spot.token ? look_up(query, &spot) : (Lookup){0};
    if (!lookup.use || !lookup.use->meaning.declared.source)
        return NULL;
    const Span declared = lookup.use->meaning.declared;
    const Inspection *inspection = lookup.inspection;
    json_t *locations = json_array();
    if (json_is_true(json_object_get(json_object_get(query->params, "context"), "includeDeclaration")))
        json_array_append_new(locations, location_of_span(query, inspection->source, declared));
    qsort((void *)inspection->uses.items, (size_t)inspection->uses.count, sizeof(Use *), compare_uses);
    EACH (entry, inspection->uses) {
        const Use *use = *entry;
        if (starts_with(use->meaning.declared, declared) && !starts_with(use->name.span, declared) &&
            strcmp(use->name.text, lookup.use->name.text) == 0 && use->name.span.begin >= 0)
            json_array_append_new(locations, location_of_span(query, inspection->source, use->name.span));
    }
    return locations;
}

// ---- The outline ----

// The protocol's number for what a statement declares; or 0.
static int symbol_kind(StmtKind kind) {
    enum {
        SYMBOL_FIELD = 8,
        SYMBOL_FUNCTION = 12,
        SYMBOL_VARIABLE = 13,
        SYMBOL_CONSTANT = 14,
        SYMBOL_OBJECT = 19
    };
    switch (kind) {
    case STMT_PARAM: return SYMBOL_CONSTANT;
    case STMT_FIELD: return SYMBOL_FIELD;
    case STMT_DEF: return SYMBOL_FUNCTION;
    case STMT_VAR:
    case STMT_LET: return SYMBOL_VARIABLE;
    case STMT_EXCLUDE:
    case STMT_INTEGRATOR: return SYMBOL_OBJECT;
    default: return 0;
    }
}

static json_t *outline_item(const Query *query, const Stmt *stmt) {
    const Name name = stmt->kind == STMT_LET ? stmt->names.items[0] : stmt->name;
    const ColumnUnit unit = query->workspace->unit;
    if (!query->workspace->nests_symbols)
        return json_pack("{s:s, s:i, s:o}", "name", name.text, "kind", symbol_kind(stmt->kind), "location",
                         location_of_span(query, stmt->span.source, stmt->span));
    return json_pack("{s:s, s:i, s:o, s:o}", "name", name.text, "kind", symbol_kind(stmt->kind), "range",
                     range_of_span(stmt->span, unit), "selectionRange", range_of_span(name.span, unit));
}

json_t *answer_outline(Query *query) {
    const SyntaxTree *tree =
        parse_file_leniently(source_of_query(query), &(Diagnostics){.arena = query->arena});
    json_t *items = json_array();
    EACH (stmt, tree->statements)
        if (symbol_kind((*stmt)->kind))
            json_array_append_new(items, outline_item(query, *stmt));
    return items;
}
