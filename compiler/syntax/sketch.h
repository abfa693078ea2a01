// Processing's sketches end in .pde too.
#pragma once

#include "compiler/syntax/tree.h"

// The line that shows the tree's text to be a sketch; or, if it is not one, a span without a source.
Span find_sign_of_sketch(const SyntaxTree *tree);
