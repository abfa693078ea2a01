// What `f(...)` means, and the expansion of defs.
#include <string.h>

#include "compiler/model/builtins.h"
#include "compiler/model/inspection.h"
#include "compiler/syntax/foreign.h"

static int place_of_argument(Checker *c, const Expr *call, int index, const char *const *parameters) {
    const Argument *argument = &call->arguments.items[index];
    int count = 0;
    while (parameters[count])
        count++;
    if (argument->name.text) {
        const int place = find_word(argument->name.text, parameters);
        if (place < 0)
            error_at(c, argument->name.span, "'%s' has no parameter '%s'%s", call->name.text,
                     argument->name.text, suggest_word(c, argument->name.text, parameters));
        return place;
    }
    if (index >= count)
        error_at(c, argument->value->span, "too many arguments: '%s' takes %d%s", call->name.text, count,
                 follows_decimal_comma(argument->value->span) ? "; a number has a decimal point, as in 0.5"
                                                              : "");
    else if (index && argument[-1].name.text)
        error_at(c, argument->value->span, "an argument without a name cannot follow one with a name");
    else
        return index;
    return -1;
}

bool match_arguments(Checker *c, const Expr *call, const char *const *parameters, const Expr **bound) {
    for (int i = 0; i < call->arguments.count; i++) {
        const Expr *value = call->arguments.items[i].value;
        const int place = place_of_argument(c, call, i, parameters);
        if (place < 0)
            return false;
        if (bound[place]) {
            error_at(c, value->span, "the argument '%s' is given twice", parameters[place]);
            return false;
        }
        bound[place] = value;
    }
    return true;
}

// ---- Defs ----

static Symbol *def_in(const Module *module, const Expr *expr) {
    Symbol *symbol = expr && expr->kind == EXPR_NAME ? own_symbol(module, expr->name.text) : NULL;
    return symbol && symbol->declaration->kind == STMT_DEF ? symbol : NULL;
}

// A parameter whose default names a def is an option, like `scheme = upwind3`. Its words are the defs of
// the callee's file, which nothing in the caller's hides.
static Value check_argument(Checker *c, const Symbol *def, const Argument *parameter, const Expr *argument) {
    const Symbol *usual = def_in(def->module, parameter->value);
    if (!usual)
        return check_expr(c, argument);
    Symbol *word = def_in(def->module, argument);
    if (word)
        record_use(c, argument->name, meaning_of_symbol(word), FAILED);
    const Value value = word ? (Value){.kind = VALUE_FUNCTION, .function = word} : check_expr(c, argument);
    if (failed(value) || value.kind == VALUE_FUNCTION)
        return value;
    return error_at(c, argument->span, "'%s' takes a bare name, as in %s = %s", parameter->name.text,
                    parameter->name.text, usual->name.text);
}

static bool check_arguments(Checker *c, const Symbol *def, const Expr *call, const Expr **bound,
                            Value *values) {
    const ArgumentList *parameters = &def->declaration->arguments;
    const char **names = NEW_ARRAY(c->arena, const char *, parameters->count + 1);
    for (int i = 0; i < parameters->count; i++)
        names[i] = parameters->items[i].name.text;
    if (!match_arguments(c, call, names, bound))
        return false;
    bool all_fine = true;
    for (int i = 0; i < parameters->count; i++) {
        if (bound[i])
            values[i] = check_argument(c, def, &parameters->items[i], bound[i]);
        else if (parameters->items[i].value)
            continue;
        else
            values[i] = error_at(c, call->span, "'%s' lacks its argument '%s'", def->name.text, names[i]);
        all_fine &= !failed(values[i]);
    }
    return all_fine;
}

bool enter_def(Checker *c, Symbol *def, const Expr *call, Value (*pass)(Checker *, Name, Value),
               Context *caller) {
    const ArgumentList *parameters = &def->declaration->arguments;
    const Expr **bound = NEW_ARRAY(c->arena, const Expr *, parameters->count);
    Value *values = NEW_ARRAY(c->arena, Value, parameters->count);
    if (!check_arguments(c, def, call, bound, values))
        return false;
    if (def->progress == UNDER_WAY) {
        error_at(c, call->name.span, "'%s' calls itself, and a def cannot; use a comprehension or a loop",
                 def->name.text);
        return false;
    }
    def->progress = UNDER_WAY;
    *caller = c->at;
    if (!call->span.source->is_library) {
        c->at.call_site = call->span;
        c->at.callee = def->name.text;
    }
    c->at.module = def->module;
    c->at.locals = NULL;
    c->at.defining = NULL;
    for (int i = 0; i < parameters->count; i++) {
        const Argument *parameter = &parameters->items[i];
        const Value value = bound[i] ? values[i] : check_expr(c, parameter->value);
        bind_local(c, parameter->name, pass ? pass(c, parameter->name, value) : value);
    }
    return true;
}

