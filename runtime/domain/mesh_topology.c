#include "runtime/domain/mesh_topology.h"

#include <stdlib.h>

#include "runtime/domain/mesh_geometry.h"
#include "runtime/domain/mesh_neighbours.h"

// Swapping the last two ends turns a cell round.
static void swap_last_ends(Elements *elements, int64_t element) {
    const int last = elements_end_count(elements) - 1;
    const int32_t kept = elements->ends[last][element];
    elements->ends[last][element] = elements->ends[last - 1][element];
    elements->ends[last - 1][element] = kept;
}

static void turn_round(Elements *cells, int64_t cell, MeshFindings *findings) {
    swap_last_ends(cells, cell);
    if (findings->turned_count++ == 0 || cell < findings->first_turned)
        findings->first_turned = cell;
}

static bool check_shapes(const Mesh *mesh, Elements *cells, MeshFindings *findings) {
    for (int32_t e = 0; e < cells->count; e++) {
        const double thickness = mesh_thickness(mesh, cells, e);
        if (thickness == 0) {
            findings->fault = MESH_FLAT;
            findings->culprits[0] = e;
            return false;
        }
        if (thickness < 0)
            turn_round(cells, e, findings);
        if (fabs(thickness) < findings->least_thickness) {
            findings->least_thickness = fabs(thickness);
            findings->thinnest = e;
        }
    }
    return true;
}

// ---- Edges ----

