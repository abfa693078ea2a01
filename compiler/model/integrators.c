// `integrator` declarations, and finding a method by its name.
#include <math.h>
#include <string.h>

#include "compiler/model/inspection.h"

static const char *const entry_names[] = {"a",     "b",     "b_hat",      "c",          "kick",
                                          "drift", "order", "a_implicit", "b_implicit", NULL};
enum {
    ENTRY_A,
    ENTRY_B,
    ENTRY_B_HAT,
    ENTRY_C,
    ENTRY_KICK,
    ENTRY_DRIFT,
    ENTRY_ORDER,
    ENTRY_A_IMPLICIT,
    ENTRY_B_IMPLICIT,
    ENTRY_COUNT
};

static const Method gsl_methods[] = {
    {"gsl_rkf45", METHOD_GSL, .order = 5, .error_order = 4},
    {"gsl_rkck", METHOD_GSL, .order = 5, .error_order = 4},
    {"gsl_rk8pd", METHOD_GSL, .order = 8, .error_order = 7},
    {"gsl_msadams", METHOD_GSL, .order = 1, .error_order = 1},
    {"gsl_msbdf", METHOD_GSL, .is_implicit = true, .order = 1, .error_order = 1},
    {"gsl_bsimp", METHOD_GSL, .is_implicit = true, .order = 8, .error_order = 7},
    {"gsl_rk4imp", METHOD_GSL, .is_implicit = true, .order = 4, .error_order = 4},
};

typedef struct Draft {
    Checker *c;
    const Stmt *stmt;
    const Expr *entries[ENTRY_COUNT];
    Method *method;
    bool has_failed;
} Draft;

static void collect_entries(Draft *d) {
    EACH (entry, d->stmt->arguments) {
        const int which = find_word(entry->name.text, entry_names);
        if (which < 0)
            error_at(d->c, entry->name.span, "an integrator has no entry '%s'%s", entry->name.text,
                     suggest_word(d->c, entry->name.text, entry_names));
        else if (d->entries[which])
            error_at(d->c, entry->name.span, "'%s' is given twice", entry->name.text);

        else
            d->entries[which] = entry->value;
        d->has_failed |= which < 0 || d->entries[which] != entry->value;
    }
}

// The first entry to be read says how many stages there are. Null if the entry is absent or wrong.
static const double *read_entry(Draft *d, int which) {
    Checker *c = d->c;
    const Expr *expr = d->entries[which];
    if (!expr || d->has_failed)
        return NULL;
    Value value = need_numbers(c, check_expr(c, expr), expr->span, "a coefficient");
    int *stages = &d->method->stages;
    *stages = *stages ? *stages : value.shape.rows;
    const Value wanted = {.kind = VALUE_NUMBERS,
                          .shape = which == ENTRY_A || which == ENTRY_A_IMPLICIT
                                       ? matrix_shape(*stages, *stages)
                                       : vector_shape(*stages)};
    if (!failed(value) && *stages > MAX_STAGES)
        value = error_at(c, expr->span, "a method has at most %d stages", MAX_STAGES);
    if (!failed(value) && !same_shape(value, wanted))
        value =
            error_at(c, expr->span, "for %d stage%s, '%s' must be %s, but is %s", *stages,
                     *stages == 1 ? "" : "s", entry_names[which], describe(c, wanted), describe(c, value));
    d->has_failed = failed(value);
    double *numbers = NEW_ARRAY(c->arena, double, size_of(value));
    for (int i = 0; i < size_of(value) && !d->has_failed; i++) {
        d->has_failed = !need_constant(c, scalar(c, value.terms[i]), expr->span, "a coefficient");
        if (!d->has_failed)
            assume_value(c->model, value.terms[i], expr->span, "a coefficient of a method");
        numbers[i] = value.terms[i]->value;
    }
    return d->has_failed ? NULL : numbers;
}

__attribute__((format(printf, 3, 4))) static void reject(Draft *d, int entry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!d->has_failed)
        error_at(d->c, d->entries[entry] ? d->entries[entry]->span : d->stmt->name.span, "%s",
                 arena_vformat(d->c->arena, format, arguments));
    va_end(arguments);
    d->has_failed = true;
}

