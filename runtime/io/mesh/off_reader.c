// Geomview's OFF: a keyword, the counts, the vertices and the faces. Colours and normals may end a line.
#include <string.h>

#include "runtime/io/mesh/formats.h"

// The keyword is [ST][C][N]OFF, and may be left out. In ModelNet's files the first count is joined to it.
static bool read_keyword(MeshScanner *scanner, MeshDraft *draft) {
    const MeshWord word = scan_keyword(scanner);
    int64_t count;
    size_t prefix = 0;
    while (prefix < word.length && word.text[prefix] && strchr("STCN", word.text[prefix]))
        prefix++;
    if (word.length >= prefix + strlen("OFF") &&
        word_is((MeshWord){word.text + prefix, strlen("OFF")}, "OFF"))
        scanner->next = word.text + prefix + strlen("OFF");
    else if (word_to_whole(word, &count))
        scanner->next = word.text;
    else
        return scan_fail_for_word(scanner, word, "'OFF', for a mesh in three dimensions");
    draft->welding = prefix > 0 ? WELD_SEAMS : WELD_NOTHING;
    MeshScanner ahead = *scanner;
    return !word_is(scan_word(&ahead), "BINARY") ||
           scan_fail(scanner, "OFF is read only as text; save it so, or as PLY");
}

bool read_off_mesh(MeshScanner *scanner, MeshDraft *draft) {
    int64_t vertices = 0, faces = 0;
    bool ok = read_keyword(scanner, draft) && scan_begin(scanner, NULL, 0, 0) &&
              scan_count(scanner, STORED_INT32, &vertices) && scan_count(scanner, STORED_INT32, &faces) &&
              scan_check_count(scanner, vertices, "vertices", 3, 0) &&
              scan_check_count(scanner, faces, "faces", 4, 0);
    for (int64_t i = 0; ok && i < vertices; i++) {
        scan_skip_line(scanner);
        ok = scan_begin(scanner, "vertex", i, vertices) && draft_scan_spot(draft, scanner, STORED_FLOAT);
    }
    for (int64_t i = 0; ok && i < faces; i++) {
        scan_skip_line(scanner);
        ok = scan_begin(scanner, "face", i, faces) &&
             draft_scan_corners(draft, scanner, STORED_INT32, STORED_INT32) && draft_end_face(draft, scanner);
    }
    scan_skip_line(scanner);
    return ok && scan_expect_end(scanner);
}
