// `integrate`: from when to when, by which method and in what steps.
#include <math.h>

#include "compiler/model/builtins.h"
#include "compiler/syntax/parse.h"

static const char *const option_names[] = {"tolerance", "absolute", "max_step", NULL};
enum { OPTION_TOLERANCE, OPTION_ABSOLUTE, OPTION_MAX_STEP, OPTION_COUNT };

// Up to here an eighth-order stepper's work is nothing, and its accuracy is free.
enum { MOST_UNKNOWNS_FOR_GSL = 64 };

// The statement's clauses, with the command line's in place of its own.
typedef struct Clauses {
    const Expr *from, *to, *step, *method;
    const Expr *options[OPTION_COUNT];
} Clauses;

static const Expr *overridden(Checker *c, const char *flag, const char *text, const Expr *own) {
    return text ? parse_expression(source_from_text(c->arena, flag, text), c->diagnostics) : own;
}

static Clauses gather_clauses(Checker *c, const Stmt *stmt) {
    const Stmt none = {0};
    stmt = stmt ? stmt : &none;
    if (stmt->with.count > 1 || (stmt->with.count && stmt->with.items[0].name.text))
        error_at(c, stmt->with.items[stmt->with.count - 1].value->span,
                 "'with' takes one method, with its options in brackets, as in dopri5(tolerance = 1e-8)");
    return (Clauses){
        .from = stmt->from,
        .to = overridden(c, "--to", c->overrides->to, stmt->value),
        .step = overridden(c, "--step", c->overrides->step, stmt->step),
        .method = overridden(c, "--method", c->overrides->method,
                             stmt->with.count ? stmt->with.items[0].value : NULL),
    };
}

static const Term *positive_constant(Checker *c, const Expr *expr, const char *what, bool may_be_zero) {
    const Term *term = expr ? need_constant(c, check_expr(c, expr), expr->span, what) : NULL;
    if (term && !(isfinite(term->value) && (term->value > 0 || (may_be_zero && term->value == 0))))
        error_at(c, expr->span, "%s must be finite and above 0, but is %g", what, term->value);
    return term;
}

static void check_interval(Checker *c, const Clauses *clauses, Schedule *schedule) {
    if (clauses->from)
        schedule->start = need_constant(c, check_expr(c, clauses->from), clauses->from->span, "the start");
    schedule->until_steady = is_keyword(c, clauses->to, "steady");
    schedule->end =
        schedule->until_steady
            ? term_number(c->terms, INFINITY)
            : need_constant(c, check_expr_or_word(c, clauses->to, (const char *[]){"steady", NULL}),
                            clauses->to->span, "the end");
    if (!schedule->start || !schedule->end)
        return;
    if (clauses->from && !isfinite(schedule->start->value))
        error_at(c, clauses->from->span, "the start must be finite");
    else if (schedule->end->value < schedule->start->value)
        error_at(c, clauses->to->span, "time runs forward, but this ends at %g and starts at %g",
                 schedule->end->value, schedule->start->value);
}

static void check_step(Checker *c, const Expr *expr, Schedule *schedule) {
    const Value value = check_expr(c, expr);
    schedule->step = need_no_chance(c, value, expr->span, "the step")
                         ? need_placeless(c, value, expr->span, "the step")
                         : NULL;
    const bool is_constant = schedule->step && term_is_constant(schedule->step);
    schedule->stepping = is_constant ? COURANT_STEPS_CONSTANT : COURANT_STEPS_COMPUTED;
    if (is_constant)
        positive_constant(c, expr, "the step", false);
}

// ---- The method ----

static bool has_velocity(const Model *model) {
    EACH (unknown, model->unknowns)
        if ((*unknown)->is_velocity)
            return true;
    return false;
}

