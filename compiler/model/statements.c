// The statements of a block: control flow, and procedures.
#include <math.h>

#include "compiler/model/checker.h"

enum {
    LONGEST_UNROLLED_RANGE = 16,
    MOST_COPIES_OF_BLOCK = 256,
    MAX_STATEMENT_DEPTH = 1000,
    MAX_ACTIONS = 200000
};

Action *begin_action(Checker *c, ActionKind kind, Span span) {
    Action *action = NEW(c->arena, Action);
    *action = (Action){.kind = kind, .span = span.source->is_library ? c->at.call_site : span};
    PUSH(c->arena, *c->actions, action);
    c->action_count++;
    c->at.action = action;
    c->at.draw_label = "";
    return action;
}

// `step { let u = u + 1 }` looks like an assignment, and does nothing.
static void warn_of_idle_locals(Checker *c, const Binding *outer) {
    for (const Binding *local = c->at.locals; local != outer; local = local->outer)
        if (local->hider.source && !local->is_used)
            warn_at(c, local->hider,
                    "this declares a new '%s', which nothing uses; to change the one outside, leave out the "
                    "word before it",
                    local->name);
}

void check_block(Checker *c, const StmtList *block, ActionList *into) {
    ActionList *outer_actions = c->actions;
    Binding *outer_locals = c->at.locals;
    c->actions = into;
    spend(STEPS_FOR_NODE);
    EACH (stmt, *block)
        check_statement(c, *stmt);
    if (!c->diagnostics->error_count)
        warn_of_idle_locals(c, outer_locals);
    c->actions = outer_actions;
    c->at.locals = outer_locals;
}

static const Term *check_number(Checker *c, const Expr *expr, const char *what) {
    const Term *term = need_placeless(c, check_expr(c, expr), expr->span, what);
    if (term && (term->traits & HAS_NOISE))
        error_at(c, expr->span, "noise() has a meaning only in an equation; here use gaussian()");
    return term;
}

static void check_branch(Checker *c, const Stmt *stmt) {
    Action *action = begin_action(c, stmt->kind == STMT_IF ? ACTION_IF : ACTION_WHILE, stmt->span);
    c->at.draw_label = "if";
    const Term *condition = check_number(c, stmt->value, "the condition of this statement");
    action->condition = condition;
    const bool is_chosen = condition && stmt->kind == STMT_IF && is_decided(c, condition);
    if (is_chosen && condition->value == 0)
        check_names_in_block(c, &stmt->body);
    else
        check_block(c, &stmt->body, &action->body);
    if (is_chosen && condition->value != 0)
        check_names_in_block(c, &stmt->otherwise);
    else
        check_block(c, &stmt->otherwise, &action->otherwise);
}

// ---- Counted loops ----

// A count this near to a whole number is that number.
static const double COUNT_TOLERANCE = 1e-6;

// A count or an end of a range, as it is when the loop begins.
static Value check_bound(Checker *c, Name name, const Expr *expr, const char *what) {
    begin_action(c, ACTION_ASSIGN, expr->span);
    c->at.draw_label = "repeat";
    const Term *bound = check_number(c, expr, what);
    if (bound && term_is_constant(bound) && !(fabs(bound->value - round(bound->value)) < COUNT_TOLERANCE))
        return error_at(c, expr->span, "%s must be a whole number, but is %g", what, bound->value);
    return freeze(c, name, scalar(c, bound));
}

static bool is_constant(Value bound) {
    return !failed(bound) && term_is_constant(bound.terms[0]);
}

