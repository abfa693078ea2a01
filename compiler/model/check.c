// The order in which a model's top level is checked.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/model/inspection.h"
#include "runtime/base/checksum.h"

static const char *const option_names[] = {"order", "precision", "seed", NULL};
enum { OPTION_ORDER, OPTION_PRECISION, OPTION_SEED, OPTION_COUNT, HIGHEST_ORDER = 8 };

// ---- Options, and what a model has only one of ----

static void check_option(Checker *c, const Stmt *stmt, int option) {
    static const char *const precisions[] = {"double", "single", NULL};
    const Span span = stmt->value->span;
    int number = 0;
    if (option == OPTION_PRECISION) {
        const char *word = stmt->value->kind == EXPR_NAME ? stmt->value->name.text : NULL;
        c->model->single_precision = find_word(word, precisions) == 1;
        if (find_word(word, precisions) < 0)
            error_at(c, span, "the precision is a bare word%s", suggest_word(c, word, precisions));
    } else if (option == OPTION_SEED) {
        need_whole(c, check_expr(c, stmt->value), span, "the seed", 0, INT_MAX, &number);
        c->model->seed = (uint64_t)number;
    } else if (need_whole(c, check_expr(c, stmt->value), span, "the order", 2, HIGHEST_ORDER, &number)) {
        c->model->order = number;
        if (number % 2)
            error_at(c, span, "the order is 2, 4, 6 or 8");
    }
}

static bool is_first(Checker *c, const Stmt **first, const Stmt *stmt, const char *what) {
    if (!*first) {
        *first = stmt;
        return true;
    }
    error_at(c, stmt->span, "a model has only one %s", what);
    note_at(c, (*first)->span, "the first is here");
    return false;
}

static void check_options(Checker *c) {
    const Stmt *given[OPTION_COUNT] = {0};
    EACH (entry, c->main->tree->statements) {
        const Stmt *stmt = *entry;
        if (stmt->kind != STMT_OPTION)
            continue;
        const int option = find_word(stmt->name.text, option_names);
        if (option < 0)
            error_at(c, stmt->name.span, "unknown option '%s'%s", stmt->name.text,
                     suggest_word(c, stmt->name.text, option_names));
        else if (is_first(c, &given[option], stmt, stmt->name.text))
            check_option(c, stmt, option);
    }
}

// Gives the `integrate`, or null.
static const Stmt *survey(Checker *c) {
    const Stmt *integrate = NULL;
    EACH (entry, c->main->tree->statements) {
        const Stmt *stmt = *entry;
        if (stmt->kind == STMT_GRID)
            is_first(c, &c->grid_statement, stmt, "grid");
        else if (stmt->kind == STMT_INTEGRATE)
            is_first(c, &integrate, stmt, "'integrate'");
        else if (stmt->kind == STMT_ASSIGN)
            find_equation(c, stmt);
        else if (stmt->kind == STMT_MESH)
            is_first(c, &c->mesh_statement, stmt, "mesh");
    }
    // The grid may be the very statement that did not parse.
    c->grid_failed = !c->grid_statement && c->main->tree->damaged;
    c->lost_equation |= c->main->tree->damaged;
    return integrate;
}

// ---- Declarations and statements ----

static void check_def(Checker *c, const Symbol *symbol) {
    const Stmt *def = symbol->declaration;
    EACH (parameter, def->arguments)
        for (const Argument *earlier = def->arguments.items; earlier < parameter;
             earlier++, spend(STEPS_FOR_NODE))
            if (strcmp(earlier->name.text, parameter->name.text) == 0)
                error_at(c, parameter->name.span, "there is already a parameter '%s'", parameter->name.text);
    const Context outer = enter_top_level(c, symbol->module, NULL);
    check_names_in_def(c, def);
    c->at = outer;
}

