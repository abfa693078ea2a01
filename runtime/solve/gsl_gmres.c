#include "runtime/solve/gsl_gmres.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_splinalg.h>

#include "runtime/solve/ladder.h"
#include "runtime/solve/matrix.h"

enum { RESTART = 40 };

typedef struct GslGmres {
    Preconditioner base;
    Holding holding;
    Numbering numbering;
    gsl_spmatrix *matrix;
    double *right_side;
} GslGmres;

// One cycle from the answer so far. Leaves the norm of the residual in `norm`.
static bool cycle(GslGmres *self, int64_t length, double share, double *norm) {
    const Space *space = &self->holding.space;
    const size_t size = (size_t)self->numbering.size;
    gsl_vector_view right_side = gsl_vector_view_array(self->right_side, size);
    gsl_vector_view answer = gsl_vector_view_array(self->numbering.list, size);
    gsl_splinalg_itersolve *work =
        gsl_splinalg_itersolve_alloc(gsl_splinalg_itersolve_gmres, size, (size_t)length);
    if (!work)
        return run_fail_for_memory(space->run, &space->problem->site);
    gsl_splinalg_itersolve_iterate(self->matrix, &right_side.vector, share, &answer.vector, work);
    *norm = gsl_splinalg_itersolve_normr(work);
    gsl_splinalg_itersolve_free(work);
    self->base.own_iterations += length;
    return run_may_go_on(space->run);
}

static bool iterate_exactly(GslGmres *self, int64_t iterations, double norm) {
    for (int64_t left = iterations; left > 0 && norm > 0; left -= RESTART)
        if (!cycle(self, index_min(left, RESTART), DBL_EPSILON, &norm))
            return false;
    return true;
}

// It stops early once a cycle gains next to nothing: the true residual decides what then.
static bool converge(GslGmres *self, double first_norm) {
    const Space *space = &self->holding.space;
    const double share = fmax(space->run->context.slots[space->problem->tolerance_slot] / 4, 1e-14);
    const double least_gain = 0.3 / (double)space_longest_axis(space);
    for (double norm = first_norm, before = INFINITY;
         norm > share * first_norm && norm < (1 - least_gain) * before;) {
        before = norm;
        if (!cycle(self, RESTART, share, &norm))
            return false;
    }
    return true;
}

static bool apply(Preconditioner *base, const Vector *residual, Vector *correction) {
    GslGmres *self = (GslGmres *)base;
    const Space *space = &self->holding.space;
    const Numbering *numbering = &self->numbering;
    numbering_gather(numbering, residual);
    for (int32_t i = 0; i < numbering->size; i++) {
        self->right_side[i] = numbering->list[i];
        numbering->list[i] = 0;
    }
    gsl_vector_view right_side = gsl_vector_view_array(self->right_side, (size_t)numbering->size);
    const double norm = gsl_blas_dnrm2(&right_side.vector);
    const int32_t slot = space->problem->iterations_slot;
    base->own_iterations = 0;
    if (!(slot == COURANT_NONE ? converge(self, norm)
                               : iterate_exactly(self, (int64_t)space->run->context.slots[slot], norm)))
        return false;
    numbering_scatter(numbering, correction);
    return true;
}

static void destroy(Preconditioner *base) {
    GslGmres *self = (GslGmres *)base;
    if (self->matrix)
        gsl_spmatrix_free(self->matrix);
    holding_release(&self->holding);
}

static bool fill(GslGmres *self, Matrix *matrix, const Making *making) {
    if (!matrix_assemble(matrix, &self->numbering, &self->holding, making))
        return false;
    self->matrix = matrix_compress(matrix, &self->holding);
    self->right_side = self->matrix ? holding_take(&self->holding, matrix->size, sizeof(double)) : NULL;
    return self->right_side && holding_count(&self->holding, 8.0 * (RESTART + 3) * matrix->size);
}

Preconditioner *gsl_gmres_make(Making *making) {
    Holding holding = {.space = *making->space};
    GslGmres *self = holding_take(&holding, 1, sizeof *self);
    if (!self)
        return NULL;
    self->base = (Preconditioner){.name = "gsl_gmres",
                                  .apply = apply,
                                  .destroy = destroy,
                                  .is_exact = true,
                                  .is_whole = space_field_count(making->space) == 0,
                                  .cost = RESTART,
                                  .making_cost = RESTART};
    self->holding = holding;
    Matrix matrix;
    const bool is_done = fill(self, &matrix, making);
    holding_release(&matrix.holding);
    if (is_done)
        return &self->base;
    destroy(&self->base);
    return NULL;
}
