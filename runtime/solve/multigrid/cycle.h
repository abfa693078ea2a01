// The cycle. A visit passes over a level twice: once on the way down, and once on the way up.
#pragma once

#include "runtime/solve/multigrid/hierarchy.h"

// `gain` is a power of two that brings residuals within the range of floats. It starts as 1, and is kept from
// one cycle to the next.
void cycle_apply(const Hierarchy *hierarchy, double *gain, const Vector *residual, Vector *correction);

// What a cycle is made of, for one that runs elsewhere.

enum { CYCLE_SWEEPS = 2 }; // each way; the second costs little, since it finds its rows in the cache

bool cycle_eliminates(const Hierarchy *hierarchy, const Level *level);
int cycle_visits(const Level *level); // for each to the level before
bool cycle_suits_floats(double largest_source);
double cycle_measure_gain(const Hierarchy *hierarchy, const Vector *residual);
