// Seeded choices, and the rounds of a property test.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "compiler/base/arena.h"

typedef struct Dice {
    uint64_t state;
} Dice;

int roll(Dice *dice, int sides); // from 0 to sides - 1
bool one_in(Dice *dice, int times);

#define PICK(dice, array) ((array)[roll((dice), COUNT_OF(array))])

// Each round has a seed of its own, so that one that fails can be run alone.
typedef struct Rounds {
    uint64_t first_seed;
    int count;
} Rounds;

// COURANT_SEED and COURANT_ROUNDS in the environment replace the defaults.
Rounds rounds_or(int usual_count);
