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
