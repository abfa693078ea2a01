// All that a run shows, and what it has left whenever it prints.
#pragma once

#include "compiler/ir/program.h"
#include "runtime/run/run.h"

typedef struct Outcome {
    Arena *arena;
    const Program *program;
    bool streams; // stores go past the cache, however small the grid

    Status status;
    const char *errors;
    LIST(double) numbers;
    int team;
    int64_t tiled_passes;

    CourantProcedure *initialize;
    const Run *run;
} Outcome;

// Fills in what follows `streams`.
void run_for_outcome(Outcome *outcome, const CourantModel *model, int threads);
bool same_outcome(const Outcome *a, const Outcome *b);
