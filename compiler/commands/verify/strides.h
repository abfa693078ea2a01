// The lengths of a run's steps, so that another run can take the same ones, or cut each into equal parts.
#pragma once

#include "compiler/base/arena.h"

// Steps of one length, from `start` until the next such start.
typedef struct EvenSteps {
    double start, step;
} EvenSteps;

typedef struct Strides {
    LIST(EvenSteps) list;
    double longest, end;
} Strides;

void strides_note(Arena *arena, Strides *strides, double from, double to);

// The step that was taken at this time; beyond the end, the longest. `*cursor` starts at 0, and times rise.
double strides_step_at(const Strides *strides, double time, int *cursor);
