// What the tests of meshes share: a check of all that a Mesh promises, and files to read.
#pragma once

#include "runtime/domain/mesh_geometry.h" // before cmocka, whose macro `fail` would break the runtime's
#include "runtime/io/input/content.h"
#include "runtime/io/mesh/mesh_reader.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct MeshMeasures {
    double area, enclosed, tet_volume; // the second by the divergence theorem
    double least_area;
    int64_t euler, boundary_vertices;
    int64_t clashing_hinges; // whose two triangles face different ways
} MeshMeasures;

// Asserts that the sets agree with each other, by sorting and searching.
MeshMeasures mesh_measure(const Mesh *mesh);

void assert_close(double found, double expected);

typedef struct MeshTrial {
    bool ok;
    Mesh mesh;
    MeshNotes notes;
    Error error;
} MeshTrial;

// Reads these bytes as a file with that ending. The caller frees the mesh.
MeshTrial mesh_try(const char *ending, const void *bytes, size_t size);

void assert_mesh_note(const MeshNotes *notes, const char *words);
