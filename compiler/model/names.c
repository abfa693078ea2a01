// What a bare name means.
#include <math.h>
#include <string.h>

#include "compiler/base/lookalikes.h"
#include "compiler/model/builtins.h"
#include "compiler/model/inspection.h"
#include "compiler/syntax/foreign.h"

static const char *const constant_names[] = {"pi",       "inf",  "t",      "dt", "steps",
                                             "position", "axes", "normal", NULL};
enum { NAME_PI, NAME_INF, NAME_T, NAME_DT, NAME_STEPS, NAME_POSITION, NAME_AXES, NAME_NORMAL };

const Binding *local_binding(const Checker *c, const char *name) {
    Binding *binding = c->at.locals;
    for (; binding && strcmp(binding->name, name) != 0; binding = binding->outer)
        spend(STEPS_FOR_NODE);
    if (binding)
        binding->is_used = true;
    return binding;
}

void bind_local(Checker *c, Name name, Value value) {
    record_use(c, name, (Meaning){.declared = name.span}, value);
    const Binding binding = {.name = name.text, .declared = name.span, .value = value, .outer = c->at.locals};
    c->at.locals = arena_copy(c->arena, &binding, sizeof binding);
}

Symbol *visible_symbol(const Checker *c, const char *name) {
    Symbol *symbol = own_symbol(c->at.module, name);
    return symbol ? symbol : imported_symbol(c, c->at.module, name);
}

int axis_named(const Checker *c, const char *name) {
    for (int axis = 0; axis < c->grid->axis_count; axis++)
        if (strcmp(c->grid->axes[axis].name, name) == 0)
            return axis;
    return COURANT_NONE;
}

Context enter_top_level(Checker *c, Module *module, const char *draw_label) {
    const Context outer = c->at;
    c->at = (Context){.module = module, .wall = NO_WALL, .draw_label = draw_label};
    return outer;
}

bool is_keyword(Checker *c, const Expr *expr, const char *word) {
    if (expr->kind != EXPR_NAME || strcmp(expr->name.text, word) != 0)
        return false;
    const Symbol *rival = visible_symbol(c, word);
    if (rival || local_binding(c, word))
        error_at(c, expr->span,
                 "'%s' has a meaning of its own here, but is also a name in this model; rename that", word);
    return true;
}

bool is_known(const Checker *c, const char *name) {
    return local_binding(c, name) || visible_symbol(c, name) || axis_named(c, name) >= 0 ||
           find_word(name, constant_names) >= 0 || is_builtin(c, name) || is_word_of_sets(c, name);
}

Value check_expr_or_word(Checker *c, const Expr *expr, const char *const *words) {
    if (expr->kind != EXPR_NAME || is_known(c, expr->name.text))
        return check_expr(c, expr);
    Speller speller = {.wrong = expr->name.text};
    for (int i = 0; words[i]; i++)
        speller_offer(&speller, words[i]);
    return speller.best
               ? error_at(c, expr->span, "unknown name '%s'; did you mean '%s'?", speller.wrong, speller.best)
               : check_expr(c, expr);
}

static bool speaks_of_axis(const char *name) {
    const char *axes = name + (name[0] == 'd');
    return *axes && strspn(axes, "xyz") == strlen(axes) && (axes != name || !axes[1]);
}

static bool spells_usual_axes(const char *letters) {
    static const char *const usual[] = {"x", "y", "z", "r", "theta", "phi", "θ", "φ"};
    for (int i = 0; i < COUNT_OF(usual); i++)
        if (strncmp(letters, usual[i], strlen(usual[i])) == 0)
            return !letters[strlen(usual[i])] || spells_usual_axes(letters + strlen(usual[i]));
    return false;
}

// A name may seem unknown only because the statement that declares it was refused.
static bool may_be_lost(const Checker *c, const char *name) {
    if (c->is_for_import && strlen(name) <= MAX_DERIVATIVE_NAME && spells_usual_axes(name + (name[0] == 'd')))
        return true;
    if (c->is_for_import && find_word(name, mesh_set_names) >= 0)
        return true;
    EACH (lost, c->at.module->tree->lost_names)
        if (strcmp(lost->text, name) == 0 || (name[0] == 'd' && !c->grid_statement))
            return true;
    const bool lost_axes = c->grid_failed && !c->grid->axis_count;
    const bool has_tried_grid = c->grid_statement || c->main->tree->damaged;
    return c->at.module->lost_import || (lost_axes && (has_tried_grid || speaks_of_axis(name)));
}

static void offer_module(Speller *speller, const Module *module) {
    EACH (symbol, module->symbols)
        if ((*symbol)->name.text[0] != '_')
            speller_offer(speller, (*symbol)->name.text);
}

static const char *nearest_name(const Checker *c, const char *name) {
    Speller speller = {.wrong = name};
    for (const Binding *binding = c->at.locals; binding; binding = binding->outer)
        speller_offer(&speller, binding->name);
    offer_module(&speller, c->at.module);
    EACH (module, c->at.module->imports)
        offer_module(&speller, *module);
    EACH (module, c->prelude)
        offer_module(&speller, *module);
    for (int axis = 0; axis < c->grid->axis_count; axis++)
        speller_offer(&speller, c->grid->axes[axis].name);
    for (int i = 0; constant_names[i]; i++)
        speller_offer(&speller, constant_names[i]);
    offer_builtins(&speller);
    return speller.best;
}

