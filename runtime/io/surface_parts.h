// The inside of surface_build, for surface.c, surface_sheet.c and surface_level.c.
#pragma once

#include <math.h>

#include "runtime/io/bytes.h"
#include "runtime/io/points.h"
#include "runtime/io/surface.h"

// A surface while it grows.
typedef struct Mesh {
    Bytes vertices, triangles;
} Mesh;

static inline bool mesh_is_sound(const Mesh *mesh) {
    return !mesh->vertices.out_of_memory && !mesh->triangles.out_of_memory;
}

Surface mesh_view(const Mesh *mesh); // until more is added

int64_t mesh_add_vertex(Mesh *mesh, SurfaceVertex vertex);    // gives its index
void mesh_add_triangle(Mesh *mesh, SurfaceTriangle triangle); // unless it has no area

// The triangle's normal, times twice its area.
Triple surface_area_vector(const Surface *surface, SurfaceTriangle triangle);

// Whether the axis is an angle that goes all the way round, so that its last points lie beside its first.
bool surface_axis_is_turn(const Frame *frame, int axis);

// For two axes and for three. Both give false if their own memory runs out.
bool surface_add_sheet(Mesh *mesh, const Frame *frame, const FrameItem *array);
bool surface_add_level(Mesh *mesh, const Frame *frame, const FrameItem *array);

// a + factor b
static inline Triple surface_plus(Triple a, double factor, Triple b) {
    return (Triple){{a.at[0] + factor * b.at[0], a.at[1] + factor * b.at[1], a.at[2] + factor * b.at[2]}};
}

static inline double surface_length(Triple vector) {
    return hypot(hypot(vector.at[0], vector.at[1]), vector.at[2]);
}

// Of length 1, or `otherwise` if the vector has no direction.
Triple surface_direction(Triple vector, Triple otherwise);
