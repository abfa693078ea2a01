// var, field and let.
#include <math.h>
#include <string.h>

#include "compiler/model/checker.h"

static const char *const place_names[] = {"cells", "faces", "edges", "nodes", NULL};
enum { ON_CELLS, ON_FACES, ON_EDGES, ON_NODES };

Value declare_family(Checker *c, QuantityKind kind, Name name, Value definition, const Place *places) {
    Value value = new_value(c, definition.shape);
    const bool is_spatial = value.shape.rank == 1 && size_of(value) == c->grid->axis_count;
    for (int i = 0; i < size_of(definition); i++) {
        Quantity *quantity = NEW(c->arena, Quantity);
        *quantity = (Quantity){.id = c->model->quantities.count,
                               .kind = kind,
                               .name = component_name(c, name.text, value.shape, i, false),
                               .declared = name.span,
                               .span = name.span,
                               .place = places ? places[i] : definition.terms[i]->place,
                               .definition = definition.terms[i],
                               .family = c->families.count,
                               .component = is_spatial ? i : COURANT_NONE};
        const Symbol *symbol = c->at.defining;
        quantity->is_coefficient = kind == QUANTITY_STATE && symbol && !symbol->equation;
        PUSH(c->arena, c->model->quantities, quantity);
        value.terms[i] = term_quantity(c->terms, quantity);
    }
    PUSH(c->arena, c->families, (Family){name.text, value.shape, c->at.defining});
    value.is_gradient = definition.is_gradient && (kind == QUANTITY_LET || kind == QUANTITY_FROZEN);
    return value;
}

static void look_for_infinity(void *context, const Term *term) {
    if (term_is_constant(term) && isinf(term->value) &&
        (term->kind == TERM_NUMBER || term->kind == TERM_QUANTITY))
        *(bool *)context = true;
}

void note_infinity(Checker *c, Quantity *target, const Term *value) {
    term_walk(c->arena, &(Table){0}, value, look_for_infinity, &target->allows_infinity);
}

// ---- Fields and vars ----

static CourantStagger stagger_of(const Grid *grid, int place, int component) {
    const CourantStagger all = axis_bit(grid->axis_count) - 1;
    const CourantStagger own = axis_bit(component) & all;
    const CourantStagger staggers[] = {
        [ON_CELLS] = 0, [ON_FACES] = own, [ON_EDGES] = all ^ own, [ON_NODES] = all};
    return staggers[place];
}

static bool has_pole(const Grid *grid) {
    bool found = false;
    for (int axis = 0; axis < grid->axis_count; axis++)
        found |= grid->axes[axis].is_pole[0] || grid->axes[axis].is_pole[1];
    return found;
}

static bool fits_place(Checker *c, const Stmt *stmt, int place, Value first) {
    const int axes = c->grid->axis_count;
    const bool is_vector =
        first.shape.rank < 2 && (size_of(first) == axes || size_of(first) == COURANT_MAX_AXES);
    if ((place == ON_FACES || place == ON_EDGES) && !is_vector)
        error_at(c, stmt->place.span, "a field on %s is a vector of %d, but this is %s", stmt->place.text,
                 axes, describe(c, first));
    else if (place >= ON_EDGES && has_pole(c->grid))
        error_at(c, stmt->place.span,
                 "a field on %s would have points on the grid's axis, where its operators divide by 0; use "
                 "cells or faces, or start the grid off the axis",
                 stmt->place.text);
    else
        return true;
    return false;
}

static int check_place(Checker *c, const Stmt *stmt) {
    if (!c->grid_statement && !c->grid_failed) {
        error_at(c, stmt->name.span,
                 "a field needs a grid; declare one, as in grid x in 0..1 cells 100, or for a single number "
                 "write var %s",
                 stmt->name.text);
        c->grid_failed = true;
        return -1;
    }
    if (!need_grid(c, stmt->name.span, "a field"))
        return -1;
    const int place = stmt->place.text ? find_word(stmt->place.text, place_names) : ON_CELLS;
    if (place < 0)
        error_at(c, stmt->place.span, "unknown place '%s'%s", stmt->place.text,
                 suggest_word(c, stmt->place.text, place_names));
    return place;
}

// COURANT_GRID for a var, and for a field on the grid.
static int set_of_field(Checker *c, const Stmt *stmt) {
    if (stmt->kind != STMT_FIELD || !c->model->sets.count)
        return COURANT_GRID;
    const int set = stmt->place.text ? set_named(c, stmt->place) : COURANT_GRID;
    if (set || c->grid_statement)
        return set;
    if (c->mesh_statement && !stmt->place.text)
        return COURANT_VERTICES;
    const char **names = NEW_ARRAY(c->arena, const char *, c->model->sets.count);
    int count = 0;
    EACH (each, c->model->sets)
        if (each->name)
            names[count++] = each->name;
    if (stmt->place.text)
        error_at(c, stmt->place.span, "unknown set '%s'%s", stmt->place.text,
                 suggest_word(c, stmt->place.text, names));
    else
        error_at(c, stmt->name.span, "without a grid or a mesh, a field names its set: field %s on %s",
                 stmt->name.text, names[0]);
    return COURANT_NONE;
}

