// When blocks run: step, at, every and when.
#include <math.h>

#include "compiler/model/checker.h"

static const Term *check_period(Checker *c, const Stmt *stmt) {
    const Span span = stmt->value->span;
    const Value value = check_expr(c, stmt->value);
    if (stmt->in_steps)
        return need_count(c, value, span, "a count of steps", 1, INT32_MAX)
                   ? rounded_count(c, value.terms[0], span)
                   : NULL;
    const Term *period = need_constant(c, value, span, "a period");
    if (period && !(period->value > 0 && isfinite(period->value)))
        error_at(c, span, "a period must be finite and above 0, but is %g", period->value);
    return period;
}

static void check_occasion(Checker *c, const Stmt *stmt, Trigger *trigger) {
    if (stmt->kind == STMT_EVERY) {
        trigger->kind = stmt->in_steps ? COURANT_EVERY_STEPS : COURANT_EVERY_TIME;
        trigger->value = check_period(c, stmt);
    } else if (stmt->kind == STMT_WHEN) {
        trigger->kind = COURANT_WHEN;
        const Value condition = check_expr(c, stmt->value);
        if (need_no_chance(c, condition, stmt->value->span, "the condition of a 'when'"))
            trigger->value = need_placeless(c, condition, stmt->value->span, "the condition of a 'when'");
    } else if (is_keyword(c, stmt->value, "start")) {
        trigger->kind = COURANT_AT_START;
    } else if (!is_keyword(c, stmt->value, "end")) {
        trigger->kind = COURANT_AT_TIME;
        const Value time = check_expr_or_word(c, stmt->value, (const char *[]){"start", "end", NULL});
        trigger->value = need_constant(c, time, stmt->value->span, "the time of an 'at'");
    }
}

// A bare print, save, draw or expect is its own `at end`.
void check_trigger(Checker *c, const Stmt *stmt) {
    c->in_step_block = stmt->kind == STMT_STEP;
    c->changed_state = false;
    if (c->in_step_block) {
        check_block(c, &stmt->body, &c->model->step);
        return;
    }
    Trigger trigger = {.kind = COURANT_AT_END, .span = stmt->span};
    if (stmt->kind == STMT_AT || stmt->kind == STMT_EVERY || stmt->kind == STMT_WHEN) {
        check_occasion(c, stmt, &trigger);
        check_block(c, &stmt->body, &trigger.body);
    } else {
        c->actions = &trigger.body;
        check_statement(c, stmt);
    }
    c->actions = NULL;
    trigger.changes_state = c->changed_state;
    PUSH(c->arena, c->model->triggers, trigger);
}
