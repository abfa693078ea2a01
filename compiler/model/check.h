// Syntax tree to checked model: names, imports, shapes and places.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/model/model.h"
#include "runtime/base/overrides.h"

// Gives null if there were errors, the tree's own included.
Model *check_model(const SyntaxTree *tree, const Overrides *overrides, Diagnostics *diagnostics);