static const char *usual_method(const Checker *c, bool has_step) {
    const Model *model = c->model;
    if (model_has_noise(model)) // Euler's method would pump energy into every oscillation
        return has_velocity(model) ? "verlet" : "euler";
    if (has_step)
        return "rk4";
    bool suits_gsl =
        model->unknowns.count <= MOST_UNKNOWNS_FOR_GSL && !model->step.count && model_is_smooth(model);
    EACH (unknown, model->unknowns)
        suits_gsl &= !(*unknown)->place.is_placed;
    EACH (trigger, model->triggers)
        suits_gsl &= trigger->kind != COURANT_WHEN;
    return suits_gsl ? "gsl_rk8pd" : "dopri5";
}

static const Method *check_method(Checker *c, Clauses *clauses, Schedule *schedule) {
    const Expr *expr = clauses->method;
    schedule->was_chosen = !expr;
    if (!expr)
        return library_method(c, usual_method(c, clauses->step));
    if (expr->kind != EXPR_NAME && expr->kind != EXPR_CALL) {
        error_at(c, expr->span, "expected the name of a method, such as rk4");
        return NULL;
    }
    EACH (argument, expr->arguments) {
        if (!argument->name.text) {
            error_at(c, argument->value->span, "a method's options have names, as in tolerance = 1e-8");
            return NULL;
        }
    }
    return match_arguments(c, expr, option_names, clauses->options) ? find_method(c, expr->name) : NULL;
}

static CourantStepping own_stepping(const Method *method) {
    if (method->kind == METHOD_GSL)
        return COURANT_STEPS_GSL;
    return method->b_hat ? COURANT_STEPS_ADAPTIVE : COURANT_STEPS_STABLE;
}

static void check_fit(Checker *c, const Clauses *clauses, const Schedule *schedule) {
    const Method *method = schedule->method;
    const Span span = clauses->method ? clauses->method->span : schedule->span;
    if (method->kind == METHOD_GSL && clauses->step)
        error_at(c, clauses->step->span,
                 "'%s' chooses its own steps; remove the step, or cap them with max_step", method->name);
    else if (method->is_implicit && schedule->stepping == COURANT_STEPS_STABLE)
        error_at(c, span, "'%s' has no error estimate to choose its steps by; give a step, or use %s",
                 method->name, method->a_explicit ? "imex4" : "trbdf2 or esdirk4");
    else if (method->kind == METHOD_SYMPLECTIC && !has_velocity(c->model))
        error_at(c, span, "'%s' is for second-order equations, and this model has no dtt(...); use rk4, say",
                 method->name);
    else if (model_has_noise(c->model) && schedule->stepping >= COURANT_STEPS_ADAPTIVE)
        error_at(c, span, "noise has no error estimate for '%s' to adapt to; give a step, or use euler",
                 method->name);
    else if (model_has_noise(c->model) && schedule->until_steady)
        error_at(c, clauses->to->span, "a model with noise never comes to rest; integrate to a time");
}

// With the positions held, a kick is an equation of its own. One Euler step solves it exactly, unless its
// forces depend on what it changes, as damping does; then it needs the method's own order.
static const Method *choose_kicker(Checker *c, const Schedule *schedule) {
    const int order = model_kicks_itself(c->model) ? schedule->method->order : 1;
    if (order > 4)
        warn_at(c, schedule->span, "with forces that depend on velocity, '%s' has order 4, not %d",
                schedule->method->name, order);
    if (order > 2)
        return library_method(c, "rk4");
    return library_method(c, order == 2 ? "midpoint" : "euler");
}

static void check_options(Checker *c, const Clauses *clauses, Schedule *schedule) {
    schedule->tolerance = positive_constant(c, clauses->options[OPTION_TOLERANCE], "the tolerance", false);
    schedule->absolute =
        positive_constant(c, clauses->options[OPTION_ABSOLUTE], "the absolute tolerance", true);
    schedule->max_step = positive_constant(c, clauses->options[OPTION_MAX_STEP], "the largest step", false);
    const bool adapts = schedule->stepping >= COURANT_STEPS_ADAPTIVE;
    const bool has_stages = schedule->method && schedule->method->is_implicit;
    const bool has_effect[] = {adapts || schedule->until_steady || has_stages, adapts,
                               schedule->stepping != COURANT_STEPS_CONSTANT};
    for (int i = 0; i < OPTION_COUNT && !c->overrides->step; i++)
        if (clauses->options[i] && !has_effect[i])
            error_at(
                c, clauses->options[i]->span,
                "'%s' has no effect here, since the steps do not adapt; remove it, or %s", option_names[i],
                clauses->step ? "remove the step" : "use a method with an error estimate, such as dopri5");
}