bool is_first_mention(Checker *c, const char *undeclared) {
    return table_add(c->arena, &c->unknown_names, undeclared, strlen(undeclared));
}

static const char *usual_advice(Checker *c, const char *name, bool is_called) {
    const char *mend = nearest_name(c, name);
    if (!mend) {
        is_first_mention(c, name);
        return is_called ? "declare it with def" : "declare it with param, let, var or field";
    }
    const bool looks_alike = strcmp(plain_spelling(c->arena, mend), plain_spelling(c->arena, name)) == 0;
    return arena_format(c->arena, "did you mean '%s'%s?", mend,
                        looks_alike ? ", which only looks the same" : "");
}

// A misspelling is mended where it stands, but one declaration mends every use of a name that has none.
Value unknown_name(Checker *c, Name name, bool is_called) {
    if (may_be_lost(c, name.text) || table_get(&c->unknown_names, name.text, strlen(name.text)))
        return FAILED;
    if (speaks_of_axis(name.text) && !c->grid_statement) {
        is_first_mention(c, name.text);
        return error_at(
            c, name.span,
            "unknown name '%s': the model has no grid; declare one, as in grid x in 0..1 cells 100",
            name.text);
    }
    if (speaks_of_axis(name.text))
        return error_at(c, name.span, "unknown name '%s': the grid has no such axis", name.text);
    const char *module = is_called ? library_that_declares(c, name.text) : NULL;
    if (module && is_first_mention(c, name.text))
        return error_at(c, name.span, "unknown name '%s'; add the line: import %s", name.text, module);
    const char *advice = advise_on_foreign_name(c, name);
    return error_at(c, name.span, "unknown name '%s'; %s%s", name.text,
                    advice ? advice : usual_advice(c, name.text, is_called),
                    follows_percent(name.span) ? " (a comment starts with '#', not '%')" : "");
}

static Value position_vector(Checker *c, Name name) {
    if (!need_grid(c, name.span, arena_format(c->arena, "'%s'", name.text)))
        return FAILED;
    const Value position = new_value(c, vector_shape(c->grid->axis_count));
    for (int axis = 0; axis < c->grid->axis_count; axis++)
        position.terms[axis] = c->grid->axes[axis].coordinate;
    return position;
}

static Value slot_value(Checker *c, int slot) {
    return scalar(c, term_make(c->terms, (Term){.kind = TERM_SLOT, .slot = slot}));
}

static Value constant_value(Checker *c, Name name, int which) {
    switch (which) {
    case NAME_PI: return scalar(c, term_number(c->terms, M_PI));
    case NAME_INF: return scalar(c, term_number(c->terms, INFINITY));
    case NAME_T: return slot_value(c, COURANT_SLOT_TIME);
    case NAME_DT: return slot_value(c, COURANT_SLOT_STEP);
    case NAME_STEPS: return slot_value(c, COURANT_SLOT_STEPS);
    case NAME_NORMAL:
        if (c->at.wall == NO_WALL)
            return error_at(
                c, name.span,
                "'normal' has a meaning only on a wall: in a condition, or in a reduction with 'over'");
        return outward_normal(c);
    default: return position_vector(c, name);
    }
}

static Value builtin_name(Checker *c, Name name) {
    if (is_word_of_sets(c, name.text) && axis_named(c, name.text) < 0)
        return word_of_sets(c, name);
    const int constant = find_word(name.text, constant_names);
    if (constant >= 0)
        return constant_value(c, name, constant);
    const int axis = axis_named(c, name.text);
    const int spaced = name.text[0] == 'd' ? axis_named(c, name.text + 1) : COURANT_NONE;
    if (axis >= 0 || spaced >= 0) {
        if (!need_grid(c, name.span, "an axis"))
            return FAILED;
        return scalar(c, axis >= 0 ? c->grid->axes[axis].coordinate : c->grid->axes[spaced].spacing);
    }
    if (strcmp(name.text, "identity") == 0 && c->grid->axis_count)
        return identity_matrix(c, c->grid->axis_count);
    if (is_builtin(c, name.text))
        return error_at(c, name.span,
                        "'%s' is a function; call it, as in %s(...), or declare a value of that name",
                        name.text, name.text);
    return unknown_name(c, name, false);
}

Value check_name(Checker *c, Name name) {
    const Binding *local = local_binding(c, name.text);
    if (local)
        return record_use(c, name, (Meaning){.declared = local->declared}, local->value);
    const int axis = axis_named(c, name.text);
    Symbol *symbol = axis >= 0 ? own_symbol(c->at.module, name.text) : visible_symbol(c, name.text);
    if (!symbol)
        return record_use(c, name, (Meaning){.declared = axis >= 0 ? c->grid->axes[axis].span : (Span){0}},
                          builtin_name(c, name));
    if (c->at.wall != NO_WALL && strcmp(name.text, "normal") == 0)
        return error_at(c, name.span,
                        "'normal' is both the wall's normal here and a name in this model; rename that");
    return record_use(c, name, meaning_of_symbol(symbol), resolve_symbol(c, symbol, name.span));
}