// What a name stands for if it cannot be declared again; or null.
static const char *fixed_meaning(const Checker *c, const char *name) {
    if (strcmp(name, "t") == 0)
        return "the time";
    if (strcmp(name, "dt") == 0)
        return "the step";
    if (c->mesh_statement && find_word(name, (const char *[]){"x", "y", "z", NULL}) >= 0)
        return "a coordinate of the mesh";
    return axis_named(c, name) >= 0 ? "an axis" : NULL;
}

static void check_symbol(Checker *c, Symbol *symbol) {
    const char *meaning = fixed_meaning(c, symbol->name.text);
    const StmtKind kind = symbol->declaration->kind;
    if (meaning)
        error_at(c, symbol->name.span, "'%s' is %s, and cannot be declared again; choose another name",
                 symbol->name.text, meaning);
    if (kind == STMT_DEF)
        check_def(c, symbol);
    else if (kind != STMT_EXCLUDE)
        resolve_symbol(c, symbol, symbol->name.span);
    if (symbol->equation)
        check_equation(c, symbol, symbol->name.span);
}

// Of stdlib/, only what the model uses is checked, which keeps start-up short.
static void check_declarations(Checker *c) {
    EACH (stmt, c->main->tree->statements)
        if ((*stmt)->kind == STMT_EXCLUDE)
            check_hole(c, *stmt);
    EACH (module, c->modules) {
        if ((*module)->tree->source->is_library)
            continue;
        EACH (symbol, (*module)->symbols)
            check_symbol(c, *symbol);
        EACH (symbol, (*module)->integrators)
            check_integrator(c, *symbol);
    }
    EACH (quantity, c->model->quantities)
        if ((*quantity)->rate)
            PUSH(c->arena, c->model->unknowns, *quantity);
}

static bool is_pin(Checker *c, const Stmt *stmt) {
    enter_top_level(c, c->main, NULL);
    return stmt->kind == STMT_ON && pins_elements(c, stmt);
}

static void check_top_level(Checker *c, const Stmt *stmt) {
    enter_top_level(c, c->main, NULL);
    c->terms->span = stmt->span;
    if (is_pin(c, stmt))
        check_pins(c, stmt);
    else if (stmt->kind == STMT_ON)
        check_on(c, stmt);
    else if (stmt->kind == STMT_SOLVE)
        check_standing_solve(c, stmt);
    else if ((stmt->kind >= STMT_STEP && stmt->kind <= STMT_WHEN) || stmt->kind >= STMT_PRINT)
        check_trigger(c, stmt);
    else if (stmt->kind >= STMT_IF || stmt->kind == STMT_PROJECT)
        error_at(c, stmt->span,
                 "this statement needs a time to run at; put it in a block such as 'at start { ... }' or "
                 "'step { ... }'");
}

// Gives whether all the equations and conditions are known. One that was refused would seem to be missing.
static bool check_statements(Checker *c) {
    // A projection must know the pins, wherever they stand.
    EACH (stmt, c->main->tree->statements)
        if (is_pin(c, *stmt))
            check_top_level(c, *stmt);
    refuse_circles_of_pins(c);
    bool knows_all = !c->diagnostics->error_count;
    EACH (entry, c->main->tree->statements) {
        const Stmt *stmt = *entry;
        const int errors_before = c->diagnostics->error_count;
        if (!is_pin(c, stmt))
            check_top_level(c, stmt);
        const bool only_looks = stmt->kind > STMT_STEP;
        knows_all &= only_looks || c->diagnostics->error_count == errors_before;
    }
    return knows_all && !c->is_exhausted && !c->grid_failed;
}

static void check_boundary(Checker *c) {
    const int errors_before = c->diagnostics->error_count;
    attach_conditions(c);
    if (c->diagnostics->error_count == errors_before)
        check_coverage(c);
    if (c->diagnostics->error_count)
        return;
    warn_of_unread_conditions(c);
    warn_of_weak_terms(c);
    warn_of_degenerate_walls(c);
    find_staircases(c);
}

