#include "runtime/base/eigenvalues.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>

#include "runtime/base/gsl_errors.h"

int dense_eigenvalues(double *matrix, int size, int stride, double complex *values) {
    if (size == 0)
        return 0;
    make_gsl_return_errors();
    const size_t n = (size_t)size;
    gsl_eigen_nonsymm_workspace *workspace = gsl_eigen_nonsymm_alloc(n);
    if (!workspace)
        return -1;
    gsl_eigen_nonsymm_params(0, 1, workspace); // no Schur form, but balance first
    gsl_matrix_view square = gsl_matrix_view_array_with_tda(matrix, n, n, (size_t)stride);
    gsl_vector_complex_view found = gsl_vector_complex_view_array((double *)values, n);
    const int status = gsl_eigen_nonsymm(&square.matrix, &found.vector, workspace);
    const int count = status == GSL_SUCCESS ? size : (int)workspace->n_evals;
    gsl_eigen_nonsymm_free(workspace);
    return count;
}
