#include "runtime/domain/mesh_shapes.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/resources.h"
#include "runtime/base/wording.h"
#include "runtime/domain/mesh_geometry.h"
#include "runtime/domain/mesh_neighbours.h"

static bool check_whole(const char *shape, const char *name, double value, int least, Error *error) {
    const int digits =
        fabs(value - round(value)) < 1e-9 * fabs(value) ? 17 : 15; // 0.3/0.1 must not look like 3
    return (isfinite(value) && value >= least && value == floor(value)) ||
           fail(error, STATUS_BAD_INPUT, "the %s's %s must be a whole number, %d or more, not %.*g", shape,
                name, least, digits, value);
}

static bool check_length(const char *shape, const char *name, double value, Error *error) {
    if (!(value > 0) || isinf(value))
        return fail(error, STATUS_BAD_INPUT, "the %s's %s must be positive and finite, not %g", shape, name,
                    value);
    return (value >= MESH_LEAST_LENGTH && value <= MESH_MOST_LENGTH) ||
           fail(error, STATUS_BAD_INPUT, "the %s's %s must be between %g and %g, not %g", shape, name,
                MESH_LEAST_LENGTH, MESH_MOST_LENGTH, value);
}

static bool check_size(const char *shape, double vertices, double triangles, double tets, Error *error) {
    // By Euler's formula, and with every tet on the surface, no set is larger than this.
    if (vertices + triangles + 3 * tets > INT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "the %s would have %.3g %s, which is too many to number", shape,
                    triangles + tets, tets > 0 ? "tets" : "triangles");
    const double bytes = mesh_bytes(vertices, triangles, tets);
    return bytes < 1e7 || bytes <= resources_memory(0) ||
           fail(error, STATUS_BAD_INPUT, "the %s's %.0f vertices would need %s of memory, and there is %s",
                shape, vertices, wording_bytes(bytes).text, wording_bytes(resources_memory(0)).text);
}

static bool finish(Mesh *mesh, const char *shape, bool has_cells, Error *error) {
    MeshFindings findings = {.fault = MESH_OUT_OF_MEMORY};
    if (has_cells && mesh_complete(mesh, &findings))
        return true;
    mesh_free(mesh);
    if (findings.fault == MESH_OUT_OF_MEMORY)
        return fail(error, STATUS_RUN_FAILED, "there is not enough memory for the %s", shape);
    return fail(error, STATUS_BAD_INPUT, "the %s's cells are too thin or too small to compute with", shape);
}

// ---- The sphere ----

// Its vertices are the cyclic shifts of (0, ±1, ±φ), and its faces the triples of neighbours among them.
static bool make_icosahedron(Mesh *mesh) {
    if (!mesh_make_vertices(mesh, 12) || !elements_reserve(&mesh->triangles, 3, 20))
        return false;
    const double golden = (1 + sqrt(5)) / 2, radius = sqrt(1 + golden * golden);
    for (int v = 0; v < 12; v++) {
        mesh->coordinates[(v / 4 + 1) % 3][v] = (v & 1 ? -1 : 1) / radius;
        mesh->coordinates[(v / 4 + 2) % 3][v] = (v & 2 ? -golden : golden) / radius;
    }
    for (int a = 0; a < 12; a++)
        for (int b = a + 1; b < 12; b++)
            for (int c = a + 1; c < 12; c++) {
                const Spot p = mesh_spot(mesh, a), q = mesh_spot(mesh, b), r = mesh_spot(mesh, c);
                if (b != c && spot_dot(p, q) > 0 && spot_dot(q, r) > 0 && spot_dot(r, p) > 0 &&
                    spot_dot(p, spot_cross(q, r)) > 0)
                    elements_add(&mesh->triangles, (int32_t[]){a, b, c, 0});
            }
    return true;
}

// Vertices are numbered as the triangles come to them, so that neighbours stay near each other in memory.
// A triangle's entries in `across` become the middles of its sides once it has been split.
static void split_triangles(const Mesh *coarse, Elements *across, int32_t *renumbered, Mesh *fine) {
    const Elements *triangles = &coarse->triangles;
    int32_t count = 0;
    for (int32_t t = 0; t < triangles->count; t++) {
        int32_t corners[3], middles[3];
        for (int k = 0; k < 3; k++) {
            const int32_t end = triangles->ends[k][t], other = across->ends[k][t];
            const int32_t a = triangles->ends[(k + 1) % 3][t], b = triangles->ends[(k + 2) % 3][t];
            if (renumbered[end] < 0)
                mesh_put(fine, renumbered[end] = count++, mesh_spot(coarse, end));
            corners[k] = renumbered[end];
            if (other > t)
                mesh_put(fine, middles[k] = count++,
                         spot_unit(spot_plus(mesh_spot(coarse, a), mesh_spot(coarse, b))));
            else
                middles[k] = across->ends[(end_holding(triangles, other, a) + 1) % 3][other];
            across->ends[k][t] = middles[k];
        }
        for (int k = 0; k < 3; k++)
            elements_add(&fine->triangles,
                         (int32_t[]){corners[k], middles[(k + 2) % 3], middles[(k + 1) % 3], 0});
        elements_add(&fine->triangles, (int32_t[]){middles[0], middles[1], middles[2], 0});
    }
}

