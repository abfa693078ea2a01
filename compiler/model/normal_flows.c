// `dot(vel, normal) = g` on an excluded region, for a flow on faces whose divergence is constrained.
//
// As it is written, it gives one component from the others, which leaks, and couples points far apart. But
// all that the divergence needs is the flow through each face of the staircase: that of g*normal.
#include "compiler/model/checker.h"

typedef struct Flow {
    Checker *c;
    QuantityList components; // by axis
} Flow;

// rest + the sum of factors[axis]*components[axis]
typedef struct Form {
    const Term *factors[COURANT_MAX_AXES], *rest;
} Form;

static bool reads_flow(const Flow *flow, const Term *term) {
    const Reads reads = term_reads(flow->c->model, term, READS_DIRECTLY);
    EACH (component, flow->components)
        if (reads_quantity(reads, *component))
            return true;
    return false;
}

static Form combined(Terms *terms, const Term *(*join)(Terms *, const Term *, const Term *), Form a, Form b) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        a.factors[axis] = join(terms, a.factors[axis], b.factors[axis]);
    a.rest = join(terms, a.rest, b.rest);
    return a;
}

// Gives false if the term is no such sum.
static bool take_apart(const Flow *flow, const Term *whole, Form *form) {
    Terms *terms = flow->c->terms;
    const Term *term = term_unwrap(whole), *zero = term_number(terms, 0);
    *form = (Form){{zero, zero, zero}, reads_flow(flow, term) ? zero : term};
    if (form->rest == term)
        return true;
    if (term->kind == TERM_QUANTITY && term->quantity->family == flow->components.items[0]->family) {
        form->factors[term->quantity->component] = term_number(terms, 1);
        return true;
    }
    const Operation op = term->kind == TERM_OPERATION ? term->op : OPERATION_COUNT;
    Form a, b;
    if ((op != OP_ADD && op != OP_SUBTRACT && op != OP_MULTIPLY) ||
        !take_apart(flow, term->arguments[0], &a) || !take_apart(flow, term->arguments[1], &b))
        return false;
    if (op != OP_MULTIPLY) {
        *form = combined(terms, op == OP_ADD ? term_plus : term_minus, a, b);
        return true;
    }
    const bool is_first = reads_flow(flow, term->arguments[0]);
    const Term *factor = term->arguments[is_first];
    *form = combined(terms, term_times, is_first ? a : b, (Form){{factor, factor, factor}, factor});
    return !reads_flow(flow, factor);
}

static bool is_normal_flow(const Flow *flow, const Condition *condition, Form *form) {
    const Constraint *constraint = &condition->constraints.items[0];
    if (condition->wall < FIRST_HOLE || constraint->order || !take_apart(flow, constraint->residual, form))
        return false;
    for (int axis = 0; axis < flow->components.count; axis++)
        if (form->factors[axis]->kind != TERM_NORMAL || form->factors[axis]->axis != axis)
            return false;
    return true;
}

// Values that earlier statements gave to the other components simply give way.
static bool has_last_word(const Flow *flow, const Quantity *owner, const Condition *condition) {
    EACH (component, flow->components)
        EACH (other, (*component)->conditions)
            if (*component != owner && (*other)->wall == condition->wall &&
                ((*other)->constraints.items[0].order || (*other)->statement >= condition->statement))
                return false;
    return true;
}

static bool is_viscous(const Flow *flow) {
    EACH (update, flow->c->updates)
        EACH (component, flow->components)
            if (update->target == *component &&
                term_order_in(flow->c->arena, update->value, *component, COURANT_NONE) > 1)
                return true;
    return false;
}

static void share_out(const Flow *flow, const Quantity *owner, Condition *condition, const Form *form) {
    Checker *c = flow->c;
    c->terms->span = condition->span;
    for (int axis = 0; axis < flow->components.count; axis++) {
        Quantity *component = flow->components.items[axis];
        Condition *own = component == owner ? condition : arena_copy(c->arena, condition, sizeof *condition);
        const Term *residual = term_plus(c->terms, term_quantity(c->terms, component),
                                         term_times(c->terms, form->rest, form->factors[axis]));
        own->constraints = (Condition){0}.constraints;
        PUSH(c->arena, own->constraints, (Constraint){residual, 0, true});
        if (component != owner)
            PUSH(c->arena, component->conditions, own);
    }
    if (is_viscous(flow))
        warn_at(c, condition->span,
                "a viscous flow cannot slip along an excluded region: this also holds it at rest along the "
                "boundary");
}

void share_normal_flows(Checker *c, const Quantity *field) {
    Flow flow = {.c = c};
    EACH (quantity, c->model->quantities)
        if ((*quantity)->family == field->family && (*quantity)->component == flow.components.count)
            PUSH(c->arena, flow.components, *quantity);
    if (flow.components.count < 2)
        return;
    EACH (owner, flow.components)
        EACH (condition, (*owner)->conditions) {
            Form form;
            if (is_normal_flow(&flow, *condition, &form) && has_last_word(&flow, *owner, *condition))
                share_out(&flow, *owner, *condition, &form);
        }
}
