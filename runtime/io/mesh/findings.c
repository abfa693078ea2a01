#include "runtime/io/mesh/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/io/decimal.h"
#include "runtime/io/mesh/weld.h"

static bool is_whole(const MeshDraft *draft, int64_t cell) {
    return draft_cells(draft)[cell].corner_count == 3 + draft->is_solid;
}

bool findings_refuse(const MeshDraft *draft, const MeshFindings *findings, const int32_t *origins,
                     Error *error) {
    CellName names[3] = {0};
    for (int i = 0; i < 3 && findings->culprits[i] >= 0; i++)
        names[i] = draft_name(draft, origins[findings->culprits[i]]);
    const char *a = names[0].text, *b = names[1].text, *c = names[2].text;
    const int32_t *culprits = findings->culprits;
    if (culprits[1] >= 0 && culprits[2] < 0 && origins[culprits[0]] == origins[culprits[1]])
        return fail(error, STATUS_RUN_FAILED, "%s is so bent that it overlaps itself", a);
    switch (findings->fault) {
    case MESH_FLAT:
        return fail(error, STATUS_RUN_FAILED, "%s is degenerate: %s has no %s", a,
                    is_whole(draft, origins[culprits[0]]) ? "it" : "a part of it",
                    draft->is_solid ? "volume" : "area");
    case MESH_REPEATED:
        return fail(error, STATUS_RUN_FAILED, "%s repeats %s, so the mesh is non-manifold", b, a);
    case MESH_BRANCHED:
        return fail(error, STATUS_RUN_FAILED, "%s, %s and %s share %s, so the mesh is non-manifold", a, b, c,
                    draft->is_solid ? "a face" : "an edge");
    case MESH_TANGLED:
        return fail(error, STATUS_RUN_FAILED, "%s overlaps %s: one of them is pushed inside out", b, a);
    default: return fail_for_mesh_memory(error);
    }
}

typedef struct SpotText {
    char text[3 * DECIMAL_SIZE + 8];
} SpotText;

static SpotText spell(Spot spot) {
    char parts[3][DECIMAL_SIZE];
    for (int axis = 0; axis < 3; axis++)
        decimal_spell_shortest((float)(double[]){spot.x, spot.y, spot.z}[axis], true, parts[axis]);
    SpotText spelt;
    snprintf(spelt.text, sizeof spelt.text, "(%s, %s, %s)", parts[0], parts[1], parts[2]);
    return spelt;
}

// A cut may be meant, as a crack is; but more often the parts of a mesh were never joined.
static bool note_cuts(const MeshDraft *draft, const Mesh *mesh, int64_t rim_count) {
    Spot *rim = calloc((size_t)rim_count + 1, sizeof *rim);
    int32_t *same = calloc((size_t)rim_count + 1, sizeof *same);
    for (int64_t v = 0, i = 0; rim && v < mesh->vertex_count; v++)
        if (mesh->is_on_boundary[v])
            rim[i++] = mesh_spot(mesh, v);
    const int64_t doubled = rim && same ? weld_spots(rim, rim_count, weld_tolerance(draft), same) : -1;
    if (doubled > 0) {
        int32_t first = 0;
        while (same[first] == first)
            first++;
        draft_note(draft,
                   "%" PRId64
                   " %s where another does, as at %s; they are not joined, so the mesh is cut open there",
                   doubled, doubled == 1 ? "vertex lies" : "vertices lie", spell(rim[first]).text);
    }
    free(rim);
    free(same);
    return doubled >= 0;
}

static bool faces_inward(const Mesh *mesh) {
    double volume = 0, size = 0;
    for (int64_t t = 0; t < mesh->triangles.count; t++) {
        const double cone = mesh_cone_volume(mesh, t, mesh_spot(mesh, 0));
        volume += cone;
        size += fabs(cone);
    }
    return volume < -1e-9 * size;
}

bool findings_note(const MeshDraft *draft, const Mesh *mesh, const MeshFindings *findings,
                   const int32_t *origins) {
    const char *simplex = draft->is_solid ? "tet" : "triangle";
    if (findings->turned_count > 0)
        draft_note(draft, "turned %" PRId64 " %s%s round to %s, starting with %s", findings->turned_count,
                   simplex, findings->turned_count == 1 ? "" : "s",
                   draft->is_solid ? "have positive volume" : "agree with the neighbours",
                   draft_name(draft, origins[findings->first_turned]).text);
    if (findings->least_thickness < 1e-5)
        draft_note(
            draft, "%s has a %s that is %.0f times as long as it is thick, which can make time steps tiny",
            draft_name(draft, origins[findings->thinnest]).text, simplex, 1 / findings->least_thickness);
    if (findings->one_sided >= 0)
        draft_note(draft, "the surface that holds %s has only one side, so its normals cannot all agree",
                   draft_name(draft, origins[findings->one_sided]).text);
    if (findings->pinched >= 0)
        draft_note(draft,
                   "the surface is non-manifold at the vertex %s, where parts of it touch that share no edge",
                   spell(mesh_spot(mesh, findings->pinched)).text);
    int64_t rim_count = 0;
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        rim_count += mesh->is_on_boundary[v];
    if (rim_count == 0 && findings->one_sided < 0 && faces_inward(mesh))
        draft_note(draft, "the surface is closed, and its normals point inward");
    return rim_count == 0 || note_cuts(draft, mesh, rim_count);
}
