// One bound on the work, the memory and the stack that a model may take to compile, whatever makes it large.
//
// Work is counted, not timed, so a model that passes does so on every machine. Allocating, looking up in a
// table and each turn of EACH are counted already. Any other loop or recursion that a text can make long
// calls `spend`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A step is about a nanosecond.
enum { STEPS_FOR_TURN = 2, STEPS_FOR_NODE = 8, STEPS_FOR_LOOKUP = 16, STEPS_FOR_FAR_LOOKUP = 80 };

typedef struct Budget {
    int64_t steps, bytes; // that are left
    int64_t fewest_bytes; // that have been left at any time
    uintptr_t stack_top;
    uintptr_t stack_floor; // the lowest address for a frame
} Budget;

// This thread's. Outside `within_budget` it has no end.
extern _Thread_local Budget budget;

_Noreturn void overdraw_budget(void);

// It may not return, as allocating may not.
static inline void spend(int64_t steps) {
    budget.steps -= steps;
    if (budget.steps < 0 || (uintptr_t)__builtin_frame_address(0) < budget.stack_floor)
        overdraw_budget();
}

// For a tree that is to be walked later, when the budget may be over.
void need_depth(int levels);

void grant_steps_for_lowering(void);
void spend_memory(size_t bytes);
void refund_memory(size_t bytes);

struct Diagnostics;

// Runs `work`. If that takes too much, it is abandoned, an error is added at the diagnostics' `focus`, and
// this gives false. Calls do not nest.
bool within_budget(struct Diagnostics *diagnostics, void (*work)(void *context), void *context);