// A counter that starts at the bound. One that proves not to be whole ends the run.
static Value whole_count(Checker *c, Name name, Value bound, Span span, const char *what) {
    Terms *terms = c->terms;
    begin_action(c, ACTION_ASSIGN, span);
    if (failed(bound) || is_constant(bound))
        return new_counter(c, name,
                           rounded_count(c, failed(bound) ? term_number(terms, 0) : bound.terms[0], span));
    const Value given = new_counter(c, name, bound.terms[0]);
    const Term *count = given.terms[0];
    const Term *whole = term_unary(terms, OP_ROUND, count);
    const Term *miss = term_unary(terms, OP_ABS, term_minus(terms, count, whole));
    Action *test = begin_action(c, ACTION_IF, span);
    test->condition =
        term_unary(terms, OP_NOT, term_binary(terms, OP_LESS, miss, term_number(terms, COUNT_TOLERANCE)));
    ActionList *outer = c->actions;
    c->actions = &test->body;
    Text *text = &begin_action(c, ACTION_REFUSE, span)->text;
    append_value(c, text, literal_text(c, arena_format(c->arena, "%s must be a whole number, but is ", what)),
                 NULL, span);
    append_value(c, text, given, NULL, span);
    c->actions = outer;
    assign(c, given, whole, span);
    return given;
}

static void check_counted(Checker *c, const Stmt *stmt, Value counter, Value last) {
    Action *loop = begin_action(c, ACTION_WHILE, stmt->span);
    loop->condition = term_binary(c->terms, OP_AT_MOST, counter.terms[0], last.terms[0]);
    Binding *outer_locals = c->at.locals;
    if (stmt->kind == STMT_FOR)
        bind_local(c, stmt->name, counter);
    check_block(c, &stmt->body, &loop->body);
    c->at.locals = outer_locals;
    ActionList *outer_actions = c->actions;
    c->actions = &loop->body;
    assign(c, counter, term_plus(c->terms, counter.terms[0], term_number(c->terms, 1)), stmt->span);
    c->actions = outer_actions;
}

static void check_repeat(Checker *c, const Stmt *stmt) {
    static const char what[] = "the count of a 'repeat'";
    const Name name = {"repeat", stmt->span};
    const Value count = check_bound(c, name, stmt->value, what);
    if (is_constant(count) && round(count.terms[0]->value) < 0)
        error_at(c, stmt->value->span, "%s cannot be negative, but is %g", what, count.terms[0]->value);
    if (is_constant(count))
        assume_that(c->model, term_binary(c->terms, OP_LESS, term_number(c->terms, -0.5), count.terms[0]),
                    stmt->value->span, "this count is negative");
    const Value last = whole_count(c, name, count, stmt->value->span, what);
    begin_action(c, ACTION_ASSIGN, stmt->span);
    check_counted(c, stmt, new_counter(c, name, term_number(c->terms, 1)), last);
}

static void check_unrolled(Checker *c, const Stmt *stmt, Value domain) {
    Binding *outer = c->at.locals;
    const int outer_copies = c->copies_of_block;
    c->copies_of_block = (int)fmin((double)outer_copies * domain.shape.rows, MOST_COPIES_OF_BLOCK);
    for (int i = 0; i < domain.shape.rows; i++) {
        bind_local(c, stmt->name, row_of(domain, i));
        check_block(c, &stmt->body, c->actions);
        c->at.locals = outer;
    }
    c->copies_of_block = outer_copies;
    if (domain.shape.rows)
        return;
    bind_local(c, stmt->name, FAILED);
    check_names_in_block(c, &stmt->body);
    c->at.locals = outer;
}

// A short range of constants is written out, so that its name can pick the component to assign to.
static bool is_unrolled(const Checker *c, Value first, Value last) {
    if (!is_constant(first) || !is_constant(last))
        return false;
    const double length = round(last.terms[0]->value) - round(first.terms[0]->value) + 1;
    return length <= LONGEST_UNROLLED_RANGE && length * c->copies_of_block <= MOST_COPIES_OF_BLOCK;
}

static Value listed_range(Checker *c, double first, double last) {
    const Value list = new_value(c, vector_shape((int)fmax(0, last - first + 1)));
    for (int i = 0; i < size_of(list); i++)
        list.terms[i] = term_number(c->terms, first + i);
    return list;
}

