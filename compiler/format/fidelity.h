// The formatter's safety net.
#pragma once

#include "compiler/syntax/tree.h"

// Null if `text` has the same tree, tokens and comments as `tree` and its source. Or else what differs.
const char *find_infidelity(Arena *arena, const SyntaxTree *tree, const char *text);
