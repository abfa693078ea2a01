// From a mesh's triangles or tets, here called its cells, to its other sets, in time linear in their number.
#pragma once

#include "runtime/domain/mesh.h"

typedef enum MeshFaultKind {
    MESH_OUT_OF_MEMORY,
    MESH_FLAT,     // a cell has no area, or no volume
    MESH_REPEATED, // two have the same ends
    MESH_BRANCHED, // three triangles share an edge, or three tets a face
    MESH_TANGLED,  // two tets are on the same side of the face that they share
} MeshFaultKind;

// What was mended or seen, and on failure the fault. Cells are given by their indices; -1 stands for none.
typedef struct MeshFindings {
    MeshFaultKind fault;
    int32_t culprits[3]; // in rising order
    int64_t turned_count, first_turned;
    int64_t thinnest;
    double least_thickness;
    int64_t one_sided; // a triangle of a part that has one side, and was left as it came
    int64_t pinched;   // a vertex at which parts of a surface touch that share no edge there
} MeshFindings;

// Takes a mesh with only its coordinates, and its triangles or its tets. Where the triangles of a connected
// part disagree, they are made to face outward if it is closed, or else as most do. The caller frees the mesh
// in any case.
bool mesh_complete(Mesh *mesh, MeshFindings *findings);

// About the most bytes that a mesh of this size takes, while it is being completed.
double mesh_bytes(double vertices, double triangles, double tets);
