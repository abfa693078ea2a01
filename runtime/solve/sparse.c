// SuiteSparse: CHOLMOD where the matrix is symmetric and definite, and UMFPACK elsewhere.
#include <string.h>

#include "runtime/solve/factors.h"
#include "runtime/solve/libraries.h"

typedef struct Sparse {
    Factors base;
    Holding holding;
    const SuiteSparse *library;
    int size;

    cholmod_common common;
    cholmod_factor *cholesky;
    cholmod_dense *answer, *spares[2];

    double control[UMFPACK_CONTROL];
    void *lu;
    int *indices;
    double *numbers; // the right side, and then UMFPACK's scratch
} Sparse;

static bool run_out(const Sparse *sparse) {
    const Space *space = &sparse->holding.space;
    return run_fail(space->run, STATUS_RUN_FAILED, &space->problem->site,
                    "there is too little memory for a direct solve; use fewer cells, or leave out 'with'");
}

static bool may_factorise(Sparse *sparse, Making *making, double bytes_per_entry) {
    if (sparse->base.operations > making->most_operations)
        return making_decline(making, "its factors would take too long");
    return run_may_go_on(making->space->run) &&
           holding_count(&sparse->holding, bytes_per_entry * sparse->base.entries);
}

// ---- CHOLMOD ----

static bool solve_cholesky(Factors *self, double *list) {
    Sparse *sparse = (Sparse *)self;
    const size_t size = (size_t)sparse->size;
    cholmod_dense right_side = {.nrow = size,
                                .ncol = 1,
                                .nzmax = size,
                                .d = size,
                                .x = list,
                                .xtype = CHOLMOD_REAL,
                                .dtype = CHOLMOD_DOUBLE};
    if (!sparse->library->cholmod_solve2(CHOLMOD_A, sparse->cholesky, &right_side, NULL, &sparse->answer,
                                         NULL, &sparse->spares[0], &sparse->spares[1], &sparse->common))
        return run_out(sparse);
    memcpy(list, sparse->answer->x, size * sizeof *list);
    return true;
}

// Leaves `cholesky` null if the matrix proves not to be definite.
static bool try_cholesky(Sparse *sparse, const gsl_spmatrix *matrix, Making *making) {
    cholmod_common *common = &sparse->common;
    cholmod_sparse upper = {.nrow = matrix->size1,
                            .ncol = matrix->size2,
                            .nzmax = matrix->nz,
                            .p = matrix->p,
                            .i = matrix->i,
                            .x = matrix->data,
                            .stype = 1,
                            .itype = CHOLMOD_INT,
                            .xtype = CHOLMOD_REAL,
                            .dtype = CHOLMOD_DOUBLE,
                            .sorted = true,
                            .packed = true};
    sparse->cholesky = sparse->library->cholmod_analyze(&upper, common);
    if (!sparse->cholesky)
        return run_out(sparse);
    sparse->base.entries = 2 * common->lnz;
    sparse->base.operations = common->fl;
    if (!may_factorise(sparse, making, 7))
        return false;
    if (!sparse->library->cholmod_factorize(&upper, sparse->cholesky, common) || common->status < CHOLMOD_OK)
        return run_out(sparse);
    if (common->status == CHOLMOD_NOT_POSDEF) {
        sparse->library->cholmod_free_factor(&sparse->cholesky, common);
        return true;
    }
    sparse->base.solve = solve_cholesky;
    sparse->base.least_pivot = sparse->library->cholmod_rcond(sparse->cholesky, common);
    return true;
}

// ---- UMFPACK ----

// Without its own refinement, UMFPACK does not read the matrix again.
static bool solve_lu(Factors *self, double *list) {
    const Sparse *sparse = (Sparse *)self;
    memcpy(sparse->numbers, list, (size_t)sparse->size * sizeof *list);
    sparse->library->umfpack_di_wsolve(UMFPACK_A, NULL, NULL, NULL, list, sparse->numbers, sparse->lu,
                                       sparse->control, NULL, sparse->indices,
                                       sparse->numbers + sparse->size);
    return true;
}

