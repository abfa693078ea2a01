#include "compiler/ir/sleef.h"

#include <math.h>

#ifdef __x86_64__

// The header hides these from code that is not itself built for fused multiply-adds.
#ifndef FP_FAST_FMA
#define FP_FAST_FMA 1
#endif
#include <sleef.h>

#define SCALAR(function) Sleef_finz_##function##d1_u10purecfma

bool sleef_is_used(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

#else

#define SCALAR(function) function

bool sleef_is_used(void) {
    return false;
}

#endif

#define DEFINE(function)                                                                                     \
    double sleef_##function(double a) {                                                                      \
        return sleef_is_used() ? SCALAR(function)(a) : function(a);                                          \
    }
SLEEF_UNARY_FUNCTIONS(DEFINE)

double sleef_pow(double a, double b) {
    return sleef_is_used() ? SCALAR(pow)(a, b) : pow(a, b);
}

const char *sleef_symbol(Arena *arena, const char *function, int lanes) {
    static const char *const extensions[] = {
        [1] = "purecfma", [2] = "avx2128", [4] = "avx2", [8] = "avx512f"};
    return arena_format(arena, "Sleef_finz_%sd%d_u10%s", function, lanes, extensions[lanes]);
}
