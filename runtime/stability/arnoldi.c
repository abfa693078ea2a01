#include "runtime/stability/arnoldi.h"

#include "runtime/base/eigenvalues.h"
#include "runtime/stability/vectors.h"

typedef double Hessenberg[MOST_KRYLOV_VECTORS + 1][MOST_KRYLOV_VECTORS];

// By modified Gram-Schmidt, twice if that cancels nearly everything. Returns the share that is left.
static double orthogonalize(double *basis, int64_t length, int column, Hessenberg hessenberg) {
    double *fresh = basis + (column + 1) * length;
    const double size = vector_size(fresh, length);
    for (int pass = 0; pass == 0 || (pass == 1 && vector_size(fresh, length) < 0.1 * size); pass++)
        for (int row = 0; row <= column; row++) {
            const double *earlier = basis + row * length;
            const double along = vector_dot(earlier, fresh, length) / (double)length;
            vector_add_multiple(fresh, -along, earlier, length);
            hessenberg[row][column] += along;
        }
    hessenberg[column + 1][column] = vector_normalize(fresh, length);
    return size > 0 ? hessenberg[column + 1][column] / size : 0;
}

// A product is 0 at the points that walls fix, so starting from one keeps them out of the whole space. The
// signs are made uneven, lest they be an eigenvector of some small symmetric system.
static bool start(Jacobian *jacobian, double *basis) {
    const int64_t length = jacobian->unknowns.length;
    double *signs = basis + jacobian->most_length;
    jacobian_fill_signs(jacobian, signs);
    for (int64_t i = 0; i < length; i++)
        signs[i] *= 1 + (double)(i * 5 % 13) / 13;
    if (!jacobian_apply(jacobian, signs, basis))
        return false;
    vector_normalize(basis, length);
    return true;
}

bool arnoldi_add_modes(Jacobian *jacobian, int size, double *basis, Spectrum *spectrum) {
    const int64_t length = jacobian->unknowns.length;
    const double noise = 10 * sqrt(jacobian_epsilon(jacobian));
    if (!start(jacobian, basis))
        return false;
    Hessenberg hessenberg = {0};
    int count = 0;
    bool is_complete = false;
    for (; count < size && !is_complete; count++) {
        if (!jacobian_apply(jacobian, basis + count * length, basis + (count + 1) * length))
            return false;
        is_complete = !(orthogonalize(basis, length, count, hessenberg) > noise) || count + 1 == length;
    }
    const int found =
        dense_eigenvalues(&hessenberg[0][0], count, MOST_KRYLOV_VECTORS, spectrum->modes + spectrum->count);
    if (found < 0)
        return run_fail(jacobian->unknowns.run, STATUS_RUN_FAILED, NULL, "out of memory");
    spectrum->count += found;
    spectrum->is_rough |= !is_complete;
    return true;
}

double complex spectrum_fastest(const Spectrum *spectrum) {
    double complex fastest = 0;
    for (int i = 0; i < spectrum->count; i++)
        if (cabs(spectrum->modes[i]) > cabs(fastest))
            fastest = spectrum->modes[i];
    return fastest;
}
