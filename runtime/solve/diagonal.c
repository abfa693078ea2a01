#include "runtime/solve/diagonal.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/algebra/stencil_matrix.h"
#include "runtime/solve/floating.h"
#include "runtime/solve/sets/jacobian.h"

typedef struct Diagonal {
    Preconditioner base;
    Holding holding;
    Vector inverse; // of Jacobi's
    Vector metric;
    double *scales; // by unknown
} Diagonal;

static void destroy(Preconditioner *self) {
    Diagonal *diagonal = (Diagonal *)self;
    vector_close(&diagonal->inverse, &diagonal->holding.space);
    vector_close(&diagonal->metric, &diagonal->holding.space);
    holding_release(&diagonal->holding);
}

static Preconditioner *make(Making *making, const Preconditioner *base, bool (*fill)(Diagonal *, Making *)) {
    Holding holding = {.space = *making->space};
    Diagonal *diagonal = holding_take(&holding, 1, sizeof *diagonal);
    if (!diagonal)
        return NULL;
    *diagonal = (Diagonal){.base = *base, .holding = holding};
    diagonal->base.destroy = destroy;
    diagonal->base.is_whole = true;
    diagonal->base.cost = 1;
    diagonal->base.making_cost = 8;
    if (fill(diagonal, making))
        return &diagonal->base;
    destroy(&diagonal->base);
    return NULL;
}

// ---- Jacobi ----

static bool apply_jacobi(Preconditioner *self, const Vector *residual, Vector *correction) {
    const Diagonal *diagonal = (Diagonal *)self;
    for (int32_t i = 0; i < diagonal->holding.space.problem->unknown_count; i++)
        unknown_multiply(&diagonal->holding.space, i, correction, residual, &diagonal->inverse);
    return true;
}

static void keep_diagonal(void *context, int32_t index, const int64_t point[COURANT_MAX_AXES], int64_t stride,
                          int64_t count, const double *coefficients) {
    Diagonal *diagonal = context;
    const CourantCoupling *coupling = &diagonal->holding.space.problem->couplings[index];
    if (coupling->row != coupling->column || coupling->offset[0] || coupling->offset[1] ||
        coupling->offset[2])
        return;
    for (int64_t i = 0; i < count; i++)
        vector_set(&diagonal->inverse, coupling->row, (int64_t[]){point[0] + i * stride, point[1], point[2]},
                   coefficients[i] == 0 ? 0 : 1 / coefficients[i]);
}

static bool invert_var(Diagonal *diagonal, const Making *making, int32_t var) {
    Vector *direction = making->scratch[0], *product = making->scratch[1];
    if (!operator_apply_to_noise(making->space, true, var, 0, direction, product))
        return false;
    diagonal->inverse.numbers[var] =
        product->numbers[var] == 0 ? 0 : direction->numbers[var] / product->numbers[var];
    return true;
}

static bool invert_on_sets(Diagonal *diagonal, const Making *making) {
    const SetJacobian *jacobian = making->jacobian;
    double *list = holding_take(&diagonal->holding, jacobian->pattern.size, sizeof(double));
    if (!list || !set_jacobian_assemble(making->jacobian, making->scratch))
        return false;
    for (int32_t row = 0; row < jacobian->pattern.size; row++) {
        const double entry = set_jacobian_diagonal(jacobian, row);
        list[row] = entry == 0 ? 0 : jacobian->weights[row] / entry;
    }
    pattern_scatter(&jacobian->pattern, list, &diagonal->inverse);
    diagonal->base.making_cost = set_jacobian_cost(jacobian);
    return true;
}

static bool invert_fields(Diagonal *diagonal, const Making *making) {
    if (making->jacobian)
        return invert_on_sets(diagonal, making);
    return space_field_count(making->space) == 0 || stencil_matrix_probe_own(making, keep_diagonal, diagonal);
}

static bool fill_jacobi(Diagonal *diagonal, Making *making) {
    const Space *space = making->space;
    run_name_host_part(space->run, &space->problem->site, "finding the diagonal");
    if (!vector_open(&diagonal->inverse, space) || !invert_fields(diagonal, making))
        return false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        vector_publish(&diagonal->inverse, space, i);
        if (!space->problem->unknowns[i].is_field && !invert_var(diagonal, making, i))
            return false;
        if (unknown_rms(space, i, &diagonal->inverse) == 0)
            return making_decline(making, "an equation does not hold its own unknown");
    }
    return true;
}

Preconditioner *jacobi_make(Making *making) {
    return make(making, &(Preconditioner){.name = "jacobi", .apply = apply_jacobi}, fill_jacobi);
}

