// A mesh as its file has it, before it is checked, mended and cut into triangles or tets.
#pragma once

#include "runtime/domain/mesh_geometry.h"
#include "runtime/io/bytes.h"
#include "runtime/io/mesh/mesh_reader.h"
#include "runtime/io/mesh/scanner.h"

// A polygon; or in a solid a tet, pyramid, prism or hexahedron, with its corners in Gmsh's order.
typedef struct DraftCell {
    int64_t number, line; // as the user knows it; a binary file has line 0
    int64_t corner_count;
} DraftCell;

typedef enum Welding {
    WELD_NOTHING,
    WELD_SEAMS, // the format splits a vertex that has several normals, colours or places in a texture
    WELD_ALL,   // the format shares no vertices
} Welding;

typedef struct MeshDraft {
    Bytes spots, cells, corners; // of Spot, DraftCell and int32_t; each cell's corners follow the last's
    int64_t spot_count, cell_count, open_corners;
    const char *noun; // for a cell
    int first_index;  // what the file calls its first vertex
    bool may_be_solid, is_solid;
    Welding welding;
    MeshNotes *notes;
} MeshDraft;

void draft_free(MeshDraft *draft);

bool draft_add_spot(MeshDraft *draft, const MeshScanner *scanner, Spot spot);
bool draft_scan_spot(MeshDraft *draft, MeshScanner *scanner, Stored stored);

// Takes an index as the file spells it. Its vertex may come later.
bool draft_add_corner(MeshDraft *draft, const MeshScanner *scanner, int64_t index);
bool draft_scan_corners(MeshDraft *draft, MeshScanner *scanner, Stored count, Stored index);

// Makes a cell of the corners since the last one.
bool draft_end_cell(MeshDraft *draft, const MeshScanner *scanner, int64_t number);
bool draft_end_face(MeshDraft *draft, const MeshScanner *scanner); // numbered from 1
void draft_drop_cells(MeshDraft *draft);

typedef struct CellName {
    char text[80];
} CellName;

CellName draft_name(const MeshDraft *draft, int64_t cell); // such as "face 3 (line 12)"

__attribute__((format(printf, 2, 3))) void draft_note(const MeshDraft *draft, const char *format, ...);

// On failure the mesh is left empty.
bool draft_build(const MeshDraft *draft, Mesh *mesh, Error *error);

bool fail_for_mesh_memory(Error *error);

static inline const Spot *draft_spots(const MeshDraft *draft) {
    return (const Spot *)draft->spots.data;
}

static inline const DraftCell *draft_cells(const MeshDraft *draft) {
    return (const DraftCell *)draft->cells.data;
}

static inline const int32_t *draft_corners(const MeshDraft *draft) {
    return (const int32_t *)draft->corners.data;
}
