// Every statement of a checked model.
#pragma once

#include "compiler/model/model.h"

typedef struct BlockVisitor {
    // `is_stepwise` if the count of steps decides how often the block runs. It may be NULL.
    void (*block)(void *context, ActionList *block, bool is_stepwise);
    void (*solve)(void *context, Solve *solve); // but for the stages of an implicit method
    void *context;
} BlockVisitor;

// Visits each block before those inside it.
void blocks_visit(Model *model, const BlockVisitor *visitor);

// Calls `visit` on each term that the states depend on, parts first, and on some twice.
void blocks_walk_terms(Model *model, void (*visit)(void *context, const Term *term), void *context);

// Such as "m.pde:3 does this".
const char *at_line(Arena *arena, Span span, const char *what);

static inline void note_first(Span *first, Span span) {
    if (!first->source)
        *first = span;
}
