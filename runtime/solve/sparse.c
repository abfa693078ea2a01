// SuiteSparse: CHOLMOD where the matrix is symmetric and definite, and UMFPACK elsewhere.
#include <string.h>

#include "runtime/solve/algebra/libraries.h"
#include "runtime/solve/aside.h"
#include "runtime/solve/factors.h"

typedef struct Sparse {
    Factors base;
    Holding holding;
    const SuiteSparse *library;
    int size;
    gsl_spmatrix *matrix; // until it is factorised
    bool has_run_out;     // of memory, in the latest call to the library

    cholmod_common common;
    cholmod_factor *cholesky;
    cholmod_dense *answer, *spares[2];

    double control[UMFPACK_CONTROL];
    void *symbolic, *lu;
    int *indices;
    double *numbers; // the right side, and then UMFPACK's scratch
} Sparse;

static bool run_out(const Space *space) {
    space->run->error.lacks_memory = true;
    return run_fail(space->run, STATUS_RUN_FAILED, &space->problem->site,
                    "there is too little memory for a direct solve; use fewer cells, or leave out 'with'");
}

static void drop_matrix(Sparse *sparse) {
    if (sparse->matrix)
        gsl_spmatrix_free(sparse->matrix);
    sparse->matrix = NULL;
    sparse->library->umfpack_di_free_symbolic(&sparse->symbolic);
}

static void destroy(Factors *self) {
    Sparse *sparse = (Sparse *)self;
    const SuiteSparse *library = sparse->library;
    drop_matrix(sparse);
    library->umfpack_di_free_numeric(&sparse->lu);
    library->cholmod_free_factor(&sparse->cholesky, &sparse->common);
    library->cholmod_free_dense(&sparse->answer, &sparse->common);
    library->cholmod_free_dense(&sparse->spares[0], &sparse->common);
    library->cholmod_free_dense(&sparse->spares[1], &sparse->common);
    library->cholmod_finish(&sparse->common);
    holding_release(&sparse->holding);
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
        return run_out(&sparse->holding.space);
    memcpy(list, sparse->answer->x, size * sizeof *list);
    return true;
}

static cholmod_sparse upper_half(const gsl_spmatrix *matrix) {
    return (cholmod_sparse){.nrow = matrix->size1,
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
}

static void analyse_cholesky(void *argument) {
    Sparse *sparse = argument;
    cholmod_sparse upper = upper_half(sparse->matrix);
    sparse->common.final_ll = true; // LDL' would go on through an indefinite matrix, without pivoting
    sparse->common.quick_return_if_not_posdef = true;
    sparse->cholesky = sparse->library->cholmod_analyze(&upper, &sparse->common);
    sparse->has_run_out = !sparse->cholesky;
    sparse->base.entries = 2 * sparse->common.lnz;
    sparse->base.operations = sparse->common.fl;
}

// Leaves `solve` null if the matrix proves not to be definite.
static void factorise_cholesky(void *argument) {
    Sparse *sparse = argument;
    cholmod_common *common = &sparse->common;
    cholmod_sparse upper = upper_half(sparse->matrix);
    sparse->library->cholmod_factorize(&upper, sparse->cholesky, common);
    sparse->has_run_out = common->status < CHOLMOD_OK;
    if (sparse->has_run_out || common->status == CHOLMOD_NOT_POSDEF) {
        sparse->library->cholmod_free_factor(&sparse->cholesky, common);
        return;
    }
    sparse->base.solve = solve_cholesky;
    sparse->base.least_pivot = sparse->library->cholmod_rcond(sparse->cholesky, common);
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
static void analyse_lu(void *argument) {
    Sparse *sparse = argument;
    const gsl_spmatrix *matrix = sparse->matrix;
    double info[UMFPACK_INFO];
    sparse->library->umfpack_di_defaults(sparse->control);
    sparse->control[UMFPACK_IRSTEP] = 0;
    sparse->control[UMFPACK_ORDERING] = UMFPACK_ORDERING_CHOLMOD;
    sparse->has_run_out =
        sparse->library->umfpack_di_symbolic(sparse->size, sparse->size, matrix->p, matrix->i, matrix->data,
                                             &sparse->symbolic, sparse->control, info) < UMFPACK_OK;
    const bool is_close = info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC;
    sparse->base.entries = is_close ? info[UMFPACK_SYMMETRIC_LUNZ]
                                    : (info[UMFPACK_LNZ_ESTIMATE] + info[UMFPACK_UNZ_ESTIMATE]) / 2;
    sparse->base.operations = is_close ? info[UMFPACK_SYMMETRIC_FLOPS] : info[UMFPACK_FLOPS_ESTIMATE] / 4;
}

static void factorise_lu(void *argument) {
    Sparse *sparse = argument;
    const gsl_spmatrix *matrix = sparse->matrix;
    double info[UMFPACK_INFO];
    sparse->has_run_out =
        sparse->library->umfpack_di_numeric(matrix->p, matrix->i, matrix->data, sparse->symbolic, &sparse->lu,
                                            sparse->control, info) < UMFPACK_OK;
    sparse->base.solve = solve_lu;
    sparse->base.least_pivot = info[UMFPACK_RCOND];
}

// ---- Either ----

typedef struct Method {
    AsideJob *analyse, *factorise;
    double bytes_per_entry;
} Method;

static const Method cholesky = {analyse_cholesky, factorise_cholesky, 7}, lu = {analyse_lu, factorise_lu, 14};

static void discard(void *argument) {
    Sparse *sparse = argument;
    sparse->holding.space.run = NULL;
    destroy(&sparse->base);
}

// From here on, an interruption takes the factors away and leaves the pointer null.
static bool call(Sparse **sparse, const Space *space, AsideJob *job) {
    if (!aside_do(space->run, job, discard, *sparse))
        *sparse = NULL;
    return *sparse && run_may_go_on(space->run) && (!(*sparse)->has_run_out || run_out(space));
}

static bool try_method(Sparse **sparse, const Method *method, Making *making) {
    if (!call(sparse, making->space, method->analyse))
        return false;
    const Factors *plan = &(*sparse)->base;
    if (plan->operations > making->most_operations)
        return making_decline(making, "its factors would take too long");
    return holding_count(&(*sparse)->holding, method->bytes_per_entry * plan->entries) &&
           call(sparse, making->space, method->factorise);
}

static bool fill(Sparse **sparse, const Matrix *matrix, Making *making) {
    Holding *holding = &(*sparse)->holding;
    (*sparse)->indices = holding_take(holding, matrix->size, sizeof(int));
    (*sparse)->numbers = holding_take(holding, 2 * (int64_t)matrix->size, sizeof(double));
    if (!(*sparse)->indices || !(*sparse)->numbers)
        return false;
    (*sparse)->matrix = matrix_compress(matrix, holding);
    return (*sparse)->matrix && (!matrix->is_symmetric || try_method(sparse, &cholesky, making)) &&
           ((*sparse)->base.solve || try_method(sparse, &lu, making));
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
    if (fill(&sparse, matrix, making)) {
        drop_matrix(sparse);
        return &sparse->base;
    }
    if (sparse)
        destroy(&sparse->base);
    return NULL;
}
