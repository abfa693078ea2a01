// Runs a model through the real passes, back end and runtime, with the evaluator in step beside it.
//
// When the runtime calls a procedure, the evaluator runs its unoptimized twin from the same slots and
// states. They must show the same things on the way, end in the same way, and leave the same bits. One that
// has a solve is left out, since the evaluator has no solver.
#pragma once

#include "compiler/ir/program.h"
#include "runtime/base/error.h"

typedef struct Setting {
    int vector_bytes; // 0 for this machine's
    int threads;
    bool streams; // every store that may go past the cache does, however small the grid
    void (*sabotage)(Program *optimized); // plants a fault for the comparison to find; or null
} Setting;

typedef struct Verdict {
    const char *refusal; // the compiler's, in which case nothing ran
    const char *fault;   // null if the two agree
    Status status;
    int team; // the most threads that shared a sweep
} Verdict;

Verdict run_in_lockstep(Arena *arena, const char *model, Setting setting);
