// `on` for a set, or for a mesh's boundary: the points whose values or slopes are given.
#include "compiler/model/builtins.h"
#include "compiler/model/corners.h"

static bool is_mesh_boundary(Checker *c, const Expr *target) {
    return c->mesh_statement && is_keyword(c, target, "boundary");
}

bool pins_elements(Checker *c, const Stmt *on) {
    const Expr *first = on->targets.items[0];
    if (!c->model->sets.count)
        return false;
    const Symbol *symbol = first->kind == EXPR_NAME ? visible_symbol(c, first->name.text) : NULL;
    return !c->grid_statement || (symbol && symbol->declaration->kind != STMT_EXCLUDE);
}

static int set_of_target(Checker *c, const Expr *target) {
    if (is_mesh_boundary(c, target))
        return COURANT_VERTICES;
    const int set = target->kind == EXPR_NAME ? set_named(c, target->name) : COURANT_GRID;
    if (set == COURANT_GRID)
        error_at(
            c, target->span,
            "this is not a set%s; choose some of its elements with 'where', as in: on %s where index == 0",
            c->mesh_statement ? " or 'boundary'" : "",
            c->model->sets.items[c->mesh_statement ? COURANT_VERTICES : COURANT_FIRST_OWN_SET].name);
    return set;
}

// Keeps a field that starts out the same everywhere.
static void note_uniform(void *context, const Term *term) {
    const Quantity *field = term->kind == TERM_QUANTITY ? term->quantity : NULL;
    if (field && field->kind == QUANTITY_STATE && field->place.is_placed &&
        (!field->definition || term_is_constant(field->definition)))
        *(const Quantity **)context = field;
}

// A condition that could change is kept as it was at the start, in a field of its own.
static const Term *as_at_start(Checker *c, const Term *where, int set, Span span) {
    if (!(where->traits & CHANGES))
        return where;
    const Quantity *uniform = NULL;
    term_walk(c->arena, &(Table){0}, where, note_uniform, (void *)&uniform);
    if (where->traits & (READS_TIME | READS_CLOCK))
        warn_at(c, span, "pins are chosen once, at the start, so this 'where' does not follow the time");
    else if (uniform)
        warn_at(c, span,
                "pins are chosen once, from the first values and before 'at start', when '%s' is the same "
                "everywhere",
                uniform->name);
    const Place place = {.is_placed = true, .is_anchored = true, .stagger = courant_on_set(set)};
    const Name name = {arena_format(c->arena, "pins_%d", c->families.count), span};
    return declare_family(c, QUANTITY_STATE, name, scalar(c, where), &place).terms[0];
}

// The elements that a statement is for.
typedef struct Choice {
    const Stmt *on;
    int set;
    const Term *where;  // as it is written
    const Term *pinned; // once a pin has needed it
} Choice;

static const Term *check_where(Checker *c, const Stmt *on) {
    const Term *where = on->filter
                            ? need_scalar(c, check_expr(c, on->filter), on->filter->span, "a condition")
                            : term_number(c->terms, 1);
    const bool is_noisy = where && where->traits & HAS_NOISE;
    return is_noisy && !need_no_chance(c, scalar(c, where), on->span, "a pin's 'where'") ? NULL : where;
}

static const Term *pinned_by(Checker *c, Choice *choice) {
    if (choice->pinned)
        return choice->pinned;
    choice->pinned = as_at_start(c, choice->where, choice->set, choice->on->span);
    if (c->at.rim)
        choice->pinned =
            term_binary(c->terms, OP_AND, term_rest(c->terms, COURANT_REST_BOUNDARY), choice->pinned);
    return choice->pinned;
}

// Its speed is known only once all the pins and conditions are.
static void add_pin(Checker *c, Quantity *quantity, Pin pin) {
    PUSH(c->arena, quantity->pins, pin);
    if (!quantity->velocity)
        return;
    pin.motion = pin.value;
    pin.value = term_number(c->terms, 0);
    PUSH(c->arena, quantity->velocity->pins, pin);
}

const Term *unless_pinned(Checker *c, const Quantity *quantity, const Term *change) {
    const Term *result = change;
    EACH (pin, quantity->pins)
        if (!pin->is_slope)
            result = term_select(c->terms, pin->where, term_number(c->terms, 0), result);
    return result;
}

// ---- The statement ----

static void add_values(Checker *c, const Relation *relation, Value left, Value right, Choice *choice) {
    const int own = courant_set_of(place_of(left).stagger);
    if (!left.is_assignable || !place_of(left).is_placed)
        error_at(c, relation->span, "a pin has a field, or a component of one, alone on its left side%s",
                 c->at.rim ? "; any other condition on a mesh is an equation in a field's dn or grad" : "");
    else if (own != choice->set)
        error_at(c, relation->left->span, "this is on the %s, not on the %s",
                 own ? c->model->sets.items[own].name : "grid", c->model->sets.items[choice->set].name);
    else
        for (int i = 0; i < size_of(left); i++)
            add_pin(c, left.terms[i]->quantity,
                    (Pin){pinned_by(c, choice), right.terms[i], relation->span, c->at.rim ? choice->on : NULL,
                          .is_slope = false});
}

static bool gives_slopes(Checker *c, Value left, Value right) {
    return c->at.rim && (c->at.rim->fields.count ||
                         (!left.is_assignable && (reads_gradient(c, left) || reads_gradient(c, right))));
}

