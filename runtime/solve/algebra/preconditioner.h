// An approximate inverse of a problem's Jacobian, which stays valid, if less apt, when the Jacobian changes.
#pragma once

#include "runtime/solve/algebra/vector.h"

typedef struct Preconditioner Preconditioner;

// Each kind has this as its first member.
struct Preconditioner {
    const char *name;
    // A linear map that gives 0 at idle points, and leaves `residual` as it is.
    bool (*apply)(Preconditioner *self, const Vector *residual, Vector *correction);
    void (*destroy)(Preconditioner *self);
    bool is_symmetric;    // it and the Jacobian are symmetric and definite, of either sign, so CG may be used
    bool is_exact;        // for the Jacobian that it was made from, but for rounding and far couplings
    bool is_whole;        // it knows of vars and far couplings too
    const Vector *metric; // the weights of the rows that make the Jacobian symmetric; null for ones
    // Roughly, in applications of the Jacobian: to apply it, and to make it. 0 stands for multigrid's.
    double cost, making_cost;
    int64_t own_iterations; // of one that is an iteration itself: how many it took when it was last applied
};

// What a maker of preconditioners needs and gives. It returns null if the run has failed, or with `unfit` set
// to a clause that says why this kind cannot serve, such as "its coefficients are not constant".
typedef struct Making {
    const Space *space;
    Vector *scratch[2];
    // By unknown: adding a constant to this field changes no residual. The preconditioner must then stay
    // bounded, and serve for residuals that are in balance.
    const bool *is_floating;
    const struct Floating *floating; // the same, part by part
    struct SetJacobian *jacobian;    // to assemble; null unless the problem is on sets
    // With this, a singular Jacobian gets the inverse of a regular one nearby. Without it, it gets none.
    bool bears_singular;
    double most_operations; // that a factorisation may take

    const char *unfit;
    bool is_singular, lacks_library;
} Making;

typedef Preconditioner *PreconditionerMaker(Making *making);

// For a maker that cannot serve. Returns false.
static inline bool making_decline(Making *making, const char *reason) {
    making->unfit = reason;
    return false;
}