static void check_solves(Checker *c) {
    check_sensitivities(c);
    give_pins_speeds(c);
    finish_solves(c);
    check_speeds_of_pins(c);
    if (!c->diagnostics->error_count)
        derive_implicit_parts(c);
}

static bool holds_only_declarations(const SyntaxTree *tree) {
    EACH (stmt, tree->statements)
        if (!is_importable(*stmt))
            return false;
    return true;
}

static void check_for_import(Checker *c) {
    c->is_for_import = c->grid_failed = true;
    check_declarations(c);
}

static void check_everything(Checker *c) {
    attach_settings(c);
    const SyntaxTree *tree = c->main->tree;
    if (!tree->statements.count && !tree->damaged)
        warn_at(c, (Span){0}, "'%s' holds no statement, so there is nothing to run", tree->source->path);
    const Stmt *integrate = survey(c);
    survey_sets(c);
    if (c->mesh_statement)
        check_mesh(c);
    if (c->is_exhausted)
        return;
    check_options(c);
    if (c->grid_statement)
        check_grid(c);
    check_declarations(c);
    const bool knows_equations = check_statements(c);
    enter_top_level(c, c->main, NULL);
    check_schedule(c, integrate);
    c->diagnostics->focus = (Span){0};
    if (knows_equations && c->grid_statement)
        check_boundary(c);
    if (!c->diagnostics->error_count)
        check_solves(c);
    if (!c->diagnostics->error_count)
        infer_parities(c);
    if (c->grid->holes.count && !c->diagnostics->error_count)
        freeze_by_copying(c);
}

static Checker *begin_checking(const SyntaxTree *tree, const Overrides *overrides, Inspection *inspection,
                               Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    Model *model = NEW(arena, Model);
    *model = (Model){.source = tree->source,
                     .terms = {.arena = arena},
                     .imported_text = "",
                     .order = 2,
                     .grid = {.hidden_size = 1, .angle_axis = COURANT_NONE}};
    Checker *c = NEW(arena, Checker);
    *c = (Checker){.arena = arena,
                   .diagnostics = diagnostics,
                   .overrides = overrides,
                   .inspection = inspection,
                   .model = model,
                   .terms = &model->terms,
                   .grid = &model->grid,
                   .copies_of_block = 1};
    char real[PATH_MAX];
    c->main = load_module(c, tree, arena_format(arena, "%s", realpath(tree->source->path, real) ? real : ""));
    load_prelude(c);
    enter_top_level(c, c->main, NULL);
    return c;
}

static Model *finish_model(Checker *c) {
    Model *model = c->model;
    EACH (module, c->modules) {
        const Source *source = (*module)->tree->source;
        model->text_digest = (31 * model->text_digest) + hash_bytes(source->text, (size_t)source->length);
        if (!source->is_library)
            model->source_crc = checksum(model->source_crc, source->text, source->length);
        if (!source->is_library && *module != c->main)
            model->imported_text = arena_format(c->arena, "%s# %s\n%.*s\n", model->imported_text,
                                                source->path, (int)source->length, source->text);
    }
    if (!c->diagnostics->error_count)
        mark_params_of_grid(model);
    return c->diagnostics->error_count ? NULL : model;
}

Model *check_model(const SyntaxTree *tree, const Overrides *overrides, Diagnostics *diagnostics) {
    Checker *c = begin_checking(tree, overrides, NULL, diagnostics);
    check_everything(c);
    return finish_model(c);
}

Model *inspect_model(const SyntaxTree *tree, Inspection *inspection, Diagnostics *diagnostics) {
    static const Overrides none;
    inspection->source = tree->source;
    Checker *c = inspection->checker = begin_checking(tree, &none, inspection, diagnostics);
    if (holds_only_declarations(tree))
        check_for_import(c);
    else
        check_everything(c);
    record_remaining_names(c);
    return c->is_for_import ? NULL : finish_model(c);
}
