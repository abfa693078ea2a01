// Where a field on three axes has a given value, by marching tetrahedra. Every box of eight points is cut
// into the same six, so that neighbours agree on their common face and the surface has no cracks.
#include <stdlib.h>

#include "runtime/io/surface_parts.h"

// A box's corner is a set of axes, along each of which it lies one point further on. So is an edge's
// direction.
typedef unsigned Corner;

enum { CORNERS = 8, TETRAHEDRA = 6, PLANES = 3 };

// All right-handed. Of any two corners of one, the first is a subset of the second or the other way round.
static const Corner tetrahedra[TETRAHEDRA][4] = {{0, 1, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7},
                                                 {0, 5, 1, 7}, {0, 3, 2, 7}, {0, 6, 4, 7}};

// Vertices keep this share of an edge from its ends, where several would meet and triangles would collapse.
static const double clearance = 1e-3;

// On an axis that closes, it may lie one turn before or beyond the array.
typedef struct Index {
    int64_t at[COURANT_MAX_AXES];
} Index;

// The vertices on the edges that start in one plane of points, counted from 1.
typedef struct EdgePlane {
    int64_t *vertices;
    int64_t last_stale; // those up to this were left by an earlier plane
} EdgePlane;

typedef struct Level {
    Mesh *mesh;
    const Frame *frame;
    double level;
    Points values;
    const double *coordinates[COURANT_MAX_AXES];
    bool is_closed[COURANT_MAX_AXES];
    EdgePlane planes[PLANES]; // the first, which a seam comes back to, and two that take turns
} Level;

typedef struct Box {
    Index start;
    double values[CORNERS];
} Box;

// ---- Points ----

static Index moved(Index index, Corner corner) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        index.at[axis] += (corner >> axis) & 1U;
    return index;
}

static int64_t turns_of(const Level *level, Index index, int axis) {
    return (index.at[axis] >= level->values.count[axis]) - (index.at[axis] < 0);
}

static Index wrapped(const Level *level, Index index) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        index.at[axis] -= turns_of(level, index, axis) * level->values.count[axis];
    return index;
}

static double value_at(const Level *level, Index index) {
    const Index inside = wrapped(level, index);
    return points_at(&level->values, inside.at[0], inside.at[1], inside.at[2]);
}

static Triple coordinates_at(const Level *level, Index index) {
    const Index inside = wrapped(level, index);
    Triple coordinates;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        coordinates.at[axis] =
            level->coordinates[axis][inside.at[axis]] + 2 * M_PI * (double)turns_of(level, index, axis);
    return coordinates;
}

static Triple way_between(const Level *level, Index from, Index to) {
    return surface_plus(space_point(level->frame, coordinates_at(level, to)), -1,
                        space_point(level->frame, coordinates_at(level, from)));
}

// The point itself, if it has none on that side.
static Index neighbour(const Level *level, Index index, int axis, int side) {
    Index next = index;
    next.at[axis] += side;
    const bool is_on_grid = level->is_closed[axis] || turns_of(level, next, axis) == 0;
    return is_on_grid && isfinite(value_at(level, next)) ? next : index;
}

// The axes cross at right angles in every geometry, so the slopes along them add up to the gradient.
static Triple downhill_at(const Level *level, Index index) {
    Triple downhill = {0};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const Index before = neighbour(level, index, axis, -1), after = neighbour(level, index, axis, 1);
        const Triple way = way_between(level, before, after);
        const double square = way.at[0] * way.at[0] + way.at[1] * way.at[1] + way.at[2] * way.at[2];
        if (square > 0)
            downhill =
                surface_plus(downhill, (value_at(level, before) - value_at(level, after)) / square, way);
    }
    return downhill;
}

// ---- Vertices ----

static Triple between(Triple from, Triple to, double share) {
    return surface_plus(from, share, surface_plus(to, -1, from));
}

static SurfaceVertex crossing(const Level *level, Index from, Index to) {
    const double start = value_at(level, from), end = value_at(level, to);
    const double share = fmin(fmax((level->level - start) / (end - start), clearance), 1 - clearance);
    const Triple place = between(coordinates_at(level, from), coordinates_at(level, to), share);
    const Triple downhill =
        between(downhill_at(level, wrapped(level, from)), downhill_at(level, wrapped(level, to)), share);
    const Triple edge = start > end ? way_between(level, from, to) : way_between(level, to, from);
    return (SurfaceVertex){.position = space_point(level->frame, place),
                           .normal =
                               surface_direction(downhill, surface_direction(edge, (Triple){{0, 0, 1}})),
                           .value = level->level};
}

static EdgePlane *plane_at(Level *level, int64_t k) {
    return &level->planes[k == 0 ? 0 : 1 + k % 2];
}

