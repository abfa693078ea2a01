// Dropping what a block computes in vain.
#pragma once

#include "compiler/ir/program.h"

// Keeps only what some of the homes depend on. The block may have no effect but on homes.
void ir_prune(Ir *ir, IrBlock *block, const IrHome *wanted, int count);
