#include "compiler/model/builtins.h"

#include <string.h>

static Value builtin_dt(Checker *c, const Call *call) {
    return time_derivative(c, call->values[0], call->builtin->variant, call->expr->span);
}

#define REDUCER(name, reducer) {name, builtin_reduce, 1, {"f", "over"}, VARIADIC, .variant = (reducer)}

// The functions of numbers are in the table of operations, and dx, dxy and so on follow from the axes.
static const Builtin builtins[] = {
    {"dt", builtin_dt, 1, {"u"}, .variant = 1},
    {"dtt", builtin_dt, 1, {"u"}, .variant = 2},
    {"implicit", builtin_implicit, 1, .parameters = {"f"}},
    {"sign", builtin_sign, 1, .parameters = {"x"}},
    {"clamp", builtin_clamp, 3, .parameters = {"x", "low", "high"}},
    {"random", builtin_draw, .variant = CHANCE_UNIFORM},
    {"gaussian", builtin_draw, .variant = CHANCE_GAUSSIAN},
    {"noise", builtin_draw, .variant = CHANCE_NOISE},
    {"dot", builtin_dot, 2, .parameters = {"a", "b"}},
    {"cross", builtin_cross, 2, .parameters = {"a", "b"}},
    {"outer", builtin_outer, 2, .parameters = {"a", "b"}},
    {"hadamard", builtin_hadamard, 2, .parameters = {"a", "b"}},
    {"norm", builtin_norm, 1, .parameters = {"v"}},
    {"transpose", builtin_transpose, 1, .parameters = {"m"}},
    {"trace", builtin_trace, 1, .parameters = {"m"}},
    {"det", builtin_det, 1, .parameters = {"m"}},
    {"inverse", builtin_inverse, 1, .parameters = {"m"}},
    {"svd", builtin_decompose, 1, {"m"}, .variant = 3},
    {"polar", builtin_decompose, 1, {"m"}, .variant = 2},
    {"identity", builtin_identity, 1, .parameters = {"n"}},
    {"diag", builtin_diag, 1, .parameters = {"v"}},
    {"components", builtin_components, 1, .parameters = {"f"}},
    {"reshape", builtin_reshape, 2, .parameters = {"v", "like"}},
    {"diff", builtin_diff, 2, .parameters = {"f", "axis", "n"}},
    {"local_diff", builtin_local_diff, 2, .parameters = {"f", "u"}},
    {"variation", builtin_variation, 2, {"E", "u"}, .flags = ON_GRID, .on_mesh = builtin_variation},
    {"dn", builtin_dn, 1, {"f"}, .flags = ON_GRID, .on_mesh = mesh_dn},
    {"grad", builtin_grad, 1, {"f"}, .flags = ON_GRID, .on_mesh = mesh_grad},
    {"div", builtin_div, 1, {"v"}, .flags = ON_GRID, .on_mesh = mesh_div},
    {"curl", builtin_curl, 1, {"v"}, .flags = ON_GRID},
    {"laplacian", builtin_laplacian, 1, {"f"}, .flags = ON_GRID, .on_mesh = mesh_laplacian},
    {"turning", builtin_turning, 2, {"f", "v"}, .flags = ON_GRID},
    {"shift", builtin_shift, 3, {"f", "axis", "k"}, .flags = ON_GRID},
    {"from_cells", builtin_from_cells, 1, {"f", "order"}, .flags = ON_GRID},
    {"numerical_flux", builtin_numerical_flux, 1, {"value", "like"}, .flags = ON_GRID | UNCHECKED},
    {"scale_factor", builtin_scale_factor, 1, {"axis"}, .flags = ON_GRID},
    {"cells_from", builtin_cells_from, 2, {"coordinate", "axis"}, .flags = ON_GRID},
    {"sample", builtin_sample, 2, {"f", "p", "interpolation"}, .flags = ON_GRID | UNCHECKED},
    {"load", builtin_load, 1, {"file", "name", "frame", "missing"}, .flags = ON_GRID | UNCHECKED},
    {"lookup", builtin_lookup, 3, {"file", "column", "key", "against"}, .flags = UNCHECKED},
    {"count", builtin_count, 1, {"set"}, .flags = UNCHECKED},
    {"separation", builtin_separation, 2, .parameters = {"a", "b"}},
    {"near", builtin_near, 3, {"places", "centre", "radius", "box"}, .flags = UNCHECKED},
    {"incident", builtin_incident, 1, {"set"}, .flags = UNCHECKED},
    REDUCER("sum", REDUCER_SUM),
    REDUCER("product", REDUCER_PRODUCT),
    REDUCER("min", REDUCER_MIN),
    REDUCER("max", REDUCER_MAX),
    REDUCER("mean", REDUCER_MEAN),
    REDUCER("integral", REDUCER_INTEGRAL),
};