static void check_pin(Checker *c, const Relation *relation, Choice *choice) {
    const Value left = need_numbers(c, check_expr(c, relation->left), relation->left->span, "a condition");
    Value right = need_numbers(c, check_expr(c, relation->right), relation->right->span, "a condition");
    if (failed(left) || failed(right) || !need_no_chance(c, right, relation->right->span, "a condition"))
        return;
    if (size_of(right) == 1 && term_is_number(right.terms[0], 0))
        right = new_value(c, left.shape);
    c->terms->span = relation->span;
    if (relation->op != OPERATOR_EQUAL)
        error_at(c, relation->span, "a condition is an equation, with '='");
    else if (!same_shape(left, right))
        error_at(c, relation->span, "the left side is %s and the right side %s", describe(c, left),
                 describe(c, right));
    else if (!gives_slopes(c, left, right))
        add_values(c, relation, left, right, choice);
    else if (need_no_chance(c, scalar(c, choice->where), choice->on->span, "a slope's 'where'"))
        add_slopes(c, relation, left, right, choice->where);
}

void check_pins(Checker *c, const Stmt *on) {
    EACH (target, on->targets) {
        Choice choice = {.on = on, .set = set_of_target(c, *target)};
        c->at.draw_label = span_text(c->arena, on->span);
        Rim rim = {0};
        c->at.rim = is_mesh_boundary(c, *target) ? &rim : NULL;
        if (c->at.rim && c->model->mesh.kind == COURANT_MESH_SPHERE)
            error_at(c, (*target)->span, "a sphere has no boundary; pin some of its vertices with 'where'");
        choice.where = choice.set > 0 ? check_where(c, on) : NULL;
        for (int i = 0; choice.where && i < on->relations.count; i++) {
            rim = (Rim){.is_condition = true, .statement = on};
            check_pin(c, &on->relations.items[i], &choice);
        }
        c->at.rim = NULL;
    }
}

// ---- Speeds ----

// How fast a term changes as time passes and the states follow their equations.
static const Term *speed_of(Checker *c, const Term *value, CourantStagger stagger) {
    Terms *terms = c->terms;
    const Reads reads = term_reads(c->model, value, READS_THROUGH_WALLS);
    const Term *seeds = reads.has_time ? term_seed(terms, NULL, term_number(terms, 1), NULL) : NULL;
    bool reads_mover = false;
    EACH (entry, c->model->quantities) {
        Quantity *state = *entry;
        if (!reads_quantity(reads, state))
            continue;
        reads_mover |= state->rate || state->pins.count || state->conditions.count;
        if (state->rate)
            seeds = term_seed(terms, state, term_rate(terms, state, state->rate), seeds);
    }
    if (seeds && reads_mover)
        return term_tangent(terms, value, seeds, value->place.is_placed ? stagger : 0);
    const Term *time = term_make(terms, (Term){.kind = TERM_SLOT, .slot = COURANT_SLOT_TIME});
    return value->traits & READS_TIME
               ? term_make(terms, (Term){.kind = TERM_PARTIAL, .arity = 2, .arguments = {value, time}})
               : term_number(terms, 0);
}

void give_pins_speeds(Checker *c) {
    EACH (velocity, c->model->unknowns)
        EACH (pin, (*velocity)->pins) {
            c->terms->span = pin->span;
            if (pin->motion)
                pin->value = within_series(c, speed_of(c, pin->motion, (*velocity)->place.stagger));
        }
}

// A standing solve whose answer the term reads, and which changes as the run goes on; or null.
static const Solve *moving_solve_in(Checker *c, const Term *term) {
    const Reads reads = term_reads(c->model, term, READS_THROUGH_WALLS);
    EACH (solve, c->model->solves) {
        if (!reads_answer(reads, *solve))
            continue;
        const Reads inputs = solve_reads(c->model, *solve, READS_THROUGH_SOLVES);
        bool moves = inputs.has_time;
        EACH (state, c->model->unknowns)
            moves |= reads_quantity(inputs, *state);
        if (moves)
            return *solve;
    }
    return NULL;
}

static void check_speed(Checker *c, const Quantity *velocity, const Pin *pin) {
    const Solve *solve = moving_solve_in(c, pin->motion);
    if (pin->value->traits & HAS_NOISE)
        error_at(c, pin->span, "under dtt a pin needs a speed, and what noise drives has none");
    else if (reads_quantity(term_reads(c->model, pin->value, READS_THROUGH_SOLVES), velocity))
        error_at(c, pin->span,
                 "this pin's speed comes from an equation that itself needs '%s'; give what the pin follows "
                 "a dtt equation, or write that one without it",
                 c->families.items[velocity->family].name);
    else if (solve)
        warn_at(c, pin->span,
                "a solve cannot be differentiated, so this pin's speed leaves out how '%s' changes",
                solve->equations.items[0].unknown->name);
}

void check_speeds_of_pins(Checker *c) {
    EACH (velocity, c->model->unknowns)
        EACH (pin, (*velocity)->pins)
            if (pin->motion)
                check_speed(c, *velocity, pin);
}

// ---- Circles ----

static bool follows(Checker *c, const Term *value, const Quantity *target, Table *seen) {
    const Reads reads = term_reads(c->model, value, READS_DIRECTLY);
    if (reads_quantity(reads, target))
        return true;
    EACH (entry, c->model->quantities) {
        const Quantity *other = *entry;
        if (!reads_quantity(reads, other) || !table_add(c->arena, seen, &other->id, sizeof other->id))
            continue;
        EACH (pin, other->pins)
            if (!pin->is_slope && follows(c, pin->value, target, seen))
                return true;
    }
    return false;
}

void refuse_circles_of_pins(Checker *c) {
    EACH (quantity, c->model->quantities)
        EACH (pin, (*quantity)->pins)
            if (!pin->is_slope && follows(c, pin->value, *quantity, &(Table){0})) {
                error_at(c, pin->span,
                         "a pin is not solved for, so its value cannot depend on '%s' itself, even through "
                         "another pin; write what it comes to",
                         (*quantity)->name);
                return;
            }
}
