// Built-in functions of numbers, and chance.
#include <string.h>

#include "compiler/model/builtins.h"

static bool refuse_matrix(Checker *c, const Call *call) {
    if (call->values[0].shape.rank == 2)
        error_at(c, call->expr->span,
                 "'%s' applies to a number or to each component of a vector, not to a matrix",
                 call->builtin->name);
    return call->values[0].shape.rank == 2;
}

Value builtin_function(Checker *c, const Call *call) {
    const Operation op = (Operation)call->builtin->variant;
    if (operations[op].arity == 2)
        return apply_function(c, op, call->values[0], call->values[1], call->expr->span);
    return refuse_matrix(c, call) ? FAILED : map_unary(c, op, call->values[0]);
}

// Zero and NaN pass through.
Value builtin_sign(Checker *c, const Call *call) {
    if (refuse_matrix(c, call))
        return FAILED;
    Terms *terms = c->terms;
    const Term *zero = term_number(terms, 0);
    const Value result = new_value(c, call->values[0].shape);
    for (int i = 0; i < size_of(result); i++) {
        const Term *x = call->values[0].terms[i];
        result.terms[i] =
            term_select(terms, term_binary(terms, OP_LESS, zero, x), term_number(terms, 1),
                        term_select(terms, term_binary(terms, OP_LESS, x, zero), term_number(terms, -1), x));
    }
    return result;
}

Value builtin_clamp(Checker *c, const Call *call) {
    const Value raised = apply_function(c, OP_MAX, call->values[0], call->values[1], call->expr->span);
    return apply_function(c, OP_MIN, raised, call->values[2], call->expr->span);
}

// A call's stream is named by what it is drawn for and its rank among the calls for that, not by its place
// in the file: a new `print` or a new field leaves all other draws as they were.
static uint64_t next_site(Checker *c) {
    const char *label = c->at.draw_label ? c->at.draw_label : "";
    uint64_t *site = table_get(&c->draws_by_label, label, strlen(label) + 1);
    if (!site) {
        site = NEW(c->arena, uint64_t);
        *site = 0xcbf29ce484222325U; // FNV-1a
        for (const char *letter = label; *letter; letter++)
            *site = (*site ^ (unsigned char)*letter) * 0x100000001b3U;
        *site <<= 20U; // room for the ranks
        table_put(c->arena, &c->draws_by_label, label, strlen(label) + 1, site);
    }
    return (*site)++;
}

Value builtin_draw(Checker *c, const Call *call) {
    Action *action = c->at.action;
    if (action && !action->counter)
        action->counter = ++c->model->counter_count;
    return scalar(c, term_make(c->terms, (Term){.kind = TERM_DRAW,
                                                .chance = (Chance)call->builtin->variant,
                                                .site = next_site(c),
                                                .counter = action ? action->counter : 0}));
}
