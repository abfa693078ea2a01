// The statements of a block: control flow, and procedures.
#include "compiler/model/checker.h"

enum { LONGEST_UNROLLED_RANGE = 16, MAX_STATEMENT_DEPTH = 1000, MAX_ACTIONS = 200000 };

Action *begin_action(Checker *c, ActionKind kind, Span span) {
    Action *action = NEW(c->arena, Action);
    *action = (Action){.kind = kind, .span = span.source->is_library ? c->at.call_site : span};
    PUSH(c->arena, *c->actions, action);
    c->action_count++;
    c->at.action = action;
    c->at.draw_label = "";
    return action;
}

void check_block(Checker *c, const StmtList *block, ActionList *into) {
    ActionList *outer_actions = c->actions;
    const Binding *outer_locals = c->at.locals;
    c->actions = into;
    EACH (stmt, *block)
        check_statement(c, *stmt);
    c->actions = outer_actions;
    c->at.locals = outer_locals;
}

static const Term *check_number(Checker *c, const Expr *expr, const char *what) {
    const Term *term = need_placeless(c, check_expr(c, expr), expr->span, what);
    if (term && (term->traits & HAS_NOISE))
        error_at(c, expr->span, "noise() has a meaning only in an equation; here use gaussian()");
    return term ? term : term_number(c->terms, 0);
}

static void check_branch(Checker *c, const Stmt *stmt) {
    Action *action = begin_action(c, stmt->kind == STMT_IF ? ACTION_IF : ACTION_WHILE, stmt->span);
    c->at.draw_label = "if";
    action->condition = check_number(c, stmt->value, "the condition of this statement");
    check_block(c, &stmt->body, &action->body);
    check_block(c, &stmt->otherwise, &action->otherwise);
}

// ---- Counted loops ----

// A count within rounding of a whole number is that number; anything else ends the run.
static Value whole_count(Checker *c, Name name, const Expr *expr, const char *what) {
    Terms *terms = c->terms;
    begin_action(c, ACTION_ASSIGN, expr->span);
    c->at.draw_label = "repeat";
    const Value given = new_counter(c, name, check_number(c, expr, what));
    const Term *count = given.terms[0];
    const Term *whole = term_unary(terms, OP_ROUND, count);
    const Term *miss = term_unary(terms, OP_ABS, term_minus(terms, count, whole));
    Action *test = begin_action(c, ACTION_IF, expr->span);
    test->condition = term_unary(terms, OP_NOT, term_binary(terms, OP_LESS, miss, term_number(terms, 1e-6)));
    ActionList *outer = c->actions;
    c->actions = &test->body;
    Text *text = &begin_action(c, ACTION_REFUSE, expr->span)->text;
    append_value(c, text, literal_text(c, arena_format(c->arena, "%s must be a whole number, but is ", what)),
                 NULL, expr->span);
    append_value(c, text, given, NULL, expr->span);
    c->actions = outer;
    assign(c, given, whole, expr->span);
    return given;
}

static void check_counted(Checker *c, const Stmt *stmt, Value counter, Value last) {
    Action *loop = begin_action(c, ACTION_WHILE, stmt->span);
    loop->condition = term_binary(c->terms, OP_AT_MOST, counter.terms[0], last.terms[0]);
    const Binding *outer_locals = c->at.locals;
    if (stmt->kind == STMT_FOR)
        bind_local(c, stmt->name.text, counter);
    check_block(c, &stmt->body, &loop->body);
    c->at.locals = outer_locals;
    ActionList *outer_actions = c->actions;
    c->actions = &loop->body;
    assign(c, counter, term_plus(c->terms, counter.terms[0], term_number(c->terms, 1)), stmt->span);
    c->actions = outer_actions;
}

static void check_repeat(Checker *c, const Stmt *stmt) {
    const Name name = {"repeat", stmt->span};
    const Value last = whole_count(c, name, stmt->value, "the count of a 'repeat'");
    check_counted(c, stmt, new_counter(c, name, term_number(c->terms, 1)), last);
}

// A short range of plain numbers is written out, so that its name can pick the component to assign to.
static bool is_unrolled(const Expr *domain) {
    return domain->kind != EXPR_RANGE ||
           (domain->left->kind == EXPR_NUMBER && domain->right->kind == EXPR_NUMBER &&
            domain->left->number <= domain->right->number &&
            domain->right->number - domain->left->number < LONGEST_UNROLLED_RANGE);
}

static void check_for(Checker *c, const Stmt *stmt) {
    if (!is_unrolled(stmt->value)) {
        const Value counter = whole_count(c, stmt->name, stmt->value->left, "the start of a range");
        check_counted(c, stmt, counter, whole_count(c, stmt->name, stmt->value->right, "the end of a range"));
        return;
    }
    begin_action(c, ACTION_ASSIGN, stmt->span);
    const Value domain = freeze(c, stmt->name, check_domain(c, stmt->value));
    const Binding *outer = c->at.locals;
    for (int i = 0; i < domain.shape.rows; i++) {
        bind_local(c, stmt->name.text, row_of(domain, i));
        check_block(c, &stmt->body, c->actions);
        c->at.locals = outer;
    }
}

// ---- Procedures ----

// A state is passed as itself, and anything else by its value at the call.
static Value pass_argument(Checker *c, Name name, Value value) {
    return value.is_assignable ? value : freeze(c, name, value);
}

static void check_procedure_call(Checker *c, const Expr *call) {
    begin_action(c, ACTION_ASSIGN, call->span);
    c->at.draw_label = call->name.text;
    Symbol *def = called_def(c, call->name.text);
    const StmtList *body = def ? &def->declaration->body : NULL;
    if (!def || def->declaration->value ||
        (body->count && body->items[body->count - 1]->kind == STMT_RETURN)) {
        if (!failed(check_expr(c, call)))
            error_at(c, call->span, "the value of '%s(...)' is not used; assign it to something, or print it",
                     call->name.text);
        return;
    }
    Context caller;
    if (!enter_def(c, def, call, pass_argument, &caller))
        return;
    const int errors_before = c->diagnostics->error_count;
    check_block(c, body, c->actions);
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
    case STMT_SOLVE: not_supported(c, stmt->span, "'solve'"); break;
    case STMT_PROJECT: not_supported(c, stmt->span, "'project'"); break;
    case STMT_RETURN:
        error_at(c, stmt->span, "'return' belongs at the end of a def that holds only lets");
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
    c->terms->span = stmt->span;
    dispatch(c, stmt);
    c->depth--;
}