static void check_for_range(Checker *c, const Stmt *stmt) {
    static const char start[] = "the start of a range";
    static const char end[] = "the end of a range";
    const Expr *range = stmt->value;
    const Value first = check_bound(c, stmt->name, range->left, start);
    const Value last = check_bound(c, stmt->name, range->right, end);
    if (failed(first) || failed(last)) {
        check_unrolled(c, stmt, FAILED);
    } else if (is_unrolled(c, first, last)) {
        assume_value(c->model, first.terms[0], range->left->span, "the start of a short range");
        assume_value(c->model, last.terms[0], range->right->span, "the end of a short range");
        const Value list = listed_range(c, round(first.terms[0]->value), round(last.terms[0]->value));
        if (!size_of(list) && range->right->kind == EXPR_NUMBER && !c->at.locals)
            warn_at(c, range->span,
                    "this range is empty, since ranges run upward; to count down, subtract '%s' from the top",
                    stmt->name.text);
        check_unrolled(c, stmt, list);
    } else {
        const Value counter = whole_count(c, stmt->name, first, range->left->span, start);
        check_counted(c, stmt, counter, whole_count(c, stmt->name, last, range->right->span, end));
    }
}

static void check_for(Checker *c, const Stmt *stmt) {
    if (stmt->value->kind == EXPR_RANGE) {
        check_for_range(c, stmt);
        return;
    }
    begin_action(c, ACTION_ASSIGN, stmt->span);
    check_unrolled(c, stmt, freeze(c, stmt->name, check_domain(c, stmt->value)));
}

// ---- Procedures ----

// A state is passed as itself, and anything else by its value at the call. A default may read the
// arguments before it, so each has a statement of its own.
static Value pass_argument(Checker *c, Name name, Value value) {
    if (value.is_assignable)
        return value;
    const Value frozen = freeze(c, name, value);
    begin_action(c, ACTION_ASSIGN, c->at.call_site);
    return frozen;
}

static void check_procedure_call(Checker *c, const Expr *call) {
    begin_action(c, ACTION_ASSIGN, call->span);
    c->at.draw_label = call->name.text;
    Symbol *def = called_def(c, call->name.text);
    if (!def || !is_procedure(def->declaration)) {
        if (!failed(check_expr(c, call)))
            error_at(c, call->span, "the value of '%s(...)' is not used; assign it to something, or print it",
                     call->name.text);
        return;
    }
    Context caller;
    if (!enter_def(c, def, call, pass_argument, &caller))
        return;
    const int errors_before = c->diagnostics->error_count;
    check_block(c, &def->declaration->body, c->actions);
    leave_def(c, def, call, caller, errors_before);
}

static void dispatch(Checker *c, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN: check_assignment(c, stmt); break;
    case STMT_LET:
    case STMT_VAR:
    case STMT_FIELD: check_local(c, stmt); break;
    case STMT_IF:
    case STMT_WHILE: check_branch(c, stmt); break;
    case STMT_REPEAT: check_repeat(c, stmt); break;
    case STMT_FOR: check_for(c, stmt); break;
    case STMT_CALL: check_procedure_call(c, stmt->value); break;
    case STMT_STOP: begin_action(c, ACTION_STOP, stmt->span); break;
    case STMT_PRINT: check_print(c, stmt); break;
    case STMT_EXPECT: check_expect(c, stmt); break;
    case STMT_SAVE:
    case STMT_DRAW: check_output(c, stmt); break;
    case STMT_SOLVE: check_solve_statement(c, stmt); break;
    case STMT_PROJECT: check_project(c, stmt); break;
    case STMT_RETURN:
        error_at(c, stmt->span, "'return' belongs at the end of a def; to end the run, write 'stop'");
        break;
    default: error_at(c, stmt->span, "this belongs at the top level of the model, not in a block");
    }
}

void check_statement(Checker *c, const Stmt *stmt) {
    if (c->is_exhausted)
        return;
    if (c->depth >= MAX_STATEMENT_DEPTH || c->action_count > MAX_ACTIONS) {
        error_at(c, stmt->span,
                 "with its procedures and loops written out, this model nests deeper than %d or has more "
                 "than %d statements",
                 MAX_STATEMENT_DEPTH, MAX_ACTIONS);
        c->is_exhausted = true;
        return;
    }
    c->depth++;
    c->terms->span = c->diagnostics->focus = stmt->span;
    dispatch(c, stmt);
    c->depth--;
}
