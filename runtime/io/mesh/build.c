// From a draft to a mesh: welding, cutting into triangles or tets, and dropping the vertices that are left
// over.
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/io/mesh/findings.h"
#include "runtime/io/mesh/polygon.h"
#include "runtime/io/mesh/polyhedron.h"
#include "runtime/io/mesh/weld.h"

typedef struct Occurrences {
    int64_t count, first;
} Occurrences;

static void add_occurrence(Occurrences *occurrences, int64_t cell) {
    if (occurrences->count++ == 0)
        occurrences->first = cell;
}

typedef struct Builder {
    const MeshDraft *draft;
    Mesh *mesh;
    Elements *cells; // the mesh's triangles or tets
    Error *error;
    int64_t room, most_corners;
    int32_t *same;    // by spot, the one that stands for it
    int32_t *origins; // by triangle or tet, the draft's cell
    int32_t *ring;    // the corners of one cell
    PolygonCutter *cutter;
    int64_t joined_count;
    Occurrences collapsed, twisted;
} Builder;

static bool refuse_cell(const Builder *builder, int64_t cell, const char *reason) {
    return fail(builder->error, STATUS_RUN_FAILED, "%s %s", draft_name(builder->draft, cell).text, reason);
}

// Checks the indices, and finds how much room the work needs.
static bool survey(Builder *builder) {
    const MeshDraft *draft = builder->draft;
    if (draft->cell_count == 0)
        return fail(builder->error, STATUS_RUN_FAILED, "it has %" PRId64 " %s and no faces%s",
                    draft->spot_count, draft->spot_count == 1 ? "vertex" : "vertices",
                    draft->may_be_solid ? " or tets" : "");
    const int32_t *corner = draft_corners(draft);
    for (int64_t c = 0; c < draft->cell_count; c++) {
        const int64_t count = draft_cells(draft)[c].corner_count;
        if (count > MOST_POLYGON_CORNERS)
            return fail(builder->error, STATUS_RUN_FAILED, "%s has %" PRId64 " corners, and the most is %d",
                        draft_name(draft, c).text, count, MOST_POLYGON_CORNERS);
        builder->room += draft->is_solid ? polyhedron_tet_count(count) : count - 2;
        builder->most_corners = count > builder->most_corners ? count : builder->most_corners;
        for (const int32_t *end = corner + count; corner < end; corner++)
            if (*corner >= draft->spot_count)
                return fail(builder->error, STATUS_RUN_FAILED,
                            "%s uses vertex %d, but the file has only %" PRId64 ", numbered from %d",
                            draft_name(draft, c).text, *corner + draft->first_index, draft->spot_count,
                            draft->first_index);
    }
    return true;
}

static bool repeats_corner(const int32_t *corners, int count) {
    for (int k = 0; k < count; k++)
        for (int j = 0; j < k; j++)
            if (corners[j] == corners[k])
                return true;
    return false;
}

// Some tools write a triangle as a quad with a corner twice, or close a polygon with its first corner.
static bool cut_polygon(Builder *builder, int64_t cell, const int32_t *corners, int count) {
    int32_t *ring = builder->ring;
    int size = 0;
    for (int k = 0; k < count; k++)
        if (size == 0 || builder->same[corners[k]] != ring[size - 1])
            ring[size++] = builder->same[corners[k]];
    size -= size > 1 && ring[size - 1] == ring[0];
    if (size == 3) {
        elements_add(builder->cells, ring);
        return true;
    }
    if (size < 3 && !repeats_corner(corners, count)) { // welding has closed it
        add_occurrence(&builder->collapsed, cell);
        return true;
    }
    if (size < 3)
        return refuse_cell(builder, cell, "is degenerate: it uses a vertex twice");
    const PolygonCut cut =
        polygon_cut(builder->cutter, draft_spots(builder->draft), ring, size, builder->cells);
    if (cut == POLYGON_TWISTED)
        add_occurrence(&builder->twisted, cell);
    return cut == POLYGON_CUT || cut == POLYGON_TWISTED ||
           refuse_cell(builder, cell,
                       cut == POLYGON_FLAT ? "is degenerate: it has no area"
                                           : "has sides that cross, so it cannot be cut into triangles");
}

static bool cut_cells(Builder *builder) {
    const MeshDraft *draft = builder->draft;
    const int32_t *corners = draft_corners(draft);
    for (int32_t c = 0; c < draft->cell_count; c++) {
        const int count = (int)draft_cells(draft)[c].corner_count;
        int64_t made = builder->cells->count;
        if (draft->is_solid && repeats_corner(corners, count))
            return refuse_cell(builder, c, "is degenerate: it uses a vertex twice");
        if (draft->is_solid)
            polyhedron_cut(corners, count, builder->cells);
        else if (!cut_polygon(builder, c, corners, count))
            return false;
        while (made < builder->cells->count)
            builder->origins[made++] = c;
        corners += count;
    }
    return builder->cells->count > 0 || refuse_cell(builder, 0, "is degenerate: it has no area");
}