// Where it expects to pivot on the diagonal it has a close estimate; its general one is a loose bound.
static void estimate_lu(Sparse *sparse, const double *info) {
    const bool is_close = info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC;
    sparse->base.entries = is_close ? info[UMFPACK_SYMMETRIC_LUNZ]
                                    : (info[UMFPACK_LNZ_ESTIMATE] + info[UMFPACK_UNZ_ESTIMATE]) / 2;
    sparse->base.operations = is_close ? info[UMFPACK_SYMMETRIC_FLOPS] : info[UMFPACK_FLOPS_ESTIMATE] / 4;
}

static bool factorise_lu(Sparse *sparse, const gsl_spmatrix *matrix, void *symbolic) {
    double info[UMFPACK_INFO];
    if (sparse->library->umfpack_di_numeric(matrix->p, matrix->i, matrix->data, symbolic, &sparse->lu,
                                            sparse->control, info) < UMFPACK_OK)
        return run_out(sparse);
    sparse->base.solve = solve_lu;
    sparse->base.least_pivot = info[UMFPACK_RCOND];
    sparse->indices = holding_take(&sparse->holding, sparse->size, sizeof(int));
    sparse->numbers = holding_take(&sparse->holding, 2 * (int64_t)sparse->size, sizeof(double));
    return sparse->indices && sparse->numbers;
}

static bool try_lu(Sparse *sparse, const gsl_spmatrix *matrix, Making *making) {
    const SuiteSparse *library = sparse->library;
    double info[UMFPACK_INFO];
    void *symbolic = NULL;
    library->umfpack_di_defaults(sparse->control);
    sparse->control[UMFPACK_IRSTEP] = 0;
    sparse->control[UMFPACK_ORDERING] = UMFPACK_ORDERING_CHOLMOD;
    if (library->umfpack_di_symbolic(sparse->size, sparse->size, matrix->p, matrix->i, matrix->data,
                                     &symbolic, sparse->control, info) < UMFPACK_OK)
        return run_out(sparse);
    estimate_lu(sparse, info);
    const bool is_done = may_factorise(sparse, making, 14) && factorise_lu(sparse, matrix, symbolic);
    library->umfpack_di_free_symbolic(&symbolic);
    return is_done;
}

static void destroy(Factors *self) {
    Sparse *sparse = (Sparse *)self;
    const SuiteSparse *library = sparse->library;
    library->umfpack_di_free_numeric(&sparse->lu);
    library->cholmod_free_factor(&sparse->cholesky, &sparse->common);
    library->cholmod_free_dense(&sparse->answer, &sparse->common);
    library->cholmod_free_dense(&sparse->spares[0], &sparse->common);
    library->cholmod_free_dense(&sparse->spares[1], &sparse->common);
    library->cholmod_finish(&sparse->common);
    holding_release(&sparse->holding);
}

static bool fill(Sparse *sparse, const Matrix *matrix, Making *making) {
    Holding counter = {.space = *making->space};
    gsl_spmatrix *compressed = matrix_compress(matrix, &counter);
    const bool is_done = compressed && (!matrix->is_symmetric || try_cholesky(sparse, compressed, making)) &&
                         (sparse->cholesky || try_lu(sparse, compressed, making));
    if (compressed)
        gsl_spmatrix_free(compressed);
    holding_release(&counter);
    return is_done;
}

Factors *sparse_factorise(const Matrix *matrix, Making *making) {
    Holding holding = {.space = *making->space};
    Sparse *sparse = holding_take(&holding, 1, sizeof *sparse);
    if (!sparse)
        return NULL;
    sparse->base.destroy = destroy;
    sparse->holding = holding;
    sparse->library = library_suitesparse();
    sparse->size = matrix->size;
    sparse->library->cholmod_start(&sparse->common);
    sparse->common.print = 0;
    sparse->common.final_ll = true; // LDL' would go on through an indefinite matrix, without pivoting
    sparse->common.quick_return_if_not_posdef = true;
    if (fill(sparse, matrix, making))
        return &sparse->base;
    destroy(&sparse->base);
    return NULL;
}
