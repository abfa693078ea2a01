// Reading meshes from OBJ, PLY, STL, OFF and Gmsh files. A file's ending, in any case, chooses its reader.
// Errors and notes give the reason alone: the caller names the file.
#pragma once

#include "runtime/domain/mesh.h"

enum { MOST_MESH_NOTES = 12 };

// What was mended, left out or found odd. Each is a clause for the user, with no capital and no full stop.
typedef struct MeshNotes {
    int count;
    char sentences[MOST_MESH_NOTES][256];
} MeshNotes;

// On failure the mesh is left empty.
bool mesh_read(Mesh *mesh, const char *path, MeshNotes *notes, Error *error);

bool mesh_ending_may_be_solid(const char *path);
