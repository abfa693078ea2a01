#pragma once

#include <complex.h>

// Finds the eigenvalues of a square matrix, which it overwrites. Its rows are `stride` apart. Returns how
// many it found: fewer than `size` if the iteration does not converge, and -1 if memory runs out.
int dense_eigenvalues(double *matrix, int size, int stride, double complex *values);
