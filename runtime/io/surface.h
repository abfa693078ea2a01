// A field as triangles in space, for OBJ files and shaded pictures.
#pragma once

#include "runtime/base/error.h"
#include "runtime/io/space.h"

typedef struct SurfaceVertex {
    Triple position, normal; // the normal has length 1
    double value;            // of the field
} SurfaceVertex;

typedef struct SurfaceTriangle {
    int64_t corners[3]; // anticlockwise, seen from where the normals point
} SurfaceTriangle;

// All zeros is empty.
typedef struct Surface {
    SurfaceVertex *vertices;
    SurfaceTriangle *triangles;
    int64_t vertex_count, triangle_count;
} Surface;

// With two axes, a vertex for each of the array's points: where the frame's `points` say, or else at the
// height of its value, with normals up. With three, where the array equals the style's level, which is 0
// unless it is given; normals point to lower values. Missing points leave holes. It must be freed in any
// case.
bool surface_build(Surface *surface, const Frame *frame, const FrameItem *array, Error *error);
void surface_free(Surface *surface);
