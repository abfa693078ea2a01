// diff, local_diff and variation: derivatives by a state.
#include "compiler/model/builtins.h"

enum { HIGHEST_ORDER = 8 };

typedef struct Opener {
    Checker *c;
    const Quantity *by;
    bool holds_rest; // what is not arithmetic at the point counts as constant, and a block's lets as current
    Table opened;
} Opener;

static bool can_open(const Opener *opener, const Quantity *let) {
    return let->kind == QUANTITY_LET || (let->kind == QUANTITY_FROZEN && opener->holds_rest);
}

// The term with its lets written out, if at each point it reads the state at that point alone; else null.
static const Term *pointwise(Opener *opener, const Term *term) {
    Checker *c = opener->c;
    if (!(term->traits & READS_STATE))
        return term;
    if (term->kind == TERM_QUANTITY)
        return can_open(opener, term->quantity) &&
                       term_order_in(c->arena, term, opener->by, COURANT_NONE) >= 0
                   ? pointwise(opener, term->quantity->definition)
                   : term;
    if (term->kind != TERM_OPERATION && term->kind != TERM_PARTIAL) {
        if (opener->holds_rest)
            return term_binary(c->terms, OP_STAND_IN, term, term_number(c->terms, 0));
        const ReadDepth depth = term->place.is_placed ? READS_DIRECTLY : READS_THROUGH_WALLS;
        // The conditions are not known yet, and through them a sum over the grid may read any var.
        const bool may_read =
            !opener->by->place.is_placed || reads_quantity(term_reads(c->model, term, depth), opener->by);
        return may_read ? NULL : term;
    }
    const Term *known = table_get(&opener->opened, &term->id, sizeof term->id);
    if (known)
        return known;
    Term copy = *term;
    for (int i = 0; i < term->arity; i++) {
        copy.arguments[i] = pointwise(opener, term->arguments[i]);
        if (!copy.arguments[i])
            return NULL;
    }
    known = term_make(c->terms, copy);
    table_put(c->arena, &opener->opened, &term->id, sizeof term->id, known);
    return known;
}

static const Term *partial_of(Terms *terms, const Term *of, Quantity *by) {
    return term_make(terms,
                     (Term){.kind = TERM_PARTIAL, .arity = 2, .arguments = {of, term_quantity(terms, by)}});
}

static const Term *any_derivative(Checker *c, const Term *of, Quantity *by, bool per_volume) {
    Terms *terms = c->terms;
    const Term *local =
        of->place.is_placed || !by->place.is_placed ? pointwise(&(Opener){.c = c, .by = by}, of) : NULL;
    if (local)
        return partial_of(terms, local, by);
    if (!by->place.is_placed)
        return term_tangent(terms, of, term_seed(terms, by, term_number(terms, 1), NULL), of->place.stagger);
    if (of->place.is_placed)
        return NULL;
    return term_on_points(terms, term_make(terms, (Term){.kind = TERM_GRADIENT,
                                                         .quantity = by,
                                                         .is_quadrature = per_volume,
                                                         .stagger = by->place.stagger,
                                                         .arity = 1,
                                                         .arguments = {of}}));
}

// Gives null for a value at every point that reads a field at other points too.
const Term *derivative_by_state(Checker *c, const Term *of, Quantity *by, bool per_volume) {
    const Term *derivative = any_derivative(c, of, by, per_volume);
    return derivative ? within_series(c, derivative) : NULL;
}

// A block's let keeps the value that it had, which no longer changes with the state.
static bool is_live(Checker *c, const Term *of, const Quantity *by, Span span) {
    const Reads reads = term_reads(c->model, of, READS_DIRECTLY);
    EACH (entry, c->model->quantities) {
        const Quantity *let = *entry;
        if (let->is_unwatched && let != by && reads_quantity(reads, let) &&
            reads_quantity(term_reads(c->model, let->definition, READS_DIRECTLY), by))
            return !failed(error_at(c, span,
                                    "'%s' keeps the value that it had, so it has no derivative by '%s'; make "
                                    "it a top-level let or a def",
                                    let->name, by->name));
    }
    return true;
}

