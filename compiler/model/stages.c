// What an implicit method solves in each stage: value = base + weight × the implicit part of the rate.
#include "compiler/model/builtins.h"

// ---- The mark ----

// Only IMEX methods read it, so the marked term is the same in all else.
Value builtin_implicit(Checker *c, const Call *call) {
    const Value marked = new_value(c, call->values[0].shape);
    for (int i = 0; i < size_of(marked); i++) {
        Term copy = *call->values[0].terms[i];
        copy.is_implicit = (copy.traits & READS_STATE) != 0;
        marked.terms[i] = copy.is_implicit ? term_make(c->terms, copy) : call->values[0].terms[i];
    }
    return (Value){.kind = VALUE_NUMBERS,
                   .shape = marked.shape,
                   .terms = marked.terms,
                   .is_gradient = call->values[0].is_gradient};
}

static bool has_mark(const Term *term) {
    return term->traits & HAS_IMPLICIT;
}

// Whether a term is a sum of its marked arguments, each with a factor or under a linear operator.
static bool is_linear_in_marks(const Term *term) {
    const Term *const *parts = term->arguments;
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_DERIVATIVE || term->kind == TERM_SHIFT || term->kind == TERM_STORED ||
               (term->kind == TERM_REDUCE && term->reduce == COURANT_REDUCE_SUM);
    switch (term->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_NEGATE: return true;
    case OP_MULTIPLY: return !has_mark(parts[0]) || !has_mark(parts[1]);
    case OP_DIVIDE: return !has_mark(parts[1]);
    case OP_SELECT: return !has_mark(parts[0]);
    default: return false;
    }
}

static bool is_summand(const Term *term, int index) {
    if (term->kind == TERM_OPERATION &&
        (term->op == OP_MULTIPLY || term->op == OP_DIVIDE || (term->op == OP_SELECT && !index)))
        return has_mark(term->arguments[index]);
    return true;
}

// The marked part of a term, or the rest; the number 0 if there is none.
static const Term *part_of(Checker *c, const Term *term, bool wants_marked) {
    if (term->is_implicit || !has_mark(term))
        return term->is_implicit == wants_marked ? term : term_number(c->terms, 0);
    if (term != term_unwrap(term))
        return part_of(c, term->quantity->definition, wants_marked);
    if (!is_linear_in_marks(term)) {
        error_at(c, term->span,
                 "implicit(...) marks a whole term of a sum, but here it is inside %s; move it outward",
                 term->kind == TERM_QUANTITY ? "a let that has conditions"
                                             : "a function or a product of marked terms");
        return term;
    }
    Term copy = *term;
    bool is_empty = true;
    for (int i = 0; i < term->arity; i++) {
        if (!is_summand(term, i))
            continue;
        copy.arguments[i] = part_of(c, term->arguments[i], wants_marked);
        is_empty &= term_is_number(copy.arguments[i], 0);
    }
    return is_empty ? term_number(c->terms, 0) : term_make(c->terms, copy);
}

static const Term *or_null(const Term *term) {
    return term_is_number(term, 0) ? NULL : term;
}

// A position goes with its velocity: a stiff force is tamed only if both are implicit.
static void split_rates(Checker *c, Stages *stages, bool is_imex) {
    const QuantityList unknowns = c->model->unknowns;
    stages->parts = NEW_ARRAY(c->arena, RateParts, unknowns.count);
    for (int i = 0; i < unknowns.count; i++) {
        const Quantity *state = unknowns.items[i];
        RateParts *parts = &stages->parts[i];
        if (is_imex && !state->velocity)
            *parts = (RateParts){or_null(part_of(c, state->rate, false)),
                                 or_null(part_of(c, state->rate, true)), NULL};
        else if (!is_imex || has_mark(state->velocity->rate))
            parts->implicit = state->rate;
        else
            parts->explicit = state->rate;
    }
}

// ---- The equations ----

