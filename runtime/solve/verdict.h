// Tells the user how a solve ended.
#pragma once

#include "runtime/solve/solver.h"

// Fails the run, and returns false.
bool verdict_explain(const Solver *solver, Verdict verdict);

// After a solve that met its equations, but for their imbalance: passes that, warns of it, or fails the run.
bool verdict_on_imbalance(Solver *solver);

// Likewise: warns once if the first guess passed, but was far from the answer.
void verdict_on_rounding(Solver *solver);