static Value first_value(Checker *c, const Stmt *stmt, int place) {
    if (!stmt->value)
        return new_value(c, place == ON_FACES || place == ON_EDGES ? vector_shape(c->grid->axis_count)
                                                                   : (Shape){0, 1, 1});
    const Value first = need_numbers(c, check_expr(c, stmt->value), stmt->value->span, "a state");
    if (traits_of(first) & HAS_NOISE)
        return error_at(
            c, stmt->value->span,
            "noise() has a meaning only in an equation; for a random start use random() or gaussian()");
    if (stmt->kind == STMT_VAR && place_of(first).is_placed)
        return error_at(c, stmt->value->span,
                        "a var is one value, but this has a value at every point; declare a field, or reduce "
                        "it with mean or integral");
    return first;
}

Value declare_storage(Checker *c, const Stmt *stmt, QuantityKind kind) {
    const int set = set_of_field(c, stmt);
    const int place = stmt->kind == STMT_FIELD && !set ? check_place(c, stmt) : ON_CELLS;
    const Value first = place < 0 || set < 0 ? FAILED : first_value(c, stmt, place);
    if (failed(first) || !fits_place(c, stmt, place, first))
        return FAILED;
    Place *places = NEW_ARRAY(c->arena, Place, size_of(first));
    for (int i = 0; stmt->kind == STMT_FIELD && i < size_of(first); i++)
        places[i] = (Place){.is_placed = true,
                            .is_anchored = true,
                            .is_nodal = place == ON_NODES,
                            .reads_staggered = place != ON_CELLS,
                            .stagger = courant_on_set(set) |
                                       stagger_of(c->grid, place, i < COURANT_MAX_AXES ? i : 0)};
    Value value = declare_family(c, kind, stmt->name, first, places);
    for (int i = 0; i < size_of(value); i++)
        note_infinity(c, value.terms[i]->quantity, first.terms[i]);
    value.is_assignable = true;
    return value;
}

// Under a second-order equation, dt(name) is a state too.
static Value declare_velocity(Checker *c, const Symbol *symbol, Value state) {
    Place *places = NEW_ARRAY(c->arena, Place, size_of(state));
    for (int i = 0; i < size_of(state); i++)
        places[i] = state.terms[i]->place;
    const Name name = {arena_format(c->arena, "dt(%s)", symbol->name.text), symbol->name.span};
    Value velocity = declare_family(c, QUANTITY_STATE, name, new_value(c, state.shape), places);
    for (int i = 0; i < size_of(state); i++) {
        state.terms[i]->quantity->velocity = velocity.terms[i]->quantity;
        velocity.terms[i]->quantity->is_velocity = true;
    }
    velocity.is_assignable = true;
    return velocity;
}

static Value check_state(Checker *c, Symbol *symbol) {
    const Value state = declare_storage(c, symbol->declaration, QUANTITY_STATE);
    if (!failed(state) && symbol->time_order == 2)
        symbol->velocity = declare_velocity(c, symbol, state);
    return state;
}

// ---- Lets ----

// A let of several names is checked once, for the first.
static Value value_of_let(Checker *c, Symbol *symbol) {
    const Stmt *stmt = symbol->declaration;
    int index = 0;
    while (strcmp(stmt->names.items[index].text, symbol->name.text) != 0)
        index++;
    Symbol *first = index ? own_symbol(symbol->module, stmt->names.items[0].text) : symbol;
    if (!index)
        first->let_values = check_let_values(c, stmt);
    else if (first->declaration != stmt || failed(resolve_symbol(c, first, symbol->name.span)))
        return FAILED;
    return first->let_values[index];
}

// A let of fields becomes a quantity, since a wall may give it conditions. One that only renames a
// state stays that state.
static Value check_let(Checker *c, Symbol *symbol) {
    const Stmt *stmt = symbol->declaration;
    Value value = value_of_let(c, symbol);
    if (traits_of(value) & HAS_DRAW)
        return error_at(c, stmt->value->span,
                        "a top-level let is always current, so it cannot draw random numbers; keep them in a "
                        "field or a var");
    const bool renames = value.is_assignable;
    value.is_assignable = false;
    return place_of(value).is_anchored && !renames
               ? declare_family(c, QUANTITY_LET, symbol->name, value, NULL)
               : value;
}

static Value check_declaration(Checker *c, Symbol *symbol) {
    switch (symbol->declaration->kind) {
    case STMT_PARAM: return check_param(c, symbol);
    case STMT_LET: return check_let(c, symbol);
    case STMT_VAR:
    case STMT_FIELD: return check_state(c, symbol);
    default: return check_set(c, symbol->declaration);
    }
}

Value resolve_symbol(Checker *c, Symbol *symbol, Span use) {
    const StmtKind kind = symbol->declaration->kind;
    if (kind == STMT_DEF)
        return (Value){.kind = VALUE_FUNCTION, .function = symbol};
    if (kind == STMT_EXCLUDE)
        return error_at(c, use, "'%s' names a boundary, which belongs after 'on' or 'over ='",
                        symbol->name.text);
    if (symbol->progress == UNDER_WAY) {
        error_at(c, use, "'%s' is defined in terms of itself", symbol->name.text);
        note_at(c, symbol->name.span, "its definition starts here");
        return FAILED;
    }
    if (symbol->progress == NOT_BEGUN) {
        symbol->progress = UNDER_WAY;
        const Context outer = enter_top_level(c, symbol->module, symbol->name.text);
        c->at.defining = symbol;
        symbol->value = check_declaration(c, symbol);
        c->at = outer;
        symbol->progress = FINISHED;
    }
    return symbol->value;
}