static void add_stage_equation(Checker *c, Stages *stages, Quantity *state, RateParts *parts) {
    Terms *terms = c->terms;
    parts->base = new_hidden(c, state->name, state->place, state->family);
    const Term *base = term_quantity(terms, parts->base);
    const Term *push = term_times(terms, term_quantity(terms, stages->solve->weight),
                                  term_rate(terms, state, parts->implicit));
    if (state->velocity) {
        PUSH(c->arena, stages->solve->substitutions, (Assignment){state, term_plus(terms, base, push)});
        return;
    }
    // Against the state's own size, a short step's whole change could pass for an error within the tolerance.
    const Term *change = term_minus(terms, term_quantity(terms, state), base);
    PUSH(c->arena, stages->solve->equations,
         (Equation){state, term_minus(terms, change, push),
                    term_plus(terms, term_unary(terms, OP_ABS, change), term_unary(terms, OP_ABS, push)),
                    false});
}

static bool is_moved_by(const Model *model, const Solve *standing, const Stages *stages) {
    const Reads reads = solve_reads(model, standing, READS_THROUGH_SOLVES);
    for (int i = 0; i < model->unknowns.count; i++)
        if (stages->parts[i].implicit && reads_quantity(reads, model->unknowns.items[i]))
            return true;
    return false;
}

// A standing solve between the implicit terms and their states is solved along with them.
static void join_solves(Checker *c, Stages *stages) {
    const Reads reads = solve_reads(c->model, stages->solve, READS_THROUGH_SOLVES);
    EACH (standing, c->model->solves) {
        if (!reads_answer(reads, *standing) || !is_moved_by(c->model, *standing, stages))
            continue;
        stages->solve->forgives_imbalance |= (*standing)->forgives_imbalance;
        EACH (equation, (*standing)->equations)
            PUSH(c->arena, stages->solve->equations, *equation);
    }
}

static Stages *derive_stages(Checker *c, const Method *method) {
    const Model *model = c->model;
    Stages *stages = NEW(c->arena, Stages);
    stages->solve = NEW(c->arena, Solve);
    *stages->solve =
        (Solve){.span = model->schedule.span, .weight = new_hidden(c, "weight", (Place){0}, COURANT_NONE)};
    // In `to steady`, or with a step that the model did not give, the tolerance is meant for something else.
    if (!model->schedule.until_steady && !c->overrides->step && !c->overrides->method)
        stages->solve->tolerance = model->schedule.tolerance;
    split_rates(c, stages, method->a_explicit != NULL);
    for (int i = 0; i < model->unknowns.count; i++)
        if (stages->parts[i].implicit)
            add_stage_equation(c, stages, model->unknowns.items[i], &stages->parts[i]);
    if (!stages->solve->equations.count)
        error_at(c, model->schedule.span,
                 "'%s' takes the terms that are marked implicit(...) implicitly, and there are none; mark "
                 "the stiff ones, or use another method",
                 method->name);
    join_solves(c, stages);
    return stages;
}

// GSL's implicit steppers ask for the Jacobian of the rates themselves.
static Solve *derive_rates(Checker *c) {
    Model *model = c->model;
    Solve *rates = NEW(c->arena, Solve);
    rates->span = model->schedule.span;
    EACH (state, model->unknowns)
        PUSH(c->arena, rates->equations,
             (Equation){.unknown = *state, .residual = term_rate(c->terms, *state, (*state)->rate)});
    const Reads reads = solve_reads(model, rates, READS_THROUGH_WALLS);
    EACH (solve, model->solves)
        if (reads_answer(reads, *solve))
            error_at(c, rates->span, "'%s' cannot see through the solve for '%s'; use esdirk4",
                     model->schedule.method->name, (*solve)->equations.items[0].unknown->name);
    return rates;
}

void derive_implicit_parts(Checker *c) {
    Schedule *schedule = &c->model->schedule;
    const Method *method = schedule->fallback ? schedule->fallback : schedule->method;
    c->terms->span = schedule->span;
    if (method && method->is_implicit && method->kind == METHOD_GSL)
        schedule->rates = derive_rates(c);
    else if (method && method->is_implicit)
        schedule->stages = derive_stages(c, method);
}
