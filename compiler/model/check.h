// Syntax tree to checked model: names, imports, shapes and places.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/model/model.h"

// What the command line puts in place of the model's own words. Any may be null.
typedef struct Overrides {
    LIST(const char *) settings; // name=value
    const char *to, *step, *method;
} Overrides;

// Gives null if there were errors, the tree's own included.
Model *check_model(const SyntaxTree *tree, const Overrides *overrides, Diagnostics *diagnostics);
