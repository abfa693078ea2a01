#include "compiler/model/inspection.h"

#include <string.h>

#include "compiler/model/builtins.h"

enum { MOST_VALUES_KEPT = 4 };

const Source *find_unsaved(const Checker *c, const char *path, const char *identity) {
    if (!c->inspection)
        return NULL;
    EACH (text, c->inspection->unsaved)
        if (strcmp(text->path, identity) == 0 || strcmp(text->path, path) == 0) {
            Source *source = arena_copy(c->arena, text->source, sizeof *source);
            source->path = path;
            return source;
        }
    return NULL;
}

const Use *use_at(const Inspection *inspection, int offset) {
    return table_get(&inspection->uses_by_offset, &offset, sizeof offset);
}

Meaning meaning_of_symbol(Symbol *symbol) {
    return symbol ? (Meaning){.declared = symbol->name.span, .symbol = symbol} : (Meaning){0};
}

static bool is_inspected(const Checker *c, Name name) {
    return c->inspection && name.span.source == c->inspection->source;
}

static bool are_alike(Value a, Value b) {
    const Place here = place_of(a), there = place_of(b);
    return a.kind == b.kind && same_shape(a, b) && here.is_placed == there.is_placed &&
           here.stagger == there.stagger;
}

static void add_value(Checker *c, Use *use, Value value) {
    EACH (known, use->values)
        if (are_alike(*known, value))
            return;
    if (!failed(value) && use->values.count < MOST_VALUES_KEPT)
        PUSH(c->arena, use->values, value);
}

Value record_use(Checker *c, Name name, Meaning meaning, Value value) {
    if (!is_inspected(c, name))
        return value;
    Inspection *inspection = c->inspection;
    const int offset = name.span.begin;
    Use *use = table_get(&inspection->uses_by_offset, &offset, sizeof offset);
    if (!use) {
        use = NEW(c->arena, Use);
        table_put(c->arena, &inspection->uses_by_offset, &offset, sizeof offset, use);
        PUSH(c->arena, inspection->uses, use);
    }
    *use = (Use){name, meaning, c->at.locals, use->values};
    add_value(c, use, value);
    return value;
}

static Meaning likely_meaning(const Checker *c, const char *name, bool is_called) {
    const Binding *local = local_binding(c, name);
    if (local)
        return (Meaning){.declared = local->declared};
    const int axis = axis_named(c, name);
    if (axis >= 0)
        return (Meaning){.declared = c->grid->axes[axis].span};
    Symbol *symbol = visible_symbol(c, name);
    const bool takes_calls =
        symbol && (symbol->declaration->kind == STMT_DEF || symbol->declaration->kind == STMT_FIELD);
    return meaning_of_symbol(is_called && !takes_calls && is_builtin(c, name) ? NULL : symbol);
}

void record_mention(Checker *c, Name name, bool is_called) {
    if (is_inspected(c, name) && !use_at(c->inspection, name.span.begin))
        record_use(c, name, likely_meaning(c, name.text, is_called), FAILED);
}

void record_remaining_names(Checker *c) {
    if (!c->inspection || !c->inspection->wants_every_name)
        return;
    enter_top_level(c, c->main, NULL);
    EACH (symbol, c->main->symbols)
        record_use(c, (*symbol)->name, meaning_of_symbol(*symbol), FAILED);
    EACH (symbol, c->main->integrators)
        record_use(c, (*symbol)->name, meaning_of_symbol(*symbol), FAILED);
    EACH (stmt, c->main->tree->statements)
        search_top_level(c, *stmt);
}
