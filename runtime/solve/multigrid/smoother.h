// Gauss-Seidel in colours, which solves for all the fields at a point together.
#pragma once

#include "runtime/solve/multigrid/level.h"

// What a step of smoothing does to an error that is the same everywhere.
typedef struct Damping {
    float most_left;   // a bound on the share of it that is left at any point
    float most_growth; // the share that is added at the worst point
    bool mostly_grows; // at far more points than it shrinks: by more than the edges of sinks can explain
    bool has_negative_pivot;
} Damping;

// Allocates the level's vectors.
bool smoother_open_vectors(Level *level, Heap *heap);

// Prepares a level that has its vectors, and whose stencil still has its sums.
bool smoother_prepare(Level *level, const Team *team, Heap *heap, Damping *damping);

// A sweep is these two stages, of colours 0 and 1. Going backward, from 1 to 0, gives its adjoint.
void smoother_relax(const Level *level, const Stage *stage, const Hand *hand, int64_t k);

// Takes from a row's source what the values account for. Unlike the next, this is accurate for values that
// are large and smooth, but it needs the sums.
void smoother_deduct(const Level *level, int field, int64_t at);

// Of one row of one field; 0 at idle points.
void smoother_residual(const Level *level, int field, int64_t at, float *residual);
