#include "runtime/base/subnormals.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

enum { FLUSH_BITS = 0x8040 }; // MXCSR's flush-to-zero and denormals-are-zero

static FloatMode current_mode(void) {
    return _mm_getcsr();
}

void subnormals_restore(FloatMode mode) {
    _mm_setcsr((unsigned)mode);
}

#elif defined(__aarch64__)

enum { FLUSH_BITS = 1 << 24 }; // FPCR's FZ

static FloatMode current_mode(void) {
    FloatMode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void subnormals_restore(FloatMode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#else
#error "Courant does not know how to flush subnormal numbers on this architecture"
#endif

FloatMode subnormals_flush(void) {
    const FloatMode mode = current_mode();
    subnormals_restore(mode | FLUSH_BITS);
    return mode;
}

FloatMode subnormals_keep(void) {
    const FloatMode mode = current_mode();
    subnormals_restore(mode & ~(FloatMode)FLUSH_BITS);
    return mode;
}