static bool refine_sphere(Mesh *mesh) {
    Mesh coarse = *mesh;
    *mesh = (Mesh){0};
    Stars stars = {0};
    Elements across = {0};
    MeshFindings findings;
    int32_t *renumbered = malloc((size_t)coarse.vertex_count * sizeof *renumbered);
    const bool ok = renumbered && stars_find(&stars, &coarse.triangles, coarse.vertex_count) &&
                    neighbours_find(&across, &coarse.triangles, &stars, &findings) &&
                    mesh_make_vertices(mesh, 2 * coarse.triangles.count + 2) &&
                    elements_reserve(&mesh->triangles, 3, 4 * coarse.triangles.count);
    if (ok) {
        memset(renumbered, -1, (size_t)coarse.vertex_count * sizeof *renumbered);
        split_triangles(&coarse, &across, renumbered, mesh);
    }
    free(renumbered);
    stars_free(&stars);
    elements_free(&across);
    mesh_free(&coarse);
    return ok;
}

bool mesh_sphere(Mesh *mesh, double level, Error *error) {
    enum { MOST_LEVEL = 13 }; // the last whose edges can be numbered
    *mesh = (Mesh){0};
    if (!check_whole("sphere", "level", level, 0, error))
        return false;
    if (level > MOST_LEVEL)
        return fail(error, STATUS_BAD_INPUT,
                    "the sphere's level must be at most %d, not %g: it has 20*4^level triangles, so level 5 "
                    "has 20480",
                    MOST_LEVEL, level);
    const double triangles = 20 * pow(4, level);
    if (!check_size("sphere", triangles / 2 + 2, triangles, 0, error))
        return false;
    bool ok = make_icosahedron(mesh);
    for (int i = 0; ok && i < (int)level; i++)
        ok = refine_sphere(mesh);
    return finish(mesh, "sphere", ok, error);
}

// ---- The rectangle and the box ----

typedef struct MeshLattice {
    const char *shape;
    int rank;
    double sizes[3], cells[3];
    int simplex_count;
    unsigned char simplices[6][MOST_ENDS]; // corners of a cell, with a bit for each axis
} MeshLattice;

static void fill_lattice(Mesh *mesh, Elements *cells, const MeshLattice *lattice) {
    const int32_t along_x = (int32_t)lattice->cells[0] + 1, along_y = (int32_t)lattice->cells[1] + 1;
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        const int32_t place[] = {v % along_x, v / along_x % along_y, v / along_x / along_y};
        bool starts_cell = true;
        for (int axis = 0; axis < lattice->rank; axis++) {
            const bool is_last = place[axis] == lattice->cells[axis];
            const double size = lattice->sizes[axis];
            mesh->coordinates[axis][v] = is_last ? size : size * place[axis] / lattice->cells[axis];
            starts_cell = starts_cell && !is_last;
        }
        for (int s = 0; starts_cell && s < lattice->simplex_count; s++) {
            int32_t ends[MOST_ENDS];
            for (int k = 0; k < MOST_ENDS; k++) {
                const int corner = lattice->simplices[s][k];
                ends[k] = v + (corner & 1) + along_x * ((corner >> 1 & 1) + along_y * (corner >> 2));
            }
            elements_add(cells, ends);
        }
    }
}

static bool make_lattice(Mesh *mesh, const MeshLattice *lattice, Error *error) {
    static const char *const sizes[] = {"width", "height", "depth"};
    static const char *const counts[] = {"number of cells along x", "number of cells along y",
                                         "number of cells along z"};
    *mesh = (Mesh){0};
    const bool is_solid = lattice->rank == 3;
    double vertices = 1, count = lattice->simplex_count;
    for (int axis = 0; axis < (is_solid ? 3 : 2); axis++) {
        if (!check_length(lattice->shape, sizes[axis], lattice->sizes[axis], error) ||
            !check_whole(lattice->shape, counts[axis], lattice->cells[axis], 1, error))
            return false;
        vertices *= lattice->cells[axis] + 1;
        count *= lattice->cells[axis];
    }
    if (!check_size(lattice->shape, vertices, is_solid ? 0 : count, is_solid ? count : 0, error))
        return false;
    Elements *cells = is_solid ? &mesh->tets : &mesh->triangles;
    const bool ok = mesh_make_vertices(mesh, (int64_t)vertices) &&
                    elements_reserve(cells, lattice->rank + 1, (int64_t)count);
    if (ok)
        fill_lattice(mesh, cells, lattice);
    return finish(mesh, lattice->shape, ok, error);
}

bool mesh_rectangle(Mesh *mesh, double w, double h, double nx, double ny, Error *error) {
    const MeshLattice lattice = {"rectangle", 2, {w, h}, {nx, ny}, 2, {{0, 1, 3}, {0, 3, 2}}};
    return make_lattice(mesh, &lattice, error);
}

// Kuhn's division: a tet for each order of the axes. It cuts opposite faces alike, so the cells conform.
bool mesh_box(Mesh *mesh, double w, double h, double d, double nx, double ny, double nz, Error *error) {
    const MeshLattice lattice = {
        "box",     3,
        {w, h, d}, {nx, ny, nz},
        6,         {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}};
    return make_lattice(mesh, &lattice, error);
}
