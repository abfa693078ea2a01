// Arithmetic on subnormal numbers can be a hundred times slower, and the tail of any diffusing pulse is full
// of them. So every thread that computes flushes them to zero, and afterwards leaves the mode as it found it.
#pragma once

#include <stdint.h>

typedef uint64_t FloatMode;

// Both give the mode that was.
FloatMode subnormals_flush(void);
FloatMode subnormals_keep(void);
void subnormals_restore(FloatMode mode);
