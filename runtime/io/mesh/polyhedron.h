// Cutting pyramids, prisms and hexahedra into tets, so that two which share a face cut it alike.
#pragma once

#include "runtime/domain/mesh.h"

// A polyhedron is known by its number of corners: 4, 5, 6 or 8.
int polyhedron_tet_count(int64_t corner_count);

// The corners are distinct, and in Gmsh's order. There must be room for the tets.
void polyhedron_cut(const int32_t *corners, int count, Elements *tets);