static int64_t vertex_between(Level *level, const Box *box, Corner a, Corner b) {
    const Index from = wrapped(level, moved(box->start, a & b));
    const Corner direction = a ^ b;
    const EdgePlane *plane = plane_at(level, from.at[2]);
    int64_t *number =
        &plane->vertices[(from.at[1] * level->values.count[0] + from.at[0]) * CORNERS + direction];
    if (*number <= plane->last_stale)
        *number = 1 + mesh_add_vertex(level->mesh, crossing(level, from, moved(from, direction)));
    return *number - 1;
}

// ---- Triangles ----

// A tetrahedron's corners, with those above the level first.
typedef struct Sorted {
    Corner corners[4];
    int high_count;
    bool is_mirrored;
} Sorted;

static Sorted sort_corners(const Level *level, const Box *box, const Corner corners[4]) {
    Sorted sorted = {0};
    for (int i = 0; i < 4; i++) {
        sorted.corners[i] = corners[i];
        if (box->values[corners[i]] <= level->level)
            continue;
        sorted.is_mirrored ^= i != sorted.high_count;
        sorted.corners[i] = sorted.corners[sorted.high_count];
        sorted.corners[sorted.high_count++] = corners[i];
    }
    return sorted;
}

static void cut_tetrahedron(Level *level, const Box *box, const Corner corners[4]) {
    // By the count of high corners: the edges that are crossed, anticlockwise as the low corners see them.
    static const struct {
        int count, edges[4][2];
    } cuts[5] = {[1] = {3, {{0, 1}, {0, 2}, {0, 3}}},
                 [2] = {4, {{0, 2}, {0, 3}, {1, 3}, {1, 2}}},
                 [3] = {3, {{0, 3}, {1, 3}, {2, 3}}}};
    for (int i = 0; i < 4; i++)
        if (!isfinite(box->values[corners[i]]))
            return;
    const Sorted sorted = sort_corners(level, box, corners);
    const int count = cuts[sorted.high_count].count;
    int64_t ring[4] = {0};
    for (int i = 0; i < count; i++) {
        const int *edge = cuts[sorted.high_count].edges[sorted.is_mirrored ? count - 1 - i : i];
        ring[i] = vertex_between(level, box, sorted.corners[edge[0]], sorted.corners[edge[1]]);
    }
    for (int last = 2; last < count; last++)
        mesh_add_triangle(level->mesh, (SurfaceTriangle){{ring[0], ring[last - 1], ring[last]}});
}

// The first axis is never an angle, so a row does not close.
static void cut_row(Level *level, int64_t j, int64_t k) {
    const Points *values = &level->values;
    const int64_t rows[] = {j, (j + 1) % values->count[1]}, planes[] = {k, (k + 1) % values->count[2]};
    for (int64_t i = 0; i + 1 < values->count[0]; i++) {
        Box box = {.start = {{i, j, k}}};
        int high_count = 0;
        for (Corner corner = 0; corner < CORNERS; corner++) {
            box.values[corner] =
                points_at(values, i + (corner & 1U), rows[corner / 2 % 2], planes[corner / 4]);
            high_count += box.values[corner] > level->level;
        }
        for (int t = 0; high_count % CORNERS != 0 && t < TETRAHEDRA; t++)
            cut_tetrahedron(level, &box, tetrahedra[t]);
    }
}

static void cut_layers(Level *level) {
    const int64_t *count = level->values.count;
    for (int64_t k = 0; k < count[2] - !level->is_closed[2] && mesh_is_sound(level->mesh); k++) {
        if (k + 1 < count[2])
            plane_at(level, k + 1)->last_stale = mesh_view(level->mesh).vertex_count;
        for (int64_t j = 0; j < count[1] - !level->is_closed[1]; j++)
            cut_row(level, j, k);
    }
}

bool surface_add_level(Mesh *mesh, const Frame *frame, const FrameItem *array) {
    Level level = {.mesh = mesh,
                   .frame = frame,
                   .level = frame->style.has_level ? frame->style.level : 0,
                   .values = points_of(frame, array)};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        level.coordinates[axis] = frame_coordinates(frame, array->stagger, axis);
        level.is_closed[axis] = surface_axis_is_turn(frame, axis);
    }
    const size_t plane_size = (size_t)(level.values.count[0] * level.values.count[1]) * CORNERS;
    int64_t *edges = calloc(PLANES * plane_size, sizeof *edges);
    if (!edges)
        return false;
    for (size_t i = 0; i < PLANES; i++)
        level.planes[i].vertices = edges + i * plane_size;
    cut_layers(&level);
    free(edges);
    return true;
}