// ---- Scaling ----

static bool apply_scaling(Preconditioner *self, const Vector *residual, Vector *correction) {
    const Diagonal *diagonal = (Diagonal *)self;
    const Space *space = &diagonal->holding.space;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        unknown_combine(space, i, &(Combination){.out = correction, .a = diagonal->scales[i], .x = residual});
    return true;
}

// An equation that lacks its own unknown, as a constraint does, is scaled by what comes back to it through
// the other equations.
static bool scale_constraint(Diagonal *diagonal, const Making *making, int32_t unknown) {
    const Space *space = making->space;
    Vector *direction = making->scratch[0], *product = making->scratch[1];
    if (!operator_apply_to_noise(space, true, unknown, 0, direction, product) ||
        !apply_scaling(&diagonal->base, product, direction) ||
        !operator_apply(space, true, direction, product))
        return false;
    const double size = unknown_rms(space, unknown, product);
    unknown_scatter(space, unknown, direction, NULL, 0);
    diagonal->scales[unknown] =
        size > 0 ? copysign(1 / size, -unknown_dot(space, unknown, direction, product)) : 1;
    return true;
}

static bool fill_scaling(Diagonal *diagonal, Making *making) {
    const Space *space = making->space;
    const int32_t count = space->problem->unknown_count;
    Vector *direction = making->scratch[0], *product = making->scratch[1];
    diagonal->scales = holding_take(&diagonal->holding, count, sizeof(double));
    if (!diagonal->scales)
        return false;
    for (int32_t i = 0; i < count; i++) {
        if (!operator_apply_to_noise(space, true, i, 0, direction, product))
            return false;
        const double size = unknown_rms(space, i, product) / unknown_rms(space, i, direction);
        diagonal->scales[i] = size > 0 ? copysign(1 / size, unknown_dot(space, i, direction, product)) : 0;
    }
    for (int32_t i = 0; i < count; i++)
        if (diagonal->scales[i] == 0 && !scale_constraint(diagonal, making, i))
            return false;
    return true;
}

Preconditioner *scaling_make(Making *making) {
    // The elements of a mesh may differ greatly in size.
    if (making->jacobian) {
        Preconditioner *jacobi = jacobi_make(making);
        if (jacobi || !making->unfit)
            return jacobi;
        making->unfit = NULL;
    }
    return make(making, &(Preconditioner){.name = "gmres", .apply = apply_scaling}, fill_scaling);
}

// The product of one noise with the Jacobian times another, and the size that it would have by chance.
static bool cross_noises(const Making *making, const Vector *metric, uint64_t left, uint64_t right,
                         double *product, double *size) {
    const Space *space = making->space;
    Vector *const *scratch = making->scratch;
    if (!operator_apply_to_noise(space, true, COURANT_NONE, right, scratch[0], scratch[1]))
        return false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        unknown_scatter(space, i, scratch[0], NULL, left);
        if (metric)
            unknown_multiply(space, i, scratch[1], scratch[1], metric);
    }
    *product = vector_dot(space, scratch[0], scratch[1], NULL);
    *size = sqrt(vector_dot(space, scratch[1], scratch[1], NULL));
    return true;
}

static bool check_symmetry(Making *making, const Vector *metric) {
    double products[2], size = 0;
    if (!cross_noises(making, metric, 1, 2, &products[0], &size) ||
        !cross_noises(making, metric, 2, 1, &products[1], &size))
        return false;
    if (fabs(products[0] - products[1]) > (space_is_single(making->space) ? 1e-5 : 1e-10) * size)
        return making_decline(making, "its matrix is not symmetric");
    return true;
}

static bool fill_symmetric_scaling(Diagonal *diagonal, Making *making) {
    return check_symmetry(making, NULL) && fill_scaling(diagonal, making);
}

static bool fill_symmetric_jacobi(Diagonal *diagonal, Making *making) {
    const Space *space = making->space;
    if (!fill_jacobi(diagonal, making) || !vector_open(&diagonal->metric, space))
        return false;
    pattern_scatter(&making->jacobian->pattern, making->jacobian->weights, &diagonal->metric);
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        diagonal->metric.numbers[i] = 1;
    diagonal->base.metric = &diagonal->metric;
    return check_symmetry(making, &diagonal->metric);
}

Preconditioner *symmetric_scaling_make(Making *making) {
    if (making->jacobian)
        return make(making, &(Preconditioner){.name = "cg", .apply = apply_jacobi}, fill_symmetric_jacobi);
    return make(making, &(Preconditioner){.name = "cg", .apply = apply_scaling}, fill_symmetric_scaling);
}
