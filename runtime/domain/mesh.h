// A mesh of triangles or tetrahedra in its rest shape, with all the sets of elements that it brings.
#pragma once

#include <stdint.h>

#include "runtime/base/error.h"

enum { MOST_ENDS = 4 };

// Element e joins the vertices ends[0][e], ends[1][e] and so on.
typedef struct Elements {
    int64_t count;
    int32_t *ends[MOST_ENDS];
} Elements;

// All zeros is the empty mesh. Every vertex is in some element, and no element is degenerate.
typedef struct Mesh {
    int64_t vertex_count;
    double *coordinates[3];
    bool *is_on_boundary; // by vertex: on a surface's rim, or on a solid's surface
    Elements edges;       // each once, with a < b, sorted
    Elements triangles;   // of a solid, those of its surface, counterclockwise from outside
    Elements hinges;      // an inner edge a b of the triangles, where a b c and b a d are the two
    Elements tets;        // with positive volume; none in a surface
} Mesh;

void mesh_free(Mesh *mesh);
