// STL: each facet with the coordinates of its corners. Its normal is not trusted, since many tools write 0.
#include <string.h>

#include "runtime/io/mesh/formats.h"

enum { HEADER_SIZE = 80, FACET_SIZE = 50 };

static bool read_corner(MeshScanner *scanner, MeshDraft *draft) {
    return draft_scan_spot(draft, scanner, STORED_FLOAT) &&
           draft_add_corner(draft, scanner, draft->spot_count - 1);
}

static bool read_binary(MeshScanner *scanner, MeshDraft *draft) {
    *scanner = (MeshScanner){scanner->start, scanner->start, scanner->end, .is_binary = true,
                             .error = scanner->error};
    int64_t count = 0;
    bool ok = scan_skip(scanner, STORED_UINT8, HEADER_SIZE) && scan_count(scanner, STORED_UINT32, &count) &&
              scan_check_count(scanner, count, "facets", 0, FACET_SIZE);
    for (int64_t i = 0; ok && i < count; i++) {
        ok = scan_begin(scanner, "facet", i, count) && scan_skip(scanner, STORED_FLOAT, 3);
        for (int k = 0; ok && k < 3; k++)
            ok = read_corner(scanner, draft);
        ok = ok && scan_skip(scanner, STORED_UINT16, 1) && draft_end_face(draft, scanner);
    }
    return ok && (scanner->end - scanner->next < FACET_SIZE || scan_expect_end(scanner));
}

static bool read_facet(MeshScanner *scanner, MeshDraft *draft) {
    const MeshScanner start = *scanner;
    MeshWord word = scan_keyword(scanner);
    if (word_is(word, "normal")) {
        if (!scan_skip(scanner, STORED_FLOAT, 3))
            return false;
        word = scan_keyword(scanner);
    }
    if (!word_is(word, "outer"))
        return scan_fail_for_word(scanner, word, "'outer loop'");
    if (!scan_expect(scanner, "loop"))
        return false;
    while (word_is(word = scan_keyword(scanner), "vertex"))
        if (!read_corner(scanner, draft))
            return false;
    if (!word_is(word, "endloop"))
        return scan_fail_for_word(scanner, word, "'vertex' or 'endloop'");
    return scan_expect(scanner, "endfacet") && draft_end_face(draft, &start);
}

static bool read_solid(MeshScanner *scanner, MeshDraft *draft) {
    if (!scan_expect(scanner, "solid"))
        return false;
    scan_skip_line(scanner);
    MeshWord word;
    while (word_is(word = scan_keyword(scanner), "facet"))
        if (!read_facet(scanner, draft))
            return false;
    if (!word_is(word, "endsolid") && !(word_is(word, "end") && word_is(scan_word(scanner), "solid")))
        return scan_fail_for_word(scanner, word, "'facet' or 'endsolid'");
    scan_skip_line(scanner);
    return true;
}

// A binary file may begin with "solid" too. But its count and first facets hold bytes that text does not.
static bool is_text(const MeshScanner *scanner) {
    for (int i = 0; i < HEADER_SIZE + 4 * FACET_SIZE && i < scanner->end - scanner->start; i++)
        if ((unsigned char)scanner->start[i] < '\t')
            return false;
    return true;
}

bool read_stl_mesh(MeshScanner *scanner, MeshDraft *draft) {
    draft->noun = "facet";
    draft->welding = WELD_ALL;
    if (!is_text(scanner))
        return read_binary(scanner, draft);
    while (scan_to_word(scanner))
        if (!read_solid(scanner, draft))
            return false;
    return true;
}
