// Runs this program again in a process of its own, so that a crash or a hang fails one model only.
#pragma once

#include "compiler/commands/text.h"

typedef enum Ending { ENDING_EXITED, ENDING_CRASHED, ENDING_TIMED_OUT, ENDING_NOT_STARTED } Ending;

typedef struct Outcome {
    Ending ending;
    int code;                   // the exit status, the signal or the errno, by `ending`
    const char *printed, *said; // standard output and standard error
} Outcome;

// `arguments` follow the program's name. What the child prints passes through files in `scratch`.
Outcome child_run(Arena *arena, Strings arguments, const char *scratch, unsigned seconds_allowed);
