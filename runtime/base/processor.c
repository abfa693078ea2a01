#include "runtime/base/processor.h"

const ProcessorLevel processor_levels[] = {
    [1] = {"x86-64", "SSE2", 16, false},
    [2] = {"x86-64-v2", "SSE4.2", 16, false},
    [3] = {"x86-64-v3", "AVX2 and FMA", 32, true},
    [4] = {"x86-64-v4", "AVX-512", 64, true},
};

#ifdef __x86_64__

// The C library's answers allow for what the system has switched off, as GLIBC_TUNABLES can.
#include <sys/platform/x86.h>
#define HAS(feature) CPU_FEATURE_ACTIVE(feature)

int processor_level(void) {
    if (!(HAS(CMPXCHG16B) && HAS(POPCNT) && HAS(SSE3) && HAS(SSSE3) && HAS(SSE4_1) && HAS(SSE4_2)))
        return 1;
    if (!(HAS(AVX) && HAS(AVX2) && HAS(BMI1) && HAS(BMI2) && HAS(F16C) && HAS(FMA) && HAS(LZCNT) &&
          HAS(MOVBE)))
        return 2;
    return HAS(AVX512F) && HAS(AVX512BW) && HAS(AVX512CD) && HAS(AVX512DQ) && HAS(AVX512VL) ? 4 : 3;
}

#else

int processor_level(void) {
    return 0;
}

#endif
