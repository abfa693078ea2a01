#include "runtime/io/mesh/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void draft_free(MeshDraft *draft) {
    bytes_free(&draft->spots);
    draft_drop_cells(draft);
}

void draft_drop_cells(MeshDraft *draft) {
    bytes_free(&draft->cells);
    bytes_free(&draft->corners);
    draft->cell_count = draft->open_corners = 0;
}

bool fail_for_mesh_memory(Error *error) {
    error->lacks_memory = true;
    return fail(error, STATUS_RUN_FAILED, "there is not enough memory for the mesh");
}

static bool append(Bytes *list, const void *item, size_t size, const MeshScanner *scanner) {
    if (list->size >= (INT32_MAX - 1) * size)
        return scan_fail(scanner, "the mesh has too many parts to number");
    bytes_add(list, item, size);
    return !list->out_of_memory || fail_for_mesh_memory(scanner->error);
}

bool draft_add_spot(MeshDraft *draft, const MeshScanner *scanner, Spot spot) {
    if (isnan(spot.x) || isnan(spot.y) || isnan(spot.z))
        return scan_fail(scanner, "a coordinate is not a number");
    if (fabs(spot.x) > MESH_MOST_LENGTH || fabs(spot.y) > MESH_MOST_LENGTH || fabs(spot.z) > MESH_MOST_LENGTH)
        return scan_fail(scanner, "a coordinate is larger than %.0e", MESH_MOST_LENGTH);
    draft->spot_count++;
    return append(&draft->spots, &spot, sizeof spot, scanner);
}

bool draft_scan_spot(MeshDraft *draft, MeshScanner *scanner, Stored stored) {
    Spot spot;
    return scan_real(scanner, stored, &spot.x) && scan_real(scanner, stored, &spot.y) &&
           scan_real(scanner, stored, &spot.z) && draft_add_spot(draft, scanner, spot);
}

bool draft_add_corner(MeshDraft *draft, const MeshScanner *scanner, int64_t index) {
    if (index < draft->first_index)
        return scan_fail(scanner, "there is no vertex %" PRId64 ": the first is %d", index,
                         draft->first_index);
    if (index >= INT32_MAX)
        return scan_fail(scanner, "there is no vertex %" PRId64, index);
    const int32_t corner = (int32_t)(index - draft->first_index);
    draft->open_corners++;
    return append(&draft->corners, &corner, sizeof corner, scanner);
}

bool draft_scan_corners(MeshDraft *draft, MeshScanner *scanner, Stored count, Stored index) {
    int64_t corners, corner;
    bool ok = scan_count(scanner, count, &corners);
    for (int64_t i = 0; ok && i < corners; i++)
        ok = scan_whole(scanner, index, &corner) && draft_add_corner(draft, scanner, corner);
    return ok;
}

// A file that stops within its last face may still parse, with fewer corners or with part of an index.
static bool may_be_cut_short(const MeshDraft *draft, const MeshScanner *scanner) {
    if (scanner->is_binary || scanner->next < scanner->end || draft->cell_count == 0 || draft->may_be_solid)
        return false;
    const int64_t last = draft_corners(draft)[draft->corners.size / sizeof(int32_t) - 1] + draft->first_index;
    return (last > 0 && 10 * last < draft->spot_count + draft->first_index) ||
           draft->open_corners < draft_cells(draft)[draft->cell_count - 1].corner_count;
}

bool draft_end_cell(MeshDraft *draft, const MeshScanner *scanner, int64_t number) {
    const DraftCell cell = {number, scanner->line, draft->open_corners};
    if (cell.corner_count < 3)
        return scanner->next == scanner->end && !scanner->is_binary
                   ? scan_fail_cut_short(scanner)
                   : scan_fail(scanner, "a face needs at least 3 corners, and this has %" PRId64,
                               cell.corner_count);
    if (may_be_cut_short(draft, scanner))
        draft_note(draft, "line %" PRId64 " has no end, so the file may be cut short there", scanner->line);
    draft->open_corners = 0;
    draft->cell_count++;
    return append(&draft->cells, &cell, sizeof cell, scanner);
}

bool draft_end_face(MeshDraft *draft, const MeshScanner *scanner) {
    return draft_end_cell(draft, scanner, draft->cell_count + 1);
}

CellName draft_name(const MeshDraft *draft, int64_t cell) {
    const DraftCell named = draft_cells(draft)[cell];
    CellName name;
    if (named.line > 0)
        snprintf(name.text, sizeof name.text, "%s %" PRId64 " (line %" PRId64 ")", draft->noun, named.number,
                 named.line);
    else
        snprintf(name.text, sizeof name.text, "%s %" PRId64, draft->noun, named.number);
    return name;
}

void draft_note(const MeshDraft *draft, const char *format, ...) {
    MeshNotes *notes = draft->notes;
    if (notes->count == MOST_MESH_NOTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes->sentences[notes->count++], sizeof *notes->sentences, format, arguments);
    va_end(arguments);
}