static Value room_for_derivatives(Checker *c, Value of, Value by, Span span) {
    if (of.shape.rank + by.shape.rank > 2)
        return error_at(c, span, "the derivative of %s by %s has too many indices; take a component",
                        describe(c, of), describe(c, by));
    const Shape shape = of.shape.rank && by.shape.rank ? matrix_shape(size_of(of), size_of(by))
                                                       : (of.shape.rank ? of : by).shape;
    return new_value(c, shape);
}

static Value derivatives(Checker *c, Value of, Value by, bool per_volume, Span span) {
    const Value result = room_for_derivatives(c, of, by, span);
    for (int i = 0; i < size_of(result); i++) {
        const Term *term = of.terms[i / size_of(by)];
        Quantity *state = by.terms[i % size_of(by)]->quantity;
        if (!is_live(c, term, state, span))
            return FAILED;
        result.terms[i] = derivative_by_state(c, term, state, per_volume);
        if (!result.terms[i])
            return error_at(c, span,
                            "this has a value at every point, and each depends on '%s' at other points too; "
                            "differentiate its sum or integral",
                            state->name);
        PUSH(c->arena, c->sensitivities,
             (Update){.span = span, .target = state, .value = term, .is_varied = per_volume});
    }
    return result;
}

static bool has_derivative(Checker *c, const Call *call) {
    return need_no_chance(c, call->values[0], call->arguments[0]->span, "what is differentiated");
}

Value diff_by_state(Checker *c, const Call *call) {
    int count = 1;
    if (!has_derivative(c, call) ||
        (call->arguments[2] &&
         !need_whole(c, call->values[2], call->arguments[2]->span, "the order", 0, HIGHEST_ORDER, &count)))
        return FAILED;
    Value result = call->values[0];
    for (int i = 0; i < count && !failed(result); i++)
        result = derivatives(c, result, call->values[1], false, call->expr->span);
    return result;
}

Value builtin_local_diff(Checker *c, const Call *call) {
    const Value of = call->values[0], by = call->values[1];
    if (!by.is_assignable)
        return error_at(c, call->arguments[1]->span,
                        "'local_diff' is by a field or a var, or a component of one");
    const Value result = has_derivative(c, call) ? room_for_derivatives(c, of, by, call->expr->span) : FAILED;
    for (int i = 0; i < size_of(result); i++) {
        Quantity *state = by.terms[i % size_of(by)]->quantity;
        const Term *local =
            pointwise(&(Opener){.c = c, .by = state, .holds_rest = true}, of.terms[i / size_of(by)]);
        result.terms[i] = within_series(c, partial_of(c->terms, local, state));
    }
    return result;
}

Value builtin_variation(Checker *c, const Call *call) {
    const Value energy = call->values[0];
    const Value by = call->values[1];
    if (!by.is_assignable || !place_of(by).is_placed)
        return error_at(c, call->arguments[1]->span, "a variation is by a field%s",
                        by.is_assignable ? "; for a var, use diff" : ", or a component of one");
    if (place_of(energy).is_placed)
        return error_at(c, call->arguments[0]->span,
                        "a variation is of one number, but this has a value at every point; write "
                        "integral(...) around it");
    return has_derivative(c, call) ? derivatives(c, energy, by, true, call->expr->span) : FAILED;
}

void check_sensitivities(Checker *c) {
    EACH (sensitivity, c->sensitivities) {
        if (sensitivity->is_varied && !c->diagnostics->error_count)
            warn_of_weak_energy(c, sensitivity);
        const Reads reads = term_reads(c->model, sensitivity->value, READS_DIRECTLY);
        EACH (solve, c->model->solves) {
            const Quantity *by = sensitivity->target;
            if (by->solved_by != *solve && reads_answer(reads, *solve) &&
                reads_quantity(solve_reads(c->model, *solve, READS_THROUGH_SOLVES), by))
                error_at(c, sensitivity->span,
                         "this depends on '%s' through '%s', and a solve cannot be differentiated; write "
                         "that part of the derivative out",
                         by->name, (*solve)->equations.items[0].unknown->name);
        }
    }
}
