// Which solver a problem has, and why, in words.
#pragma once

enum { MOST_RUNGS = 8 }; // of a ladder

typedef struct Refusal {
    const char *name, *reason;
} Refusal;

typedef struct SolverChoice {
    const char *name;   // null if there is none
    const char *krylov; // the iteration around it; null if it needs none
    const char *reason;
    Refusal passed[MOST_RUNGS];
    int passed_count;
} SolverChoice;
