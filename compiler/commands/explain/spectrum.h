#pragma once

#include <complex.h>

// As dense_eigenvalues, but a lack of memory ends the process, and so is never taken for a lack of
// eigenvalues.
int eigenvalues_of(double *matrix, int size, int stride, double complex *values);
