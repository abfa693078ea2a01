// Where a grid's points and directions lie in Cartesian space.
//
// A grid of two axes lies in the plane of the first two coordinates: a polar one as a disc, a spherical one
// as a section with its pole up, and any other as it is.
#pragma once

#include "runtime/io/frame.h"

typedef struct Triple {
    double at[COURANT_MAX_AXES];
} Triple;

bool space_is_curved(const Frame *frame);

Triple space_point(const Frame *frame, Triple coordinates);

// The inverse. The result may lie beyond the grid.
Triple space_coordinates(const Frame *frame, Triple point);

// A vector with a component along each of the grid's axes, at a point of the grid.
Triple space_vector(const Frame *frame, Triple coordinates, Triple components);
