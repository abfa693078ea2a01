// The built-in meshes. Each checks its arguments, and on failure leaves the mesh empty.
#pragma once

#include "runtime/domain/mesh.h"

// The unit icosphere. Level 0 is the icosahedron, and each level has four times the triangles of the last.
bool mesh_sphere(Mesh *mesh, double level, Error *error);

// nx by ny cells in z = 0, from the origin to (w, h), facing +z. Vertex i + (nx + 1)*j is the corner (i, j),
// and each cell is cut from (i, j) to (i + 1, j + 1).
bool mesh_rectangle(Mesh *mesh, double w, double h, double nx, double ny, Error *error);

// A solid from the origin to (w, h, d), numbered likewise, with six tets round a diagonal of each cell.
bool mesh_box(Mesh *mesh, double w, double h, double d, double nx, double ny, double nz, Error *error);
