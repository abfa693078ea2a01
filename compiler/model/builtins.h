// The built-in functions: one table, and the files that give its rows their meaning.
#pragma once

#include "compiler/base/spelling.h"
#include "compiler/model/checker.h"

enum { MAX_BUILTIN_PARAMETERS = 4, MAX_DERIVATIVE_NAME = 16 };

typedef struct Builtin Builtin;

// Arguments are in the order of the parameters. One that was left out has a null expression.
typedef struct Call {
    const Builtin *builtin;
    const Expr *expr;
    const Expr *arguments[MAX_BUILTIN_PARAMETERS];
    Value values[MAX_BUILTIN_PARAMETERS];
} Call;

typedef enum BuiltinFlag {
    ON_GRID = 1,   // it needs one
    UNCHECKED = 2, // it checks its arguments itself, and gets no values
    VARIADIC = 4,  // it even finds them itself
} BuiltinFlag;

struct Builtin {
    const char *name;
    Value (*check)(Checker *c, const Call *call);
    int required;
    const char *parameters[MAX_BUILTIN_PARAMETERS + 1];
    unsigned flags;
    int variant;                                    // for a function that serves several rows
    Value (*on_mesh)(Checker *c, const Call *call); // in place of `check`, for one that is otherwise ON_GRID
};

// Checks the call if `name` is a built-in.
bool call_builtin(Checker *c, const Expr *call, Value *result);
bool is_builtin(const Checker *c, const char *name);
void offer_builtins(Speller *speller);

// Puts each argument at its parameter's place in `bound`.
bool match_arguments(Checker *c, const Expr *call, const char *const *parameters, const Expr **bound);

// The axis that an argument names, or COURANT_NONE with a message.
int need_axis(Checker *c, Value value, Span span);

// algebra.c
const Term *inner_product(Checker *c, Value a, Value b);
Value builtin_dot(Checker *c, const Call *call);
Value builtin_cross(Checker *c, const Call *call);
Value builtin_outer(Checker *c, const Call *call);
Value builtin_hadamard(Checker *c, const Call *call);
Value builtin_norm(Checker *c, const Call *call);
Value builtin_transpose(Checker *c, const Call *call);
Value builtin_trace(Checker *c, const Call *call);
Value builtin_det(Checker *c, const Call *call);
Value builtin_inverse(Checker *c, const Call *call);
Value builtin_identity(Checker *c, const Call *call);
Value builtin_diag(Checker *c, const Call *call);
Value builtin_components(Checker *c, const Call *call);
Value builtin_reshape(Checker *c, const Call *call);
Value identity_matrix(Checker *c, int size);

// decompositions.c
Value builtin_decompose(Checker *c, const Call *call); // the variant is the number of results

// functions.c
Value apply_function(Checker *c, Operation op, Value a, Value b, Span span); // of two, component by component
Value builtin_function(Checker *c, const Call *call);
Value builtin_sign(Checker *c, const Call *call);
Value builtin_clamp(Checker *c, const Call *call);
Value builtin_draw(Checker *c, const Call *call);

// derivatives.c
const Term *derivative_along(Checker *c, const Term *of, int axis, int count);
Value differentiate(Checker *c, Value of, int axis, int count, Span span);
Value builtin_diff(Checker *c, const Call *call);

// calculus.c
Value outward_normal(Checker *c);
Value builtin_dn(Checker *c, const Call *call);
Value builtin_grad(Checker *c, const Call *call);
Value builtin_div(Checker *c, const Call *call);
Value builtin_curl(Checker *c, const Call *call);
Value builtin_laplacian(Checker *c, const Call *call);
Value builtin_turning(Checker *c, const Call *call);

// stencils.c
Value builtin_shift(Checker *c, const Call *call);
Value builtin_from_cells(Checker *c, const Call *call);
Value builtin_numerical_flux(Checker *c, const Call *call);
Value builtin_scale_factor(Checker *c, const Call *call);
Value builtin_cells_from(Checker *c, const Call *call);
Value builtin_sample(Checker *c, const Call *call);
Value sample_call(Checker *c, Value field, const Expr *call);

// sets.c and mesh_calculus.c
extern const char *const mesh_set_names[]; // from COURANT_VERTICES on; it ends with null
Value builtin_count(Checker *c, const Call *call);
Value builtin_separation(Checker *c, const Call *call); // in near.c, like the next
Value builtin_near(Checker *c, const Call *call);
Value builtin_incident(Checker *c, const Call *call);
Value mesh_dn(Checker *c, const Call *call); // in slopes.c
Value mesh_grad(Checker *c, const Call *call);
Value mesh_div(Checker *c, const Call *call);
Value mesh_laplacian(Checker *c, const Call *call);

// inputs.c
Value builtin_load(Checker *c, const Call *call);
Value builtin_lookup(Checker *c, const Call *call);

// reductions.c
typedef enum Reducer {
    REDUCER_SUM,
    REDUCER_PRODUCT,
    REDUCER_MIN,
    REDUCER_MAX,
    REDUCER_MEAN,
    REDUCER_INTEGRAL
} Reducer;
Value builtin_reduce(Checker *c, const Call *call);

// sensitivities.c and stages.c
Value diff_by_state(Checker *c, const Call *call);
Value builtin_local_diff(Checker *c, const Call *call);
Value builtin_variation(Checker *c, const Call *call);
Value builtin_implicit(Checker *c, const Call *call);
