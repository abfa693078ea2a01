// Whether equations are elliptic, parabolic or hyperbolic: from their principal symbol, with the coefficients
// frozen at each of the sampled points.
#pragma once

#include "compiler/commands/explain/weights.h"

typedef enum Character {
    CHARACTER_UNKNOWN,
    CHARACTER_POINTWISE, // it has no derivative of its own unknown, even by way of others
    CHARACTER_VANISHING, // its highest derivatives have coefficients of 0
    CHARACTER_ELLIPTIC,
    CHARACTER_PARABOLIC,
    CHARACTER_DEGENERATE, // parabolic, but with no diffusion in some direction
    CHARACTER_HYPERBOLIC,
    CHARACTER_DISPERSIVE,
    CHARACTER_BACKWARD,         // parabolic against time
    CHARACTER_ELLIPTIC_IN_TIME, // its waves' speeds are complex
    CHARACTER_COUNT,
} Character;

typedef struct Finding {
    unsigned characters; // a bit for each that was met
    int group;           // the same for the equations that have it together
} Finding;

// Each gives one for each equation. The first takes the first `count` to give the rates of their unknowns.
Finding *characters_in_time(Arena *arena, const Solve *solve, int count, Samples samples, int axis_count);
Finding *characters_at_rest(Arena *arena, const Solve *solve, Samples samples, int axis_count);
