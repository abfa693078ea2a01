// A constant step of an implicit method whose equations have no solution within Newton's reach.
#pragma once

#include "runtime/run/run.h"

enum { MOST_HALVINGS = 20 };

// Whether the run has just failed in a way that a shorter step may avoid. If so, that failure is forgotten.
bool pieces_may_help(Run *run);

// Takes the equations through STEP from TIME in shorter pieces, and leaves both of those as they were.
bool pieces_take(Run *run);

// Fails the run, as the latest solve has.
bool pieces_give_up(Run *run, double piece);
