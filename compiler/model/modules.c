// Files and their imports: which names each declares.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/model/inspection.h"
#include "compiler/model/library.h"
#include "compiler/syntax/parse.h"

enum { MAX_IMPORT_DEPTH = 64 };

// Every model has these without an import.
static const char *const prelude_names[] = {"integrators", "advection", "sources"};

Symbol *own_symbol(const Module *module, const char *name) {
    return table_get(&module->by_name, name, strlen(name));
}

// A name that starts with `_` stays in its file.
Symbol *imported_symbol(const Checker *c, const Module *module, const char *name) {
    Symbol *found = NULL;
    if (name[0] == '_')
        return NULL;
    for (int i = 0; !found && i < module->imports.count; i++)
        found = own_symbol(module->imports.items[i], name);
    for (int i = 0; !found && i < c->prelude.count; i++)
        found = own_symbol(c->prelude.items[i], name);
    return found;
}

static Symbol *new_symbol(Checker *c, Module *module, Name name, const Stmt *stmt) {
    Symbol *symbol = NEW(c->arena, Symbol);
    *symbol = (Symbol){.name = name, .declaration = stmt, .module = module};
    return symbol;
}

static void report_twice(Checker *c, Name name, const Symbol *first) {
    error_at(c, name.span, "'%s' is declared twice", name.text);
    note_at(c, first->name.span, "the first is here");
}

static void declare(Checker *c, Module *module, Name name, const Stmt *stmt) {
    const Symbol *first = own_symbol(module, name.text);
    if (first) {
        report_twice(c, name, first);
        return;
    }
    Symbol *symbol = new_symbol(c, module, name, stmt);
    table_put(c->arena, &module->by_name, name.text, strlen(name.text), symbol);
    PUSH(c->arena, module->symbols, symbol);
}

static void declare_integrator(Checker *c, Module *module, const Stmt *stmt) {
    EACH (other, module->integrators)
        if (strcmp((*other)->name.text, stmt->name.text) == 0)
            report_twice(c, stmt->name, *other);
    PUSH(c->arena, module->integrators, new_symbol(c, module, stmt->name, stmt));
}

static Module *loaded_module(const Checker *c, const char *identity) {
    EACH (module, c->modules)
        if (strcmp((*module)->identity, identity) == 0)
            return *module;
    return NULL;
}

static Module *load_library(Checker *c, const char *name) {
    const char *path = arena_format(c->arena, "stdlib/%s.pde", name);
    Module *module = loaded_module(c, path);
    for (int i = 0; !module && i < library_source_count; i++)
        if (strcmp(library_sources[i].path, path) == 0)
            module = load_module(c, parse_file(&library_sources[i], c->diagnostics), path);
    return module;
}

const char *library_that_declares(Checker *c, const char *name) {
    for (int i = 0; name[0] != '_' && i < library_source_count; i++) {
        const Source *source = &library_sources[i];
        const SyntaxTree *tree =
            strstr(source->text, name) ? parse_file(source, c->diagnostics) : &(SyntaxTree){0};
        const char *stem = strrchr(source->path, '/') + 1;
        EACH (stmt, tree->statements)
            if ((*stmt)->kind == STMT_DEF && strcmp((*stmt)->name.text, name) == 0)
                return arena_text(c->arena, stem, strcspn(stem, "."));
    }
    return NULL;
}

static Module *import_library(Checker *c, Name name) {
    Module *module = load_library(c, name.text);
    if (!module)
        error_at(c, name.span,
                 "stdlib has no module '%s'; a file beside the model is imported as import \"%s.pde\"",
                 name.text, name.text);
    return module;
}

static const char *path_beside(Checker *c, const Source *importer, const char *name) {
    const char *slash = strrchr(importer->path, '/');
    if (name[0] == '/' || !slash)
        return name;
    return arena_format(c->arena, "%.*s/%s", (int)(slash - importer->path), importer->path, name);
}

