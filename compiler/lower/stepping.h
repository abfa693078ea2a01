// What the explicit, symplectic and implicit methods share.
#pragma once

#include "compiler/lower/lowering.h"

const IrExpr *step_times(Lowering *l, double factor);
void set_stage_time(Lowering *l, double fraction);

Changes compute_rates(Lowering *l, QuantityList unknowns);
// Of the same quantities; each term is the rate, or a part of it.
Changes compute_rate_terms(Lowering *l, QuantityList unknowns, const Term *const *terms);

// Each unknown's value, with the step's noise added.
const IrExpr **add_noise(Lowering *l, QuantityList unknowns);

// Computes the new values, measures the errors unless those are null, and makes the values current.
void finish_step(Lowering *l, Changes *results, const IrExpr *const *start, const IrExpr *const *errors);

void run_kick(Lowering *l, const Method *kicker, QuantityList kicked, double length);
void run_symplectic(Lowering *l);
void run_implicit(Lowering *l, const Method *method, bool estimates_error);