static int compare_vertices(const void *left, const void *right) {
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static void sort_vertices(int32_t *vertices, int64_t count) {
    if (count > 16) {
        qsort(vertices, (size_t)count, sizeof *vertices, compare_vertices);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        const int32_t vertex = vertices[i];
        int64_t place = i;
        for (; place > 0 && vertices[place - 1] > vertex; place--)
            vertices[place] = vertices[place - 1];
        vertices[place] = vertex;
    }
}

// Room is taken for every edge of every cell, but only the pages that are used cost memory.
static bool find_edges(Elements *edges, const Elements *cells, const Stars *stars) {
    const int end_count = elements_end_count(cells);
    int32_t *seen_from = calloc((size_t)stars->vertex_count + 1, sizeof *seen_from);
    const bool ok = seen_from && elements_reserve(edges, 2, cells->count * end_count * (end_count - 1) / 2);
    for (int32_t v = 0; ok && v < stars->vertex_count; v++) {
        const int64_t start = edges->count;
        for (int64_t i = stars->first[v]; i < stars->first[v + 1]; i++)
            for (int k = 0; k < end_count; k++) {
                const int32_t end = cells->ends[k][stars->cells[i]];
                if (end > v && seen_from[end] != v + 1) {
                    seen_from[end] = v + 1;
                    edges->ends[0][edges->count] = v;
                    edges->ends[1][edges->count++] = end;
                }
            }
        sort_vertices(edges->ends[1] + start, edges->count - start);
    }
    for (int k = 0; ok && k < 2; k++) {
        int32_t *fitted = realloc(edges->ends[k], ((size_t)edges->count + 1) * sizeof *fitted);
        edges->ends[k] = fitted ? fitted : edges->ends[k];
    }
    free(seen_from);
    return ok;
}

// ---- Surfaces ----

// Whether a triangle and its neighbour opposite end k go along their edge in opposite directions.
static bool agrees(const Elements *triangles, const Elements *across, int32_t triangle, int k) {
    const int32_t other = across->ends[k][triangle];
    const int j = end_holding(across, other, triangle);
    return triangles->ends[(k + 1) % 3][triangle] != triangles->ends[(j + 1) % 3][other];
}

// A connected part of a surface. Each triangle has the side 1 if it faces as the first does, or else -1.
typedef struct Patch {
    int32_t *triangles;
    int8_t *sides; // by the mesh's triangle; 0 until one is reached
    int64_t size, vote;
    bool has_one_side, has_rim;
} Patch;

static void spread_patch(Patch *patch, const Elements *triangles, const Elements *across, int32_t seed) {
    *patch = (Patch){patch->triangles, patch->sides, .size = 1};
    patch->triangles[0] = seed;
    patch->sides[seed] = 1;
    for (int64_t i = 0; i < patch->size; i++) {
        const int32_t triangle = patch->triangles[i];
        const int8_t own = patch->sides[triangle];
        patch->vote += own;
        for (int k = 0; k < 3; k++) {
            const int32_t other = across->ends[k][triangle];
            patch->has_rim |= other < 0;
            if (other < 0)
                continue;
            const int8_t side = (int8_t)(agrees(triangles, across, triangle, k) ? own : -own);
            if (!patch->sides[other]) {
                patch->sides[other] = side;
                patch->triangles[patch->size++] = other;
            }
            patch->has_one_side |= patch->sides[other] != side;
        }
    }
}

// Triangles that all agree are believed, since they may line a cavity.
static int choose_side(const Patch *patch, const Mesh *mesh) {
    if (patch->has_rim || patch->vote == patch->size)
        return patch->vote < 0 ? -1 : 1;
    const Spot tip = mesh_spot(mesh, mesh->triangles.ends[0][patch->triangles[0]]);
    double volume = 0;
    for (int64_t i = 0; i < patch->size; i++)
        volume += patch->sides[patch->triangles[i]] * mesh_cone_volume(mesh, patch->triangles[i], tip);
    return volume < 0 ? -1 : 1;
}

static bool orient(Mesh *mesh, Elements *across, MeshFindings *findings) {
    Elements *triangles = &mesh->triangles;
    Patch patch = {.triangles = calloc((size_t)triangles->count + 1, sizeof *patch.triangles),
                   .sides = calloc((size_t)triangles->count + 1, sizeof *patch.sides)};
    const bool ok = patch.triangles && patch.sides;
    for (int32_t seed = 0; ok && seed < triangles->count; seed++) {
        if (patch.sides[seed])
            continue;
        spread_patch(&patch, triangles, across, seed);
        if (patch.has_one_side) {
            findings->one_sided = seed;
            continue;
        }
        const int side = choose_side(&patch, mesh);
        for (int64_t i = 0; i < patch.size; i++)
            if (patch.sides[patch.triangles[i]] != side) {
                turn_round(triangles, patch.triangles[i], findings);
                swap_last_ends(across, patch.triangles[i]);
            }
    }
    free(patch.triangles);
    free(patch.sides);
    return ok;
}

// How many triangles are met in walking round a vertex from `start`, one way and then, from a rim, the other.
static int64_t count_fan(const Elements *triangles, const Elements *across, int32_t vertex, int32_t start) {
    int64_t count = 1;
    for (int way = 1; way <= 2; way++) {
        int32_t last = start, next = across->ends[(end_holding(triangles, start, vertex) + way) % 3][start];
        for (; next >= 0 && next != start; count++) {
            const int way_out = 3 - end_holding(triangles, next, vertex) - end_holding(across, next, last);
            last = next;
            next = across->ends[way_out][next];
        }
        if (next == start)
            break;
    }
    return count;
}

static int64_t find_pinch(const Elements *triangles, const Elements *across, const Stars *stars) {
    for (int32_t v = 0; v < stars->vertex_count; v++)
        if (count_fan(triangles, across, v, stars->cells[stars->first[v]]) <
            stars->first[v + 1] - stars->first[v])
            return v;
    return -1;
}

static bool find_hinges_and_rim(Mesh *mesh, const Elements *across) {
    int32_t *const *ends = mesh->triangles.ends;
    if (!elements_reserve(&mesh->hinges, 4, mesh->triangles.count * 3 / 2))
        return false;
    for (int32_t t = 0; t < mesh->triangles.count; t++)
        for (int k = 0; k < 3; k++) {
            const int32_t other = across->ends[k][t], a = ends[(k + 1) % 3][t], b = ends[(k + 2) % 3][t];
            if (other < 0)
                mesh->is_on_boundary[a] = mesh->is_on_boundary[b] = true;
            else if (other > t)
                elements_add(&mesh->hinges,
                             (int32_t[]){a, b, ends[k][t], ends[end_holding(across, other, t)][other]});
        }
    return true;
}

// ---- Solids ----

// The face opposite end k, counterclockwise from outside.
static void face_of(const Elements *tets, int64_t tet, int k, int32_t face[static MOST_ENDS]) {
    static const int ends[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (int i = 0; i < 3; i++)
        face[i] = tets->ends[ends[k][i]][tet];
}

static bool has_even_order(const Elements *tets, int64_t tet, int k) {
    int32_t face[MOST_ENDS];
    face_of(tets, tet, k, face);
    return (face[0] < face[1]) + (face[1] < face[2]) + (face[2] < face[0]) == 2;
}

// Also counts the faces on the surface.
static bool check_overlaps(const Elements *tets, const Elements *across, int64_t *faces,
                           MeshFindings *findings) {
    for (int32_t t = 0; t < tets->count; t++)
        for (int k = 0; k < 4; k++) {
            const int32_t other = across->ends[k][t];
            *faces += other < 0;
            if (other > t &&
                has_even_order(tets, t, k) == has_even_order(tets, other, end_holding(across, other, t))) {
                findings->fault = MESH_TANGLED;
                findings->culprits[0] = t;
                findings->culprits[1] = other;
                return false;
            }
        }
    return true;
}

// The tip of the face on the other side of an edge of the surface is found by walking
// round the edge through the solid. So an edge at which two parts of the solid touch has a hinge for each.
static int32_t tip_beyond(const Elements *tets, const Elements *across, int32_t tet, const int32_t edge[2],
                          int32_t tip) {
    for (;;) {
        const int32_t next = across->ends[end_holding(tets, tet, tip)][tet];
        tip = tets->ends[0][tet] ^ tets->ends[1][tet] ^ tets->ends[2][tet] ^ tets->ends[3][tet] ^ edge[0] ^
              edge[1] ^ tip;
        if (next < 0)
            return tip;
        tet = next;
    }
}

static void add_face(Mesh *mesh, const Elements *across, int32_t tet, int k) {
    int32_t face[MOST_ENDS] = {0};
    face_of(&mesh->tets, tet, k, face);
    elements_add(&mesh->triangles, face);
    for (int i = 0; i < 3; i++) {
        int32_t hinge[] = {face[i], face[(i + 1) % 3], face[(i + 2) % 3], 0};
        mesh->is_on_boundary[face[i]] = true;
        if (hinge[0] < hinge[1]) {
            hinge[3] = tip_beyond(&mesh->tets, across, tet, hinge, hinge[2]);
            elements_add(&mesh->hinges, hinge);
        }
    }
}

static bool find_surface(Mesh *mesh, const Elements *across, MeshFindings *findings) {
    int64_t faces = 0;
    if (!check_overlaps(&mesh->tets, across, &faces, findings) ||
        !elements_reserve(&mesh->triangles, 3, faces) || !elements_reserve(&mesh->hinges, 4, faces * 3 / 2))
        return false;
    for (int32_t t = 0; t < mesh->tets.count; t++)
        for (int k = 0; k < 4; k++)
            if (across->ends[k][t] < 0)
                add_face(mesh, across, t, k);
    return true;
}

bool mesh_complete(Mesh *mesh, MeshFindings *findings) {
    *findings = (MeshFindings){.fault = MESH_OUT_OF_MEMORY,
                               .culprits = {-1, -1, -1},
                               .first_turned = -1,
                               .thinnest = -1,
                               .least_thickness = INFINITY,
                               .one_sided = -1,
                               .pinched = -1};
    const bool is_solid = mesh->tets.count > 0;
    Elements *cells = is_solid ? &mesh->tets : &mesh->triangles;
    Stars stars = {0};
    Elements across = {0};
    mesh->is_on_boundary = calloc((size_t)mesh->vertex_count + 1, sizeof *mesh->is_on_boundary);
    bool ok = mesh->is_on_boundary && check_shapes(mesh, cells, findings) &&
              stars_find(&stars, cells, mesh->vertex_count) && find_edges(&mesh->edges, cells, &stars) &&
              neighbours_find(&across, cells, &stars, findings);
    if (ok && !is_solid)
        findings->pinched = find_pinch(cells, &across, &stars);
    stars_free(&stars);
    if (is_solid)
        ok = ok && find_surface(mesh, &across, findings);
    else
        ok = ok && orient(mesh, &across, findings) && find_hinges_and_rim(mesh, &across);
    elements_free(&across);
    return ok;
}

double mesh_bytes(double vertices, double triangles, double tets) {
    return 48 * vertices + 80 * triangles + 64 * tets;
}
