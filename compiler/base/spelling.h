// Finds the name that a misspelt one was most likely meant to be.
#pragma once

// Start with `(Speller){.wrong = name}`, offer every candidate, then read `best`.
typedef struct Speller {
    const char *wrong;
    const char *best; // null if nothing offered was near enough
    int distance;
} Speller;

void speller_offer(Speller *speller, const char *candidate);
