// Random models. Nearly all are valid, though some grids are too small for their walls.
#pragma once

#include "tests/property/dice.h"

const char *generate_model(Arena *arena, uint64_t seed);
const char *generate_large_model(Arena *arena, uint64_t seed); // with the cells and steps for many tiles

// One axis is long enough to cut into tiles and among ranks, and all the states are saved at the end. The
// param `jolt` shakes their first values by that much.
const char *generate_twin(Arena *arena, uint64_t seed);

// The states of one, among them `u`, with their equations and conditions; in double precision and without
// noise.
const char *generate_equations(Arena *arena, uint64_t seed);
