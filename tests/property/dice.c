#include "tests/property/dice.h"

#include <stdlib.h>

// SplitMix64, whose streams from neighbouring seeds are unrelated.
int roll(Dice *dice, int sides) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return (int)((bits ^ (bits >> 31U)) % (uint64_t)sides);
}

bool one_in(Dice *dice, int times) {
    return roll(dice, times) == 0;
}

static uint64_t from_environment(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 10) : otherwise;
}

Rounds rounds_or(int usual_count) {
    return (Rounds){from_environment("COURANT_SEED", 1),
                    (int)from_environment("COURANT_ROUNDS", usual_count)};
}
