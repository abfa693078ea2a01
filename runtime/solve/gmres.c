// The basis is orthogonal in the weighted norm. Its vectors are not scaled to 1 but are as long as the
// residual, which keeps them within the range of single precision. The first of them is the residual itself.
#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/krylov.h"

enum { MOST = GMRES_MOST_VECTORS, SHORT_CYCLE = 8 };

typedef struct Cycle {
    Krylov *krylov;
    int count;     // of finished columns
    double length; // of each vector in the basis
    bool is_first;
    double triangle[MOST][MOST + 1]; // by column: the Hessenberg matrix, after the rotations
    double cosines[MOST], sines[MOST];
    double right_side[MOST + 1]; // rotated too, in units of `length`
} Cycle;

static Vector *basis_vector(const Cycle *cycle, int i) {
    return i == 0 ? cycle->krylov->residual : &cycle->krylov->workspace->basis[i - 1];
}

// Modified Gram-Schmidt, in which each pass subtracts one vector and takes the product with the next.
// Gives the length of what is left.
static double orthogonalise(const Cycle *cycle, Vector *newest, double *column) {
    const Krylov *krylov = cycle->krylov;
    const double square = cycle->length * cycle->length;
    double product = vector_dot(krylov->space, newest, basis_vector(cycle, 0), krylov->weights);
    for (int i = 0; i <= cycle->count; i++) {
        column[i] = product / square;
        const Combination pass = {newest, -column[i], basis_vector(cycle, i),
                                  1,      newest,     basis_vector(cycle, i + 1)};
        product = vector_combine(krylov->space, &pass, krylov->weights);
    }
    return sqrt(product / square);
}

static void rotate(double cosine, double sine, double *pair) {
    const double first = cosine * pair[0] + sine * pair[1];
    pair[1] = cosine * pair[1] - sine * pair[0];
    pair[0] = first;
}

// Returns false if the column adds nothing that can be used.
static bool triangulate(Cycle *cycle, double *column) {
    const int last = cycle->count;
    for (int i = 0; i < last; i++)
        rotate(cycle->cosines[i], cycle->sines[i], column + i);
    const double diagonal = hypot(column[last], column[last + 1]);
    if (!(diagonal > 0 && isfinite(diagonal)))
        return false;
    cycle->cosines[last] = column[last] / diagonal;
    cycle->sines[last] = column[last + 1] / diagonal;
    column[last] = diagonal;
    cycle->right_side[last + 1] = 0;
    rotate(cycle->cosines[last], cycle->sines[last], cycle->right_side + last);
    return true;
}

static KrylovOutcome extend(Cycle *cycle) {
    Krylov *krylov = cycle->krylov;
    Vector *image = &krylov->workspace->images[cycle->count];
    Vector *newest = basis_vector(cycle, cycle->count + 1);
    if (!krylov->preconditioner->apply(krylov->preconditioner, basis_vector(cycle, cycle->count), image) ||
        !krylov_multiply(krylov, image, newest))
        return KRYLOV_UNWOUND;
    double *column = cycle->triangle[cycle->count];
    const double remainder = orthogonalise(cycle, newest, column);
    column[cycle->count + 1] = remainder;
    if (!triangulate(cycle, column))
        return KRYLOV_STALLED;
    cycle->count++;
    const KrylovOutcome outcome =
        krylov_count_iteration(krylov, cycle->length * fabs(cycle->right_side[cycle->count]));
    if (outcome == KRYLOV_GOING)
        vector_scale(krylov->space, newest, 1 / remainder, newest);
    return outcome;
}

// Where iterations gain so much, a longer basis would only take memory.
static bool is_long_enough(const Cycle *cycle) {
    return cycle->count == MOST ||
           (cycle->count >= SHORT_CYCLE && fabs(cycle->right_side[cycle->count]) < 1e-4);
}

static bool open_next(const Cycle *cycle) {
    const Krylov *krylov = cycle->krylov;
    return vector_need(&krylov->workspace->images[cycle->count], krylov->space) &&
           vector_need(basis_vector(cycle, cycle->count + 1), krylov->space);
}

static KrylovOutcome build_basis(Cycle *cycle) {
    KrylovOutcome outcome = KRYLOV_GOING;
    while (outcome == KRYLOV_GOING && !is_long_enough(cycle)) {
        if (!open_next(cycle)) // with little memory, it restarts sooner
            return cycle->count >= 2 && run_forgive_greed(cycle->krylov->space->run) ? KRYLOV_GOING
                                                                                     : KRYLOV_UNWOUND;
        outcome = extend(cycle);
    }
    return outcome;
}

// out = kept*out + the sum of shares[i]*vectors[i]. Two are taken at once where `out` is not read.
static void accumulate(const Space *space, Vector *out, double kept, const Vector *vectors,
                       const double *shares, int count) {
    int i = 0;
    if (kept == 0 && count >= 2) {
        vector_combine(space, &(Combination){out, shares[0], &vectors[0], shares[1], &vectors[1], NULL},
                       NULL);
        i = 2;
    }
    for (; i < count; i++) {
        const double own = i == 0 ? kept : 1;
        vector_combine(space, &(Combination){out, shares[i], &vectors[i], own, own == 0 ? NULL : out, NULL},
                       NULL);
    }
}

static void update_step(const Cycle *cycle) {
    const Krylov *krylov = cycle->krylov;
    double shares[MOST];
    for (int i = cycle->count - 1; i >= 0; i--) {
        double rest = cycle->right_side[i];
        for (int j = i + 1; j < cycle->count; j++)
            rest -= cycle->triangle[j][i] * shares[j];
        shares[i] = rest / cycle->triangle[i][i];
    }
    if (cycle->is_first && cycle->count == 0)
        vector_clear(krylov->space, krylov->step);
    accumulate(krylov->space, krylov->step, !cycle->is_first, krylov->workspace->images, shares,
               cycle->count);
}

// From the basis, and not from the step, whose rounding would look like a stall.
static void update_residual(const Cycle *cycle) {
    const Krylov *krylov = cycle->krylov;
    double shares[MOST + 1] = {0};
    shares[cycle->count] = cycle->right_side[cycle->count];
    for (int i = cycle->count - 1; i >= 0; i--)
        rotate(cycle->cosines[i], -cycle->sines[i], shares + i);
    accumulate(krylov->space, krylov->residual, shares[0], krylov->workspace->basis, shares + 1,
               cycle->count);
}

KrylovOutcome gmres(Krylov *krylov) {
    Cycle cycle = {.krylov = krylov, .length = krylov->first_norm};
    for (cycle.is_first = true;; cycle.is_first = false) {
        cycle.count = 0;
        cycle.right_side[0] = 1;
        const KrylovOutcome outcome = build_basis(&cycle);
        if (outcome != KRYLOV_UNWOUND)
            update_step(&cycle);
        if (outcome != KRYLOV_GOING)
            return outcome;
        update_residual(&cycle);
        cycle.length = sqrt(vector_dot(krylov->space, krylov->residual, krylov->residual, krylov->weights));
    }
}