// A wrong coefficient shows as a lost order. If the author stated none, a loss is only suspected.
static int check_order(Draft *d, int entry, const double *weights) {
    Checker *c = d->c;
    const OrderCheck check = method_check_order(c->arena, d->method, weights);
    const Expr *stated = entry == ENTRY_B_HAT ? NULL : d->entries[ENTRY_ORDER];
    int order = 0;
    if (stated &&
        !need_whole(c, check_expr(c, stated), stated->span, "the order", 1, HIGHEST_CHECKED_ORDER, &order))
        d->has_failed = true;
    const bool is_suspect =
        fabs(check.found - check.wanted) < 1e-3 * check.wanted ||
        (entry == ENTRY_B && !d->method->is_implicit && check.order + 2 <= fmin(d->method->stages, 4));
    if (!check.order)
        reject(d, entry, "this method is inconsistent: %s must add up to 1, but the sum is %.12g",
               weights ? "its weights" : "the kicks and the drifts each", check.found);
    else if (check.order < order)
        reject(d, ENTRY_ORDER,
               "this method has only order %d: a condition of order %d gives %.12g in place of %.12g; check "
               "its coefficients",
               check.order, check.order + 1, check.found, check.wanted);
    else if (!stated && entry != ENTRY_B_HAT && is_suspect && check.order < HIGHEST_CHECKED_ORDER)
        warn_at(c, d->stmt->name.span,
                "this method has only order %d: a condition of order %d gives %.12g in place of %.12g; check "
                "its coefficients, or add order = %d",
                check.order, check.order + 1, check.found, check.wanted, check.order);
    return check.order;
}

static void check_row(Draft *d, int row) {
    Method *method = d->method;
    const double *explicit = method->a_explicit;
    double explicit_time = 0;
    for (int j = 0; j < method->stages; j++) {
        const int at = (row * method->stages) + j;
        method->is_implicit |= j == row && method->a[at] != 0;
        if (j > row && method->a[at] != 0)
            reject(d, explicit ? ENTRY_A_IMPLICIT : ENTRY_A,
                   "stages are solved one at a time, so entries above the diagonal must be 0; use a "
                   "diagonally implicit method, such as esdirk4");
        if (explicit && j >= row && explicit[at] != 0)
            reject(
                d, ENTRY_A,
                "beside 'a_implicit', 'a' is the explicit tableau, so its diagonal and all above must be 0");
        explicit_time += explicit ? explicit[at] : 0;
    }
    if (explicit && fabs(explicit_time - method_stage_time(method, row)) > 1e-9)
        reject(d, ENTRY_A_IMPLICIT,
               "a stage has one time, but row %d adds up to %.12g here and to %.12g in 'a'", row,
               method_stage_time(method, row), explicit_time);
}

static void check_rows(Draft *d, const double *times) {
    const Method *method = d->method;
    for (int i = 0; i < method->stages; i++) {
        check_row(d, i);
        if (times && fabs(times[i] - method_stage_time(method, i)) > 1e-9)
            reject(d, ENTRY_C,
                   "c[%d] is %.12g, but row %d of 'a' adds up to %.12g; mend the row, or leave 'c' out", i,
                   times[i], i, method_stage_time(method, i));
    }
    if (method->a_explicit && !method->is_implicit)
        reject(d, ENTRY_A_IMPLICIT, "this has nothing on its diagonal, so it is not implicit");
}

static void read_implicit_half(Draft *d) {
    Method *method = d->method;
    if (!d->entries[ENTRY_A_IMPLICIT] || !d->entries[ENTRY_B_IMPLICIT])
        reject(d, ENTRY_KICK, "an IMEX method has both 'a_implicit' and 'b_implicit'");
    method->a_explicit = method->a;
    method->b_explicit = method->b;
    method->a = read_entry(d, ENTRY_A_IMPLICIT);
    method->b = read_entry(d, ENTRY_B_IMPLICIT);
}

