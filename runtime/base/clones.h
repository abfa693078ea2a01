// Functions that are compiled once for each instruction set, and chosen when the program starts.
#pragma once

#include <features.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif
