// Random models. Nearly all are valid, though some grids are too small for their walls.
#pragma once

#include "tests/property/dice.h"

const char *generate_model(Arena *arena, uint64_t seed);
