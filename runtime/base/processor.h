// The levels of x86-64, which the System V ABI defines, as far as built programs tell them apart.
#pragma once

#include <stdbool.h>

enum { USUAL_PROCESSOR_LEVEL = 3, HIGHEST_PROCESSOR_LEVEL = 4 };

typedef struct ProcessorLevel {
    const char *name, *brings;
    int vector_bytes;
    bool has_fma;
} ProcessorLevel;

extern const ProcessorLevel processor_levels[HIGHEST_PROCESSOR_LEVEL + 1]; // from 1

// The highest that this processor has; 0 if it is not x86-64.
int processor_level(void);