static Module *import_file(Checker *c, const Expr *name) {
    if (name->parts.count != 1 || name->parts.items[0].value) {
        error_at(c, name->span, "an import needs a plain file name");
        return NULL;
    }
    const char *path = path_beside(c, name->span.source, name->parts.items[0].text);
    char real[PATH_MAX];
    const char *identity =
        realpath(path, real) ? arena_format(c->arena, "%s", real) : arena_format(c->arena, "./%s", path);
    Module *module = loaded_module(c, identity);
    const char *reason = NULL;
    const Source *source = module ? module->tree->source : find_unsaved(c, path, identity);
    if (!source)
        source = source_read(c->arena, strcmp(path, "-") == 0 ? identity : path, &reason);
    if (!source) {
        error_at(c, name->span, "cannot import '%s': %s", path, reason);
        return NULL;
    }
    PUSH(c->arena, c->model->imports, (Import){path, identity, source});
    return module ? module : load_module(c, parse_file(source, c->diagnostics), identity);
}

static void check_clashes(Checker *c, const Module *module, const Module *imported, Span span) {
    EACH (earlier, module->imports) {
        EACH (symbol, imported->symbols) {
            const char *name = (*symbol)->name.text;
            if (*earlier != imported && name[0] != '_' && own_symbol(*earlier, name))
                warn_at(c, span, "'%s' is also in '%s', which was imported first and hides this one", name,
                        (*earlier)->tree->source->path);
        }
    }
}

static void import(Checker *c, Module *module, const Stmt *stmt) {
    Module *imported = NULL;
    if (++c->depth > MAX_IMPORT_DEPTH)
        error_at(c, stmt->span, "imports nest more than %d deep", MAX_IMPORT_DEPTH);
    else
        imported = stmt->value ? import_file(c, stmt->value) : import_library(c, stmt->name);
    c->depth--;
    if (imported && imported->is_loading) {
        error_at(c, stmt->span, "these files import each other; move what they share into a third");
        imported = NULL;
    }
    module->lost_import |= !imported || imported->tree->damaged;
    if (!imported)
        return;
    record_use(c, stmt->value ? (Name){"", stmt->value->span} : stmt->name,
               (Meaning){.declared.source = imported->tree->source, .module = imported}, FAILED);
    check_clashes(c, module, imported, stmt->span);
    PUSH(c->arena, module->imports, imported);
}

bool is_importable(const Stmt *stmt) {
    return stmt->kind <= STMT_IMPORT || stmt->kind == STMT_INTEGRATOR;
}

static void collect(Checker *c, Module *module, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_PARAM:
    case STMT_VAR:
    case STMT_FIELD:
    case STMT_DEF: declare(c, module, stmt->name, stmt); break;
    case STMT_LET:
        EACH (name, stmt->names)
            declare(c, module, *name, stmt);
        break;
    case STMT_INTEGRATOR: declare_integrator(c, module, stmt); break;
    case STMT_IMPORT: import(c, module, stmt); break;
    default:
        if (module != c->modules.items[0])
            error_at(c, stmt->span,
                     "an imported file holds only declarations: param, var, field, let, def, integrator and "
                     "import");
        else if (stmt->kind == STMT_EXCLUDE || stmt->kind == STMT_PARTICLES || stmt->kind == STMT_LINKS)
            declare(c, module, stmt->name, stmt);
    }
}

Module *load_module(Checker *c, const SyntaxTree *tree, const char *identity) {
    Module *module = NEW(c->arena, Module);
    *module = (Module){.tree = tree, .identity = identity, .is_loading = true};
    PUSH(c->arena, c->modules, module);
    EACH (stmt, tree->statements)
        collect(c, module, *stmt);
    module->is_loading = false;
    return module;
}

void load_prelude(Checker *c) {
    for (int i = 0; i < COUNT_OF(prelude_names); i++)
        PUSH(c->arena, c->prelude, load_library(c, prelude_names[i]));
}