static void read_runge_kutta(Draft *d) {
    Method *method = d->method;
    method->b = read_entry(d, ENTRY_B);
    method->a = read_entry(d, ENTRY_A);
    method->b_hat = read_entry(d, ENTRY_B_HAT);
    const double *times = read_entry(d, ENTRY_C);
    if (d->entries[ENTRY_A_IMPLICIT] || d->entries[ENTRY_B_IMPLICIT])
        read_implicit_half(d);
    if (!d->has_failed)
        check_rows(d, times);
    if (!d->has_failed)
        method->order = check_order(d, ENTRY_B, method->b);
    if (d->has_failed || !method->b_hat)
        return;
    method->error_order = (int)fmin(method->order, check_order(d, ENTRY_B_HAT, method->b_hat));
    bool differs = false;
    for (int i = 0; i < method->stages; i++)
        differs |= method->b[i] != method->b_hat[i];
    if (!differs)
        reject(d, ENTRY_B_HAT,
               "'b_hat' equals 'b', so it estimates no error; give the weights of another order, or leave it "
               "out");
}

static void read_symplectic(Draft *d) {
    d->method->kind = METHOD_SYMPLECTIC;
    d->method->kick = read_entry(d, ENTRY_KICK);
    d->method->drift = read_entry(d, ENTRY_DRIFT);
    if (!d->has_failed)
        d->method->order = check_order(d, ENTRY_KICK, NULL);
}

const Method *check_integrator(Checker *c, Symbol *symbol) {
    if (symbol->progress == FINISHED)
        return symbol->method;
    const Context outer = enter_top_level(c, symbol->module, NULL);
    Draft d = {.c = c, .stmt = symbol->declaration, .method = NEW(c->arena, Method)};
    d.method->name = symbol->name.text;
    collect_entries(&d);
    const Expr *const *has = d.entries;
    if (has[ENTRY_A] && has[ENTRY_B] && !has[ENTRY_KICK] && !has[ENTRY_DRIFT])
        read_runge_kutta(&d);
    else if (has[ENTRY_KICK] && has[ENTRY_DRIFT] && !has[ENTRY_A] && !has[ENTRY_B] && !has[ENTRY_B_HAT] &&
             !has[ENTRY_C] && !has[ENTRY_A_IMPLICIT] && !has[ENTRY_B_IMPLICIT])
        read_symplectic(&d);
    else
        d.has_failed =
            d.has_failed || failed(error_at(c, d.stmt->name.span,
                                            "an integrator has either 'a' and 'b', or 'kick' and 'drift'"));
    c->at = outer;
    symbol->progress = FINISHED;
    symbol->method = d.has_failed ? NULL : d.method;
    return symbol->method;
}

// ---- Lookup ----

typedef LIST(Symbol *) SymbolList;

static void add_integrators(Checker *c, SymbolList *all, const Module *module) {
    EACH (symbol, module->integrators)
        PUSH(c->arena, *all, *symbol);
}

const Method *find_method(Checker *c, Name name) {
    SymbolList declared = {0};
    add_integrators(c, &declared, c->main);
    EACH (module, c->main->imports)
        add_integrators(c, &declared, *module);
    EACH (module, c->prelude)
        add_integrators(c, &declared, *module);
    LIST(const char *) names = {0};
    EACH (symbol, declared) {
        if (strcmp((*symbol)->name.text, name.text) == 0) {
            record_use(c, name, meaning_of_symbol(*symbol), FAILED);
            return check_integrator(c, *symbol);
        }
        PUSH(c->arena, names, (*symbol)->name.text);
    }
    for (int i = 0; i < COUNT_OF(gsl_methods); i++) {
        if (strcmp(gsl_methods[i].name, name.text) == 0)
            return &gsl_methods[i];
        PUSH(c->arena, names, gsl_methods[i].name);
    }
    PUSH(c->arena, names, NULL);
    if (!c->main->tree->damaged && !c->main->lost_import)
        error_at(c, name.span, "unknown method '%s'%s", name.text, suggest_word(c, name.text, names.items));
    return NULL;
}

const Method *library_method(Checker *c, const char *name) {
    EACH (module, c->prelude)
        EACH (symbol, (*module)->integrators)
            if (strcmp((*symbol)->name.text, name) == 0)
                return check_integrator(c, *symbol);
    return find_method(c, (Name){.text = name});
}
