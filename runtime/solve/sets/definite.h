// The nearest semidefinite matrices to those of a few elements, one in each lane.
#pragma once

#include "runtime/solve/algebra/lanes.h"

enum { MOST_DEFINITE_SIZE = 32 };

// `matrix` has end_count*field_count rows, with the fields running fastest. Its symmetric part is taken, and
// each negative eigenvalue of that is multiplied by `-flip`.
void make_definite(Lanes *matrix, int end_count, int field_count, double flip);
