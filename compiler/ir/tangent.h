// Differentiating blocks of statements: through stencils, walls' rules, periodic copies and reductions.
#pragma once

#include "compiler/ir/derivative.h"
#include "compiler/ir/program.h"

// The homes whose values depend on some seeds. Each has a twin, which holds its derivative.
typedef struct Twins {
    Ir *ir;
    Table by_home;
    const IrExpr *includes_far; // if not null, reductions and sampling change only where this holds
    bool ignores_steep;         // as in Differential
    bool adds_rounding;         // each sum also changes by its error, from `ir_rounding_noise`
    bool is_inexact;            // as in Differential
} Twins;

void twins_add(Twins *twins, IrHome home, IrHome twin);
const IrHome *twins_find(const Twins *twins, IrHome home); // null if it does not depend on the seeds

// Gives a twin to all that the block computes from what has one.
void twins_spread(Twins *twins, const IrBlock *block);

// Says how each leaf of a statement changes: as its twin holds.
Differential twins_differential(Twins *twins);

// The share of an extreme that each point has: those that reach it have equal ones. It follows the sweep.
const IrExpr *share_of_extreme(Ir *ir, IrBlock *block, CourantExtent extent, const IrReduction *extreme);

// Forward: the block, which also takes the changes in the seeds' twins to those in all the others.
IrBlock ir_tangent(Twins *twins, const IrBlock *block);

// Reverse: what to run after the block, so that each seed's twin holds the derivative of `slot` by that seed.
// `points` are those of the seed. Gives false if the seed is read at a computed point.
bool ir_adjoint(Twins *twins, const IrBlock *block, int slot, IrHome seed, CourantExtent points,
                IrBlock *adjoint);
