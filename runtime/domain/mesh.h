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

void mesh_free(Mesh *mesh); // leaves it empty

// ---- For those who make meshes. These give false if memory runs out. ----

bool mesh_make_vertices(Mesh *mesh, int64_t count);
bool elements_reserve(Elements *elements, int end_count, int64_t room); // with none in it yet
void elements_free(Elements *elements);

static inline int elements_end_count(const Elements *elements) {
    return elements->ends[3] ? 4 : 2 + (elements->ends[2] != 0);
}

// Adds an element, for which there must be room.
static inline void elements_add(Elements *elements, const int32_t ends[static MOST_ENDS]) {
    for (int k = 0; k < MOST_ENDS && elements->ends[k]; k++)
        elements->ends[k][elements->count] = ends[k];
    elements->count++;
}
