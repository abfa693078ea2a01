// Time integrators, and what follows from their coefficients.
#pragma once

#include <stdbool.h>

#include "compiler/base/arena.h"

enum { MAX_STAGES = 32, HIGHEST_CHECKED_ORDER = 8 };

typedef enum MethodKind { METHOD_RUNGE_KUTTA, METHOD_SYMPLECTIC, METHOD_GSL } MethodKind;

typedef struct Method {
    const char *name;
    MethodKind kind;
    int stages;
    const double *a;         // Butcher's matrix, by rows
    const double *b, *b_hat; // b_hat may be null
    // Of an IMEX method, for the terms that are not marked; `a` and `b` are then its implicit tableau. Else
    // null.
    const double *a_explicit, *b_explicit;
    const double *kick, *drift;
    bool is_implicit;
    int order, error_order;
} Method;

// The first order condition that a method misses.
typedef struct OrderCheck {
    int order; // that it reaches, at most HIGHEST_CHECKED_ORDER
    double found, wanted;
} OrderCheck;

// `weights` is b or b_hat, and null for a symplectic method.
OrderCheck method_check_order(Arena *arena, const Method *method, const double *weights);

// The fraction of a step at which a Runge-Kutta stage is taken.
double method_stage_time(const Method *method, int stage);

// Whether an implicit pair's error estimate grows without bound with the stiffness of a mode that has died
// away.
bool method_overrates_stiff_error(const Method *method);

// See CourantMethod for these two. The polynomial has stages + 1 coefficients.
const double *method_amplification(Arena *arena, const Method *method);
double method_oscillation_limit(const Method *method);

// The same with damping of this ratio, when `kicker` takes the kicks.
double method_damped_limit(Arena *arena, const Method *method, const Method *kicker, double ratio);
