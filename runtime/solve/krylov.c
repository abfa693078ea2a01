#include "runtime/solve/krylov.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

void workspace_close(Workspace *workspace, const Space *space) {
    for (int i = 0; i < GMRES_MOST_VECTORS; i++) {
        vector_close(&workspace->basis[i], space);
        vector_close(&workspace->images[i], space);
    }
}

bool krylov_multiply(const Krylov *krylov, Vector *direction, Vector *product) {
    if (!operator_apply(krylov->space, true, direction, product))
        return false;
    floating_balance(krylov->floating, product);
    return true;
}

KrylovOutcome krylov_count_iteration(Krylov *krylov, double norm) {
    if (krylov->iterations++ == 0)
        krylov->least_norm = krylov->window_norm = krylov->first_norm;
    krylov->norm = norm;
    krylov->least_norm = fmin(krylov->least_norm, norm);
    if (!isfinite(norm))
        return KRYLOV_STALLED;
    if (norm <= krylov->target || krylov->iterations == krylov->exact_iterations)
        return KRYLOV_REACHED;
    if (krylov->exact_iterations > 0)
        return KRYLOV_GOING;
    if (norm > 1e10 * krylov->first_norm)
        return KRYLOV_STALLED;
    if (krylov->iterations % krylov->patience.window != 0)
        return KRYLOV_GOING;
    const bool has_stalled = krylov->least_norm > krylov->patience.share * krylov->window_norm;
    krylov->window_norm = krylov->least_norm;
    return has_stalled ? KRYLOV_STALLED : KRYLOV_GOING;
}

// Takes `length` times the direction, whose product with the Jacobian is at hand.
static KrylovOutcome advance(Krylov *krylov, double length, const Vector *direction, const Vector *product) {
    Vector *residual = krylov->residual;
    if (krylov->iterations == 0)
        vector_scale(krylov->space, krylov->step, length, direction);
    else
        vector_add(krylov->space, krylov->step, length, direction);
    const Combination update = {residual, -length, product, 1, residual, residual};
    return krylov_count_iteration(krylov, sqrt(vector_combine(krylov->space, &update, krylov->weights)));
}

static KrylovOutcome give_up(const Krylov *krylov) {
    if (krylov->iterations == 0)
        vector_clear(krylov->space, krylov->step);
    return KRYLOV_STALLED;
}

// The product in which the Jacobian is symmetric.
static double inner(const Krylov *krylov, const Vector *x, const Vector *y) {
    const Vector *metric = krylov->preconditioner->metric;
    Vector *weighted = &krylov->workspace->basis[1];
    for (int32_t i = 0; metric && i < krylov->space->problem->unknown_count; i++)
        unknown_multiply(krylov->space, i, weighted, x, metric);
    return vector_dot(krylov->space, metric ? weighted : x, y, NULL);
}

static KrylovOutcome follow_conjugates(Krylov *krylov, bool must_be_definite) {
    const Space *space = krylov->space;
    Vector *direction = &krylov->workspace->images[0];
    Vector *other = &krylov->workspace->basis[0]; // the preconditioned residual, and then the product
    if (krylov->preconditioner->metric && !vector_need(&krylov->workspace->basis[1], space))
        return KRYLOV_UNWOUND;
    KrylovOutcome outcome = KRYLOV_GOING;
    for (double old_fit = 0, old_length = 0; outcome == KRYLOV_GOING;) {
        Vector *correction = krylov->iterations == 0 ? direction : other;
        if (!krylov->preconditioner->apply(krylov->preconditioner, krylov->residual, correction))
            return KRYLOV_UNWOUND;
        const double fit = inner(krylov, krylov->residual, correction);
        if (krylov->iterations > 0)
            vector_combine(space, &(Combination){direction, 1, correction, fit / old_fit, direction, NULL},
                           NULL);
        if (!krylov_multiply(krylov, direction, other))
            return KRYLOV_UNWOUND;
        const double length = fit / inner(krylov, direction, other);
        // A change of sign shows that the Jacobian or the preconditioner is not definite after all.
        if (!isfinite(length) || length == 0 || (must_be_definite && length * old_length < 0))
            return give_up(krylov);
        outcome = advance(krylov, length, direction, other);
        old_fit = fit;
        old_length = length;
    }
    return outcome;
}

KrylovOutcome conjugate_gradients(Krylov *krylov) {
    return follow_conjugates(krylov, true);
}

KrylovOutcome lanczos(Krylov *krylov) {
    return follow_conjugates(krylov, false);
}

KrylovOutcome richardson(Krylov *krylov) {
    Vector *correction = &krylov->workspace->images[0], *product = &krylov->workspace->basis[0];
    KrylovOutcome outcome = KRYLOV_GOING;
    while (outcome == KRYLOV_GOING) {
        if (!krylov->preconditioner->apply(krylov->preconditioner, krylov->residual, correction) ||
            !krylov_multiply(krylov, correction, product))
            return KRYLOV_UNWOUND;
        outcome = advance(krylov, 1, correction, product);
    }
    return outcome;
}