static void check_without_equations(Checker *c, const Clauses *clauses, const Schedule *schedule) {
    if (clauses->method)
        error_at(c, clauses->method->span, "the model has no equation for this method to advance; remove it");
    else if (!clauses->step && c->model->solves.count && !c->model->step.count)
        error_at(c, schedule->span,
                 "the model has no equation to choose a step from; a steady problem needs no 'integrate', so "
                 "remove it, or give a step, as in step 0.1");
    else if (!clauses->step)
        error_at(c, schedule->span,
                 "the model has no equation to choose a step from; give one, as in step 0.1");
}

static void check_without_integrate(Checker *c) {
    const Model *model = c->model;
    if (c->overrides->step || c->overrides->method)
        error_at(c, (Span){0}, "the model has no 'integrate', so --step and --method need --to");
    else if (model->step.count)
        error_at(
            c, model->step.items[0]->span,
            "this never runs, since the model takes no steps; add a line such as: integrate to 1 step 0.1");
    else if (model->unknowns.count)
        warn_at(c, model->unknowns.items[0]->span, "time never advances; add a line such as: integrate to 1");
}

// Rounding carries a var that only its equation changes from one side of a number to the other.
static void check_crossing(Checker *c, const Trigger *trigger) {
    const Term *condition = trigger->kind == COURANT_WHEN ? term_unwrap(trigger->value) : NULL;
    if (!condition || condition->kind != TERM_OPERATION || condition->op != OP_EQUAL)
        return;
    for (int side = 0; side < 2; side++) {
        const Term *term = term_unwrap(condition->arguments[side]);
        if (term->kind == TERM_QUANTITY && term->quantity->rate && !term->quantity->is_stepped) {
            warn_at(c, trigger->span,
                    "'%s' will pass this value without equalling it; use >= or <=", term->quantity->name);
            return;
        }
    }
}

// Earlier errors may have cost the model equations, so what depends on those is then left unsaid.
void check_schedule(Checker *c, const Stmt *integrate) {
    const bool is_whole = !c->diagnostics->error_count;
    Schedule *schedule = &c->model->schedule;
    schedule->start = schedule->end = term_number(c->terms, 0);
    Clauses clauses = gather_clauses(c, integrate);
    if (!clauses.to) {
        if (!c->diagnostics->error_count)
            check_without_integrate(c);
        return;
    }
    schedule->span = integrate ? integrate->span : clauses.to->span;
    check_interval(c, &clauses, schedule);
    if (clauses.step)
        check_step(c, clauses.step, schedule);
    if (is_whole && !c->model->unknowns.count) {
        check_without_equations(c, &clauses, schedule);
        return;
    }
    schedule->method = check_method(c, &clauses, schedule);
    if (!schedule->method)
        return;
    if (clauses.step && schedule->method->kind == METHOD_GSL && c->overrides->method && !c->overrides->step) {
        warn_at(c, clauses.step->span, "'%s' chooses its own steps, so this one is not used",
                schedule->method->name);
        clauses.step = NULL;
        schedule->step = NULL;
    }
    if (!clauses.step)
        schedule->stepping = own_stepping(schedule->method);
    if (schedule->method->kind == METHOD_SYMPLECTIC)
        schedule->kicker = choose_kicker(c, schedule);
    if (schedule->was_chosen && schedule->stepping >= COURANT_STEPS_ADAPTIVE)
        schedule->fallback = library_method(c, "esdirk4");
    check_options(c, &clauses, schedule);
    if (c->diagnostics->error_count)
        return;
    check_fit(c, &clauses, schedule);
    EACH (trigger, c->model->triggers)
        check_crossing(c, trigger);
}