static bool keep_used_vertices(const Builder *builder) {
    const MeshDraft *draft = builder->draft;
    const Elements *cells = builder->cells;
    int32_t *numbers = calloc((size_t)draft->spot_count + 1, sizeof *numbers);
    if (!numbers)
        return false;
    int32_t count = 0;
    for (int k = 0; k < elements_end_count(cells); k++)
        for (int64_t e = 0; e < cells->count; e++) {
            count += !numbers[cells->ends[k][e]];
            numbers[cells->ends[k][e]] = 1;
        }
    const bool ok = mesh_make_vertices(builder->mesh, count);
    for (int32_t i = 0, next = 0; ok && i < draft->spot_count; i++)
        if (numbers[i])
            mesh_put(builder->mesh, numbers[i] = next++, draft_spots(draft)[i]);
    for (int k = 0; ok && k < elements_end_count(cells); k++)
        for (int64_t e = 0; e < cells->count; e++)
            cells->ends[k][e] = numbers[cells->ends[k][e]];
    free(numbers);
    return ok;
}

static void note_changes(const Builder *builder) {
    const MeshDraft *draft = builder->draft;
    const int64_t distinct = draft->spot_count - builder->joined_count,
                  unused = distinct - builder->mesh->vertex_count;
    if (builder->joined_count > 0 && draft->welding == WELD_SEAMS)
        draft_note(draft,
                   "joined the vertices that the file splits at seams, which leaves %" PRId64 " of %" PRId64,
                   distinct, draft->spot_count);
    if (builder->collapsed.count > 0)
        draft_note(draft,
                   "dropped %" PRId64 " degenerate %s%s with two corners at one place, starting with %s",
                   builder->collapsed.count, draft->noun, builder->collapsed.count == 1 ? "" : "s",
                   draft_name(draft, builder->collapsed.first).text);
    if (builder->twisted.count > 0)
        draft_note(draft, "%" PRId64 " %s%s so twisted that the surface folds there, starting with %s",
                   builder->twisted.count, draft->noun, builder->twisted.count == 1 ? " is" : "s are",
                   draft_name(draft, builder->twisted.first).text);
    if (unused > 0)
        draft_note(draft, "dropped %" PRId64 " %s that no %s uses", unused,
                   unused == 1 ? "vertex" : "vertices", draft->noun);
}

static bool attempt(Builder *builder, bool welds) {
    const MeshDraft *draft = builder->draft;
    builder->collapsed = builder->twisted = (Occurrences){0};
    builder->joined_count =
        welds ? weld_spots(draft_spots(draft), draft->spot_count, weld_tolerance(draft), builder->same) : 0;
    for (int32_t i = 0; !welds && i < draft->spot_count; i++)
        builder->same[i] = i;
    mesh_free(builder->mesh);
    if (builder->joined_count < 0 || !elements_reserve(builder->cells, 3 + draft->is_solid, builder->room))
        return fail_for_mesh_memory(builder->error);
    if (!cut_cells(builder))
        return false;
    if (!keep_used_vertices(builder))
        return fail_for_mesh_memory(builder->error);
    MeshFindings findings;
    if (!mesh_complete(builder->mesh, &findings))
        return findings_refuse(draft, &findings, builder->origins, builder->error);
    note_changes(builder);
    return findings_note(draft, builder->mesh, &findings, builder->origins) ||
           fail_for_mesh_memory(builder->error);
}

// Where joining at the seams would spoil a mesh, as when two boxes touch, the file is taken at its word.
static bool attempt_unwelded(Builder *builder) {
    if (builder->draft->welding != WELD_SEAMS || builder->joined_count <= 0 || builder->error->lacks_memory)
        return false;
    *builder->error = (Error){0};
    return attempt(builder, false);
}

bool draft_build(const MeshDraft *draft, Mesh *mesh, Error *error) {
    Builder builder = {.draft = draft,
                       .mesh = mesh,
                       .cells = draft->is_solid ? &mesh->tets : &mesh->triangles,
                       .error = error};
    if (!survey(&builder))
        return false;
    builder.same = calloc((size_t)draft->spot_count + 1, sizeof *builder.same);
    builder.origins = calloc(builder.room > 0 ? (size_t)builder.room : 1, sizeof *builder.origins);
    builder.ring = calloc((size_t)builder.most_corners + 1, sizeof *builder.ring);
    builder.cutter = polygon_cutter_new((int)builder.most_corners);
    bool ok = builder.same && builder.origins && builder.ring && builder.cutter;
    if (ok)
        ok = attempt(&builder, draft->welding != WELD_NOTHING) || attempt_unwelded(&builder);
    else
        fail_for_mesh_memory(error);
    free(builder.same);
    free(builder.origins);
    free(builder.ring);
    polygon_cutter_free(builder.cutter);
    if (!ok)
        mesh_free(mesh);
    return ok;
}
