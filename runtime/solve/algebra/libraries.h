// FFTW and SuiteSparse, loaded on first use: linking them would slow the start of every run.
#pragma once

#include <fftw3.h>
#include <suitesparse/cholmod.h>
#include <suitesparse/umfpack.h>

// clang-format off
#define FFTW_FUNCTIONS(X) \
    X(fftw_plan_dft_1d) X(fftw_plan_many_r2r) X(fftw_execute_dft) X(fftw_execute_r2r) X(fftw_destroy_plan)
#define CHOLMOD_FUNCTIONS(X) \
    X(cholmod_start) X(cholmod_finish) X(cholmod_analyze) X(cholmod_factorize) X(cholmod_rcond) \
    X(cholmod_solve2) X(cholmod_free_factor) X(cholmod_free_dense)
#define UMFPACK_FUNCTIONS(X) \
    X(umfpack_di_defaults) X(umfpack_di_symbolic) X(umfpack_di_numeric) X(umfpack_di_wsolve) \
    X(umfpack_di_free_symbolic) X(umfpack_di_free_numeric)
// clang-format on

#define LIBRARY_MEMBER(name) __typeof__(name) *(name);

typedef struct Fftw {
    FFTW_FUNCTIONS(LIBRARY_MEMBER)
} Fftw;

typedef struct SuiteSparse {
    CHOLMOD_FUNCTIONS(LIBRARY_MEMBER)
    UMFPACK_FUNCTIONS(LIBRARY_MEMBER)
} SuiteSparse;

#undef LIBRARY_MEMBER

// These give null if the library cannot be loaded.
const Fftw *library_fftw(void);
const SuiteSparse *library_suitesparse(void);

// Only one thread at a time may make or destroy FFTW's plans.
void library_lock_planner(void);
void library_unlock_planner(void);
