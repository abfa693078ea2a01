#include "compiler/base/budget.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "compiler/base/diagnostics.h"

// A refusal comes within a gigabyte, and while the text is written out, within a second. Stencils get more
// steps: those of high order round an obstacle in 3D need a thousand million.
enum { MILLIONS_FOR_CHECKING = 750, MILLIONS_IN_ALL = 3000, MOST_MEBIBYTES = 768, LARGEST_SCALE = 1000000 };
enum { BYTES_IN_STEP = 2 };
enum { FRAME_SIZE = 240 }; // of the walk that needs the most for a level

#define ENDLESS {.steps = INT64_MAX / 2, .bytes = INT64_MAX / 2}

_Thread_local Budget budget = ENDLESS;
static _Thread_local Arena *spender;
static _Thread_local bool is_overdrawn;
static _Thread_local int millions_granted;

// It leaves as running out of memory does, so whoever cleans up after that does so here too.
void overdraw_budget(void) {
    is_overdrawn = true;
    longjmp(*spender->out_of_memory, 1);
}

void need_depth(int levels) {
    if (budget.stack_floor && (uintptr_t)levels * FRAME_SIZE > budget.stack_top - budget.stack_floor)
        overdraw_budget();
}

// Memory that was never used before must first come from the system, which is most of its cost.
void spend_memory(size_t bytes) {
    budget.bytes -= (int64_t)bytes;
    if (budget.bytes < 0)
        overdraw_budget();
    if (budget.bytes < budget.fewest_bytes) {
        budget.steps -= (budget.fewest_bytes - budget.bytes) / BYTES_IN_STEP;
        budget.fewest_bytes = budget.bytes;
    }
}

void refund_memory(size_t bytes) {
    budget.bytes += (int64_t)bytes;
}

static double scale(void) {
    const char *given = getenv("COURANT_BUDGET");
    const double factor = given ? strtod(given, NULL) : 0;
    return factor > 0 ? fmin(factor, LARGEST_SCALE) : 1;
}

void grant_steps_for_lowering(void) {
    budget.steps += (int64_t)(scale() * (MILLIONS_IN_ALL - millions_granted) * 1e6);
    millions_granted = MILLIONS_IN_ALL;
}

// An eighth of the stack is left for the callers, and for what a last frame calls.
static Budget full_budget(void) {
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const int64_t bytes = (int64_t)ldexp(scale() * MOST_MEBIBYTES, 20);
    struct rlimit stack = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &stack);
    return (Budget){.steps = (int64_t)(scale() * MILLIONS_FOR_CHECKING * 1e6),
                    .bytes = bytes,
                    .fewest_bytes = bytes,
                    .stack_top = here,
                    .stack_floor = stack.rlim_cur < here ? here - (stack.rlim_cur / 8 * 7) : 0};
}

static void refuse(Diagnostics *diagnostics, Budget left) {
    if (left.steps >= 0 && left.bytes >= 0) {
        diagnose(diagnostics, SEVERITY_ERROR, diagnostics->focus,
                 "written out, this model nests too deeply for the compiler's stack; keep some part of it in "
                 "a var or a field, or raise the limit with 'ulimit -s'");
        return;
    }
    const bool lacks_memory = left.bytes < 0;
    diagnose(diagnostics, SEVERITY_ERROR, diagnostics->focus,
             "this model is too large: compiling it takes more than the limit of %g %s",
             scale() * (lacks_memory ? MOST_MEBIBYTES : millions_granted),
             lacks_memory ? "MiB of memory" : "million steps of work");
    diagnose(diagnostics, SEVERITY_NOTE, (Span){0},
             "defs, vectors, comprehensions and stencils are written out in full. If the size is meant, "
             "COURANT_BUDGET=%g in the environment allows ten times as much",
             10 * scale());
}

bool within_budget(Diagnostics *diagnostics, void (*work)(void *context), void *context) {
    jmp_buf *const outer = diagnostics->arena->out_of_memory;
    jmp_buf escape;
    spender = diagnostics->arena;
    spender->out_of_memory = &escape;
    is_overdrawn = false;
    millions_granted = MILLIONS_FOR_CHECKING;
    budget = full_budget();
    volatile bool has_ended = false;
    if (setjmp(escape) == 0) {
        work(context);
        has_ended = true;
    }
    const Budget left = budget;
    budget = (Budget)ENDLESS;
    spender->out_of_memory = outer;
    if (is_overdrawn)
        refuse(diagnostics, left);
    else if (!has_ended)
        arena_run_out(spender);
    return !is_overdrawn;
}
