// Cutting a polygon into triangles. It may be concave, bent, or have corners in line.
#pragma once

#include "runtime/domain/mesh_geometry.h"

enum { MOST_POLYGON_CORNERS = 20000 }; // since the time may grow as their square

typedef struct PolygonCutter PolygonCutter;

PolygonCutter *polygon_cutter_new(int most_corners); // null if memory runs out
void polygon_cutter_free(PolygonCutter *cutter);

typedef enum PolygonCut {
    POLYGON_CUT,
    POLYGON_TWISTED, // cut too, though along its mean normal its sides seem to cross
    POLYGON_FLAT,
    POLYGON_CROSSED,
} PolygonCut;

// Adds count - 2 triangles, for which there must be room. Seen along the polygon's mean normal, they are its
// constrained Delaunay triangulation, whose least angle is the largest that any has.
PolygonCut polygon_cut(PolygonCutter *cutter, const Spot *spots, const int32_t *corners, int count,
                       Elements *triangles);
