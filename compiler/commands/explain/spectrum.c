#include "compiler/commands/explain/spectrum.h"

#include "runtime/base/eigenvalues.h"
#include "runtime/host/exhaustion.h"

int eigenvalues_of(double *matrix, int size, int stride, double complex *values) {
    const int found = dense_eigenvalues(matrix, size, stride, values);
    if (found < 0)
        host_exit_for_memory();
    return found;
}
