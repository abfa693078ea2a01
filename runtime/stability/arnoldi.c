#include "runtime/stability/arnoldi.h"

#include <string.h>

#include "runtime/base/eigenvalues.h"
#include "runtime/stability/vectors.h"

enum { TRIAL_STEPS = 8 };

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

// One step of the method on the linearised equations, by Horner's rule. Two vectors follow as room to work.
static bool amplify(Jacobian *jacobian, double step, double *vector) {
    const CourantMethod *method = &jacobian->unknowns.run->model->method;
    const int64_t length = jacobian->unknowns.length;
    double *sum = vector + length;
    double *product = sum + length;
    memset(product, 0, (size_t)length * sizeof *product);
    for (int32_t power = method->amplification_count - 1; power >= 0; power--) {
        for (int64_t n = 0; n < length; n++)
            sum[n] = method->amplification[power] * vector[n] + step * product[n];
        if (power > 0 && !jacobian_apply(jacobian, sum, product))
            return false;
    }
    memcpy(vector, sum, (size_t)length * sizeof *vector);
    vector_normalize(vector, length);
    return true;
}

bool arnoldi_add_modes(Jacobian *jacobian, int size, double trial_step, double *basis, Spectrum *spectrum) {
    const int64_t length = jacobian->unknowns.length;
    const double noise = 10 * sqrt(jacobian_epsilon(jacobian));
    if (!start(jacobian, basis))
        return false;
    for (int i = 0; trial_step > 0 && i < TRIAL_STEPS; i++)
        if (!amplify(jacobian, trial_step, basis))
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
        return run_fail_for_memory(jacobian->unknowns.run, NULL);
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

bool spectrum_is_oblique(const Spectrum *spectrum) {
    const double slight = 0.1 * cabs(spectrum_fastest(spectrum));
    for (int i = 0; i < spectrum->count; i++)
        if (fabs(creal(spectrum->modes[i])) > slight && fabs(cimag(spectrum->modes[i])) > slight)
            return true;
    return false;
}
