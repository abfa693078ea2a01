#include "tests/unit/mesh_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Triple {
    int32_t ends[3];
} Triple;

static int compare_triples(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Triple));
}

// From the lowest end, in the same sense.
static Triple triple_of(int32_t a, int32_t b, int32_t c) {
    return a <= b && a <= c ? (Triple){{a, b, c}} : triple_of(b, c, a);
}

static bool holds(const Triple *sorted, int64_t count, Triple wanted) {
    return bsearch(&wanted, sorted, (size_t)count, sizeof wanted, compare_triples) != NULL;
}

static int64_t edge_key(const Elements *edges, int64_t e) {
    return (int64_t)edges->ends[0][e] << 32 | edges->ends[1][e];
}

static int64_t find_edge(const Elements *edges, int64_t a, int64_t b) {
    const int64_t key = a < b ? a << 32 | b : b << 32 | a;
    int64_t low = 0;
    for (int64_t high = edges->count; high - low > 1;)
        *(edge_key(edges, (low + high) / 2) <= key ? &low : &high) = (low + high) / 2;
    assert_int_equal(edge_key(edges, low), key);
    return low;
}

// Gives how many of the elements each edge is in.
static int *count_uses(const Mesh *mesh, const Elements *elements) {
    int *uses = test_calloc((size_t)mesh->edges.count, sizeof *uses);
    for (int64_t e = 0; e < elements->count; e++)
        for (int k = 0; k < elements_end_count(elements); k++)
            for (int j = 0; j < k; j++)
                uses[find_edge(&mesh->edges, elements->ends[j][e], elements->ends[k][e])]++;
    return uses;
}

static void check_edges(const Mesh *mesh, MeshMeasures *measures) {
    const bool is_solid = mesh->tets.count > 0;
    int *in_triangles = count_uses(mesh, &mesh->triangles), *in_tets = count_uses(mesh, &mesh->tets);
    int *kinds = test_calloc((size_t)mesh->vertex_count, sizeof *kinds);
    enum { USED = 1, ON_BOUNDARY = 2 };
    int64_t hinges = 0;
    for (int64_t e = 0; e < mesh->edges.count; e++) {
        assert_true(e == 0 || edge_key(&mesh->edges, e - 1) < edge_key(&mesh->edges, e));
        assert_true(is_solid ? in_tets[e] > 0 : in_triangles[e] == 1 || in_triangles[e] == 2);
        hinges += in_triangles[e] / 2;
        for (int k = 0; k < 2; k++) {
            assert_in_range(mesh->edges.ends[k][e], 0, mesh->vertex_count - 1);
            kinds[mesh->edges.ends[k][e]] |=
                USED | ON_BOUNDARY * (is_solid ? in_triangles[e] > 0 : in_triangles[e] == 1);
        }
    }
    assert_int_equal(mesh->hinges.count, hinges);
    for (int64_t v = 0; v < mesh->vertex_count; v++) {
        assert_int_equal(kinds[v], USED | ON_BOUNDARY * mesh->is_on_boundary[v]);
        measures->boundary_vertices += mesh->is_on_boundary[v];
    }
    test_free(in_triangles);
    test_free(in_tets);
    test_free(kinds);
}

static void check_hinges(const Mesh *mesh, MeshMeasures *measures) {
    const int64_t count = mesh->triangles.count;
    int32_t *const *ends = mesh->triangles.ends;
    Triple *sorted = test_calloc((size_t)count, sizeof *sorted);
    for (int64_t t = 0; t < count; t++)
        sorted[t] = triple_of(ends[0][t], ends[1][t], ends[2][t]);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_triples);
    ends = mesh->hinges.ends;
    for (int64_t h = 0; h < mesh->hinges.count; h++) {
        const int32_t a = ends[0][h], b = ends[1][h], c = ends[2][h], d = ends[3][h];
        const bool clashes = !holds(sorted, count, triple_of(b, a, d));
        assert_true(c != d && holds(sorted, count, triple_of(a, b, c)));
        assert_true(!clashes || holds(sorted, count, triple_of(a, b, d)));
        measures->clashing_hinges += clashes;
    }
    test_free(sorted);
}

static Spot arm_of(const Mesh *mesh, const Elements *elements, int64_t e, int k) {
    return spot_minus(mesh_spot(mesh, elements->ends[k][e]), mesh_spot(mesh, elements->ends[0][e]));
}

MeshMeasures mesh_measure(const Mesh *mesh) {
    MeshMeasures measures = {.least_area = INFINITY};
    check_edges(mesh, &measures);
    check_hinges(mesh, &measures);
    const Elements *triangles = &mesh->triangles, *tets = &mesh->tets;
    for (int64_t t = 0; t < triangles->count; t++) {
        const Spot normal = spot_cross(arm_of(mesh, triangles, t, 1), arm_of(mesh, triangles, t, 2));
        measures.area += spot_norm(normal) / 2;
        measures.least_area = fmin(measures.least_area, spot_norm(normal) / 2);
        measures.enclosed += spot_dot(normal, mesh_spot(mesh, triangles->ends[0][t])) / 6;
    }
    for (int64_t t = 0; t < tets->count; t++) {
        const double volume = spot_dot(spot_cross(arm_of(mesh, tets, t, 1), arm_of(mesh, tets, t, 2)),
                                       arm_of(mesh, tets, t, 3)) /
                              6;
        assert_true(volume > 0);
        measures.tet_volume += volume;
    }
    assert_true(measures.least_area > 0 && isfinite(measures.area));
    const int64_t faces = tets->count > 0 ? (4 * tets->count + triangles->count) / 2 : triangles->count;
    measures.euler = mesh->vertex_count - mesh->edges.count + faces - tets->count;
    return measures;
}

void assert_close(double found, double expected) {
    if (!(fabs(found - expected) <= 1e-11 * (1 + fabs(expected))))
        fail_msg("found %.17g, expected %.17g", found, expected);
}

MeshTrial mesh_try(const char *ending, const void *bytes, size_t size) {
    const char *folder = getenv("TMPDIR");
    char path[512];
    snprintf(path, sizeof path, "%s/courant-mesh-XXXXXX%s", folder ? folder : "/tmp", ending);
    const int descriptor = mkstemps(path, (int)strlen(ending));
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, size), size);
    close(descriptor);
    MeshTrial trial = {0};
    trial.ok = mesh_read(&trial.mesh, path, &trial.notes, &trial.error);
    unlink(path);
    assert_int_equal(trial.error.status, trial.ok ? STATUS_DONE : STATUS_RUN_FAILED);
    if (!trial.ok)
        assert_null(trial.mesh.coordinates[0]);
    return trial;
}

void assert_mesh_note(const MeshNotes *notes, const char *words) {
    for (int i = 0; i < notes->count; i++)
        if (strstr(notes->sentences[i], words))
            return;
    fail_msg("no note says \"%s\"; the first is \"%s\"", words, notes->count > 0 ? notes->sentences[0] : "");
}
