// Keeps trees shallow enough, and their shared nodes few enough, for later passes to walk them by recursion.
#pragma once

#include "compiler/syntax/parse.h"

// Each gives false after reporting the place that goes too far.
bool statement_is_walkable(const Stmt *statement, Diagnostics *diagnostics);
bool expression_is_walkable(const Expr *expr, Diagnostics *diagnostics);

void report_too_deep(Span span, Diagnostics *diagnostics);
