// Text to syntax tree.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/tree.h"

// Expressions and blocks nest no deeper than this, so later passes may recurse over the tree.
enum { MAX_TREE_DEPTH = 2000 };

// Always gives a tree: a statement with a mistake is reported and left out.
const SyntaxTree *parse_file(const Source *source, Diagnostics *diagnostics);

// For an editor's queries: a mistake in a block costs its own statement, and not the one around it.
const SyntaxTree *parse_file_leniently(const Source *source, Diagnostics *diagnostics);

// For values on the command line. Gives null, with a diagnostic, unless the text is one expression.
Expr *parse_expression(const Source *source, Diagnostics *diagnostics);
