// What a model's comments say about how to run it and how the run must end.
#pragma once

#include "compiler/commands/test/child.h"

enum { ANY_ERROR_COUNT = -1 };

typedef struct Expectations {
    bool skip;                // # test: skip
    Strings options;          // # test with: --set n=32
    int exit_status;          // # exit: 2
    int error_count;          // # errors: 1
    Strings says, never_says; // # says: TEXT    # never says: TEXT
    Strings prints;           // # prints: TEXT
    double tolerance;         // # golden within: 1e-4
} Expectations;

// Both add a sentence to `faults` for each thing that is wrong.
Expectations expectations_read(Arena *arena, const char *model_text, Strings *faults);
void expectations_check(Arena *arena, const Expectations *expected, const Outcome *outcome, Strings *faults);
