#include "compiler/commands/explain/dials.h"

#include <string.h>

#include "compiler/commands/explain/form.h"
#include "compiler/commands/explain/page.h"

typedef struct Fitting {
    Model *model;
    Span equation;
    Dials dials;
} Fitting;

static bool is_operation(const Term *term, Operation op) {
    return term->kind == TERM_OPERATION && term->op == op;
}

// The sums that an operator such as `laplacian` writes out have its span all through.
static bool is_written_sum(const Term *term) {
    term = term_unwrap(term);
    return (is_operation(term, OP_ADD) || is_operation(term, OP_SUBTRACT)) && !term->is_from_library &&
           !(span_equals(term->arguments[0]->span, term->span) &&
             span_equals(term->arguments[1]->span, term->span));
}

// A sum is worth taking apart under a factor if it has derivatives, or if the factor is the equation's own,
// as the m of m*dtt(q) is.
static bool spreads_over(const Term *term, int index) {
    const Term *part = term->arguments[index];
    if (is_operation(term, OP_NEGATE))
        return is_written_sum(part);
    if (!is_operation(term, OP_MULTIPLY) && !(is_operation(term, OP_DIVIDE) && index == 0))
        return false;
    const bool is_written_around = term->span.begin <= part->span.begin && part->span.end <= term->span.end;
    return is_written_sum(part) && !term->is_from_library &&
           ((part->traits & HAS_DERIVATIVE) || !is_written_around);
}

static Quantity *new_factor(Model *model, Span span) {
    Quantity *factor = NEW(model->terms.arena, Quantity);
    *factor = (Quantity){.id = model->quantities.count,
                         .kind = QUANTITY_STATE,
                         .name = "dial",
                         .declared = span,
                         .span = span,
                         .definition = term_number(&model->terms, 1),
                         .family = -1 - model->quantities.count,
                         .component = COURANT_NONE};
    PUSH(model->terms.arena, model->quantities, factor);
    return factor;
}

static Quantity *factor_for(Fitting *fitting, const Term *term) {
    EACH (dial, fitting->dials.terms)
        if (span_equals(dial->term->span, term->span) && span_equals(dial->equation, fitting->equation))
            return dial->factor;
    Quantity *factor = new_factor(fitting->model, fitting->equation);
    PUSH(fitting->model->terms.arena, fitting->dials.terms, (Dial){factor, term, fitting->equation});
    return factor;
}

static const Term *with_dials(Fitting *fitting, const Term *term) {
    Terms *terms = &fitting->model->terms;
    if (!(term->traits & READS_STATE))
        return term;
    Term copy = *term_unwrap(term);
    bool is_split = false;
    for (int i = 0; i < copy.arity; i++) {
        if (!is_written_sum(term) && (is_split || !spreads_over(term_unwrap(term), i)))
            continue;
        copy.arguments[i] = with_dials(fitting, copy.arguments[i]);
        is_split = true;
    }
    terms->span = term->span;
    return is_split ? term_make(terms, copy)
                    : term_binary(terms, OP_MULTIPLY, term_quantity(terms, factor_for(fitting, term)), term);
}

Dials dials_fit(Model *model) {
    Fitting fitting = {.model = model};
    Terms *terms = &model->terms;
    const Schedule *schedule = &model->schedule;
    const bool is_split = schedule->method && schedule->method->a_explicit;
    Quantity *on_implicit = fitting.dials.implicit.factor =
        is_split ? new_factor(model, schedule->span) : NULL;
    for (int i = 0; i < model->unknowns.count; i++) {
        Quantity *unknown = model->unknowns.items[i];
        if (unknown->velocity)
            continue;
        const RateParts parts =
            is_split ? schedule->stages->parts[i] : (RateParts){.explicit = unknown->rate};
        fitting.equation = unknown->span;
        unknown->rate = parts.explicit ? with_dials(&fitting, parts.explicit) : term_number(terms, 0);
        if (parts.implicit)
            unknown->rate = term_plus(terms, unknown->rate,
                                      term_times(terms, term_quantity(terms, on_implicit), parts.implicit));
    }
    return fitting.dials;
}

// A mere name has the span of its declaration, so its components share a dial. A term that comes of solving
// for the derivative has no span.
const char *dial_name(Arena *arena, const Dial *dial) {
    if (dial->term->kind != TERM_QUANTITY)
        return span_quoted(arena, dial_span(dial));
    const char *name = dial->term->quantity->name;
    return arena_text(arena, name, strcspn(name, ".["));
}

Span dial_span(const Dial *dial) {
    return dial->term->kind == TERM_QUANTITY || !dial->term->span.source ? dial->equation : dial->term->span;
}

bool dial_is_of_lower_order(const Model *model, const Dial *dial) {
    Arena *arena = model->terms.arena;
    Equation alone = {.residual = dial->term};
    const Solve term = {.equations = {&alone, 1, 1}};
    EACH (unknown, model->unknowns) {
        const int own = form_order(arena, &term, 0, *unknown, ANY_AXIS);
        bool is_outranked = own == ABSENT;
        for (int row = 0; !is_outranked && row < model->unknowns.count; row++)
            is_outranked = span_equals(model->unknowns.items[row]->span, dial->equation) &&
                           form_order(arena, model->schedule.rates, row, *unknown, ANY_AXIS) > own;
        if (!is_outranked)
            return false;
    }
    return true;
}

// The states are in the order of their quantities, and the dials come last.
double *dial_slot(const Dial *dial, const CourantModel *compiled, double *slots) {
    const CourantState *state = compiled->states + compiled->state_count - 1;
    while (state->family != dial->factor->family)
        state--;
    return &slots[state->value.slot];
}
