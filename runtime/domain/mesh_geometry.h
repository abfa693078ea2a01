// Points in space, and the shape of a mesh's elements at rest.
#pragma once

#include <math.h>

#include "runtime/domain/mesh.h"

// Within these, a product of a few lengths neither overflows nor vanishes.
#define MESH_LEAST_LENGTH 1e-30
#define MESH_MOST_LENGTH 1e30

typedef struct Spot {
    double x, y, z;
} Spot;

static inline Spot spot_minus(Spot a, Spot b) {
    return (Spot){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Spot spot_plus(Spot a, Spot b) {
    return (Spot){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Spot spot_cross(Spot a, Spot b) {
    return (Spot){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double spot_dot(Spot a, Spot b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double spot_norm(Spot a) {
    return sqrt(spot_dot(a, a));
}

static inline Spot spot_unit(Spot a) {
    const double norm = spot_norm(a);
    return (Spot){a.x / norm, a.y / norm, a.z / norm};
}

static inline Spot mesh_spot(const Mesh *mesh, int64_t vertex) {
    return (Spot){mesh->coordinates[0][vertex], mesh->coordinates[1][vertex], mesh->coordinates[2][vertex]};
}

static inline void mesh_put(Mesh *mesh, int64_t vertex, Spot spot) {
    mesh->coordinates[0][vertex] = spot.x;
    mesh->coordinates[1][vertex] = spot.y;
    mesh->coordinates[2][vertex] = spot.z;
}

// About the least height of a triangle or a tet over its longest edge. It is negative for a tet that is
// inside out, and 0 for an element that is flat but for rounding.
double mesh_thickness(const Mesh *mesh, const Elements *elements, int64_t element);

// Of the tet between a triangle and a tip; positive if the triangle faces away from the tip.
double mesh_cone_volume(const Mesh *mesh, int64_t triangle, Spot tip);