static bool find_builtin(const char *name, Builtin *found) {
    for (int i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            *found = builtins[i];
            return true;
        }
    }
    const Operation op = operation_named(name);
    if (op < OP_FIRST_FUNCTION || op == OPERATION_COUNT)
        return false;
    *found = (Builtin){name, builtin_function, operations[op].arity, {"x"}, .variant = (int)op};
    if (operations[op].arity == 2) {
        found->parameters[0] = op == OP_ATAN2 ? "y" : "order";
        found->parameters[1] = "x";
    }
    return true;
}

// Whether `letters` is a run of axis names, as after the d of dxxy; adds to how often each occurs.
static bool spells_axes(const Checker *c, const char *letters, int counts[COURANT_MAX_AXES]) {
    if (!*letters)
        return true;
    for (int axis = 0; axis < c->grid->axis_count; axis++) {
        const char *name = c->grid->axes[axis].name;
        if (strncmp(letters, name, strlen(name)) == 0 && spells_axes(c, letters + strlen(name), counts)) {
            counts[axis]++;
            return true;
        }
    }
    return false;
}

static bool names_derivative(const Checker *c, const char *name, int counts[COURANT_MAX_AXES]) {
    return name[0] == 'd' && name[1] &&
           (strlen(name) <= MAX_DERIVATIVE_NAME || axis_named(c, name + 1) >= 0) &&
           spells_axes(c, name + 1, counts);
}

static Value builtin_derivative(Checker *c, const Call *call) {
    int counts[COURANT_MAX_AXES] = {0};
    names_derivative(c, call->builtin->name, counts);
    Value result = call->values[0];
    for (int axis = 0; axis < c->grid->axis_count && !failed(result); axis++)
        if (counts[axis])
            result = differentiate(c, result, axis, counts[axis], call->expr->span);
    return result;
}

static bool find_any(const Checker *c, const char *name, Builtin *found) {
    if (find_builtin(name, found))
        return true;
    *found = (Builtin){name, builtin_derivative, 1, {"f"}, .flags = ON_GRID};
    return names_derivative(c, name, (int[COURANT_MAX_AXES]){0});
}

bool is_builtin(const Checker *c, const char *name) {
    Builtin builtin;
    return find_any(c, name, &builtin);
}

void offer_builtins(Speller *speller) {
    for (int i = 0; i < COUNT_OF(builtins); i++)
        speller_offer(speller, builtins[i].name);
    for (Operation op = OP_FIRST_FUNCTION; op < OPERATION_COUNT; op++)
        speller_offer(speller, operations[op].name);
}

static bool check_arguments(Checker *c, Call *call) {
    const Builtin *builtin = call->builtin;
    if (!match_arguments(c, call->expr, builtin->parameters, call->arguments))
        return false;
    bool all_fine = true;
    for (int i = 0; builtin->parameters[i]; i++) {
        const Expr *argument = call->arguments[i];
        if (!argument && i < builtin->required) {
            error_at(c, call->expr->span, "'%s' lacks its argument '%s'", builtin->name,
                     builtin->parameters[i]);
            return false;
        }
        if (argument && !(builtin->flags & UNCHECKED)) {
            call->values[i] = need_numbers(c, check_expr(c, argument), argument->span, "this argument");
            all_fine &= !failed(call->values[i]);
        }
    }
    return all_fine;
}

bool call_builtin(Checker *c, const Expr *call, Value *result) {
    Builtin builtin;
    if (!find_any(c, call->name.text, &builtin))
        return false;
    if (c->mesh_statement && builtin.on_mesh) {
        builtin.check = builtin.on_mesh;
        builtin.flags &= ~(unsigned)ON_GRID;
    }
    Call bound = {.builtin = &builtin, .expr = call};
    const bool has_grid = !(builtin.flags & ON_GRID) ||
                          need_grid(c, call->name.span, arena_format(c->arena, "'%s'", builtin.name));
    const bool has_arguments = (builtin.flags & VARIADIC) || check_arguments(c, &bound);
    *result = has_grid && has_arguments ? builtin.check(c, &bound) : FAILED;
    return true;
}

int need_axis(Checker *c, Value value, Span span) {
    if (value.kind == VALUE_NUMBERS && !value.shape.rank && value.terms[0]->kind == TERM_COORDINATE)
        return value.terms[0]->axis;
    if (value.kind == VALUE_NUMBERS && value.terms[0]->kind == TERM_SLOT &&
        value.terms[0]->slot == COURANT_SLOT_TIME)
        error_at(c, span, "time is not an axis; a time derivative is written dt(...)");
    else if (!failed(value) && need_grid(c, span, "an axis"))
        error_at(c, span, "expected an axis of the grid here, such as '%s'", c->grid->axes[0].name);
    return COURANT_NONE;
}