void leave_def(Checker *c, Symbol *def, const Expr *call, Context caller, int errors_before) {
    def->progress = FINISHED;
    c->at = caller;
    if (c->diagnostics->error_count > errors_before && !def->module->tree->source->is_library &&
        !c->is_exhausted)
        note_at(c, call->span, "in this call of '%s'", def->name.text);
}

static bool holds_return(const StmtList *block) {
    EACH (stmt, *block)
        if ((*stmt)->kind == STMT_RETURN || holds_return(&(*stmt)->body) || holds_return(&(*stmt)->otherwise))
            return true;
    return false;
}

bool is_procedure(const Stmt *def) {
    return !def->value && !holds_return(&def->body);
}

static Value check_function_body(Checker *c, const Stmt *def) {
    if (def->value)
        return check_expr(c, def->value);
    for (int i = 0; i < def->body.count; i++) {
        const Stmt *stmt = def->body.items[i];
        if (stmt->kind == STMT_RETURN && i == def->body.count - 1)
            return check_expr(c, stmt->value);
        if (stmt->kind != STMT_LET)
            return error_at(c, stmt->span,
                            "a def that returns a value holds only 'let name = ...' and a last 'return'%s",
                            stmt->kind == STMT_IF ? "; to choose, write return if c then a else b" : "");
        const Value *values = check_let_values(c, stmt);
        for (int k = 0; k < stmt->names.count; k++)
            bind_local(c, stmt->names.items[k], values[k]);
    }
    return FAILED;
}

static Value call_function(Checker *c, Symbol *def, const Expr *call) {
    const Stmt *declaration = def->declaration;
    if (is_procedure(declaration)) {
        if (def->module->tree->damaged)
            return FAILED;
        return error_at(
            c, call->name.span,
            "'%s' is a procedure and gives no value; call it as a statement, or end it with 'return'",
            def->name.text);
    }
    Context caller;
    if (!enter_def(c, def, call, NULL, &caller))
        return FAILED;
    const int errors_before = c->diagnostics->error_count;
    Value result = check_function_body(c, declaration);
    result.is_assignable = false;
    leave_def(c, def, call, caller, errors_before);
    return result;
}

// ---- Any call ----

Symbol *called_def(Checker *c, const char *name) {
    const Binding *local = local_binding(c, name);
    if (local && local->value.kind == VALUE_FUNCTION)
        return local->value.function;
    Symbol *symbol = visible_symbol(c, name);
    return symbol && symbol->declaration->kind == STMT_DEF ? symbol : NULL;
}

// A def or something with a place answers a call. A plain number lets the search go on.
static bool answers_call(Checker *c, Value callee, const Expr *call, Value *result) {
    if (callee.kind == VALUE_FUNCTION)
        *result = call_function(c, callee.function, call);
    else if (callee.kind == VALUE_NUMBERS && place_of(callee).is_placed)
        *result = sample_call(c, callee, call);
    else
        return failed(callee);
    return true;
}

static bool symbol_answers(Checker *c, Symbol *symbol, const Expr *call, Value *result) {
    if (!symbol || symbol == c->at.defining)
        return false;
    const StmtKind kind = symbol->declaration->kind;
    return (kind == STMT_DEF || kind == STMT_FIELD || kind == STMT_LET) &&
           answers_call(c, resolve_symbol(c, symbol, call->name.span), call, result);
}

Value check_call(Checker *c, const Expr *call) {
    const char *name = call->name.text;
    const Binding *local = local_binding(c, name);
    Symbol *own = own_symbol(c->at.module, name);
    Symbol *imported = imported_symbol(c, c->at.module, name);
    Value result = FAILED;
    if (local && answers_call(c, local->value, call, &result))
        return record_use(c, call->name, (Meaning){.declared = local->declared}, result);
    if (symbol_answers(c, own, call, &result))
        return record_use(c, call->name, meaning_of_symbol(own), result);
    if (symbol_answers(c, imported, call, &result))
        return record_use(c, call->name, meaning_of_symbol(imported), result);
    if (call_builtin(c, call, &result))
        return record_use(c, call->name, (Meaning){0}, result);
    if (own && own == c->at.defining)
        return resolve_symbol(c, own, call->name.span);
    if (local || own || imported || axis_named(c, name) >= 0 ||
        find_word(name, (const char *[]){"pi", "t", NULL}) >= 0)
        return error_at(c, call->name.span, "'%s' is not a function or a field; to multiply, write %s*(...)",
                        name, name);
    return unknown_name(c, call->name, true);
}
