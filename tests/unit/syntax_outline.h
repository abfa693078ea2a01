// Syntax trees as one line of text, with all their structure showing, for tests to compare.
#pragma once

#include "compiler/syntax/tree.h"

const char *outline_expression(Arena *arena, const Expr *expr);

// Each statement is its kind and then the members that are set, as in `param name=D value=1`.
const char *outline_statements(Arena *arena, StmtList statements);
