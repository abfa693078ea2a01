#include "runtime/solve/direct.h"

#include "runtime/solve/algebra/libraries.h"
#include "runtime/solve/dense.h"
#include "runtime/solve/factors.h"
#include "runtime/solve/sets/jacobian.h"

// A band is taken up to this many operations for each row, where reordering begins to pay.
static const double narrow_band = 3000;

// Without SuiteSparse, a wide one still serves up to some seconds' worth.
static const double most_band_operations = 2e10;

typedef struct Direct {
    Preconditioner base;
    Holding holding;
    Numbering numbering;
    Factors *factors;
} Direct;

static bool apply(Preconditioner *self, const Vector *residual, Vector *correction) {
    const Direct *direct = (Direct *)self;
    numbering_gather(&direct->numbering, residual);
    if (!direct->factors->solve(direct->factors, direct->numbering.list))
        return false;
    numbering_scatter(&direct->numbering, correction);
    return true;
}

static void destroy(Preconditioner *self) {
    Direct *direct = (Direct *)self;
    if (direct->factors)
        direct->factors->destroy(direct->factors);
    holding_release(&direct->holding);
}

static Factors *factorise_alone(const Matrix *matrix, Making *making) {
    const double operations = band_operations(matrix);
    if (operations <= narrow_band * matrix->size)
        return band_factorise(matrix, making);
    if (!cluster_any(making->space->run->cluster, !library_suitesparse()))
        return sparse_factorise(matrix, making);
    if (operations <= most_band_operations)
        return band_factorise(matrix, making);
    making->lacks_library = true;
    making_decline(making, "the SuiteSparse library is missing (libsuitesparse-dev on Debian), or there is "
                           "no memory to load it");
    return NULL;
}

// Each rank factorises for itself. A library may round otherwise on one, or run out of memory there alone.
static Factors *factorise(const Matrix *matrix, Making *making) {
    Run *run = making->space->run;
    Factors *factors = factorise_alone(matrix, making);
    if (!run->cluster)
        return factors;
    if (!cluster_any(run->cluster, !factors) && factors) {
        factors->least_pivot = cluster_min(run->cluster, factors->least_pivot);
        return factors;
    }
    if (factors) {
        factors->destroy(factors);
        fail_for_memory(&run->error); // as all ranks now know, so they can go on together
        run_blame(run, &making->space->problem->site);
    }
    return NULL;
}

// Rounding leaves a pivot that should be 0 at about this size.
static bool is_singular(const Direct *direct) {
    const double noise = 8 * DBL_EPSILON * sqrt(direct->numbering.size);
    return !(direct->factors->least_pivot > fmax(noise, 2 * space_epsilon(&direct->holding.space)));
}

// The stencils alone may be singular where the whole problem is not.
static bool fill(Direct *direct, Matrix *matrix, Making *making) {
    if (!matrix_assemble(matrix, &direct->numbering, &direct->holding, making))
        return false;
    direct->factors = factorise(matrix, making);
    if (!direct->factors || !is_singular(direct))
        return direct->factors != NULL;
    making->is_singular = space_is_sparse(making->space);
    if (making->is_singular && !making->bears_singular)
        return making_decline(making, "it is singular");
    direct->factors->destroy(direct->factors);
    direct->base.is_exact = false;
    matrix_shift(matrix, space_is_single(making->space) ? 1e-6 : 1e-11);
    direct->factors = factorise(matrix, making);
    if (direct->factors && !(direct->factors->least_pivot > 0)) {
        making->is_singular = true;
        return making_decline(making, "it is singular");
    }
    return direct->factors != NULL;
}

Preconditioner *direct_make(Making *making) {
    if (dense_is_best(making->space))
        return dense_make(making);
    Holding holding = {.space = *making->space};
    Direct *direct = holding_take(&holding, 1, sizeof *direct);
    if (!direct)
        return NULL;
    direct->base = (Preconditioner){.name = "direct", .apply = apply, .destroy = destroy, .is_exact = true};
    direct->holding = holding;
    Matrix matrix;
    const bool is_done = fill(direct, &matrix, making);
    holding_release(&matrix.holding);
    if (!is_done) {
        destroy(&direct->base);
        return NULL;
    }
    // The Jacobian is applied by vectorised code, in about the time that factors take over two entries.
    const double size = direct->numbering.size;
    direct->base.cost = 4 + direct->factors->entries / size / 2;
    direct->base.making_cost = 4 * direct->base.cost + direct->factors->operations / size / 4;
    direct->base.making_cost += making->jacobian ? set_jacobian_cost(making->jacobian) : 0;
    return &direct->base;
}
