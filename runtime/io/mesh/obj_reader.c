// Wavefront's OBJ: a statement on each line, of which `v` and `f` make the mesh.
#include <inttypes.h>
#include <string.h>

#include "runtime/io/mesh/formats.h"

// A corner is v, v/vt, v//vn or v/vt/vn, and a negative v counts back from the last vertex so far.
static bool read_face(MeshScanner *scanner, MeshDraft *draft) {
    while (scan_has_word(scanner)) {
        const MeshWord word = scan_word(scanner);
        const char *slash = memchr(word.text, '/', word.length);
        int64_t index;
        if (!word_to_whole((MeshWord){word.text, slash ? (size_t)(slash - word.text) : word.length}, &index))
            return scan_fail_for_word(scanner, word, "the number of a vertex");
        if (index < -draft->spot_count)
            return scan_fail(scanner,
                             "there is no vertex %" PRId64 ": only %" PRId64 " come before this line", index,
                             draft->spot_count);
        if (!draft_add_corner(draft, scanner, index < 0 ? draft->spot_count + 1 + index : index))
            return false;
    }
    return draft_end_face(draft, scanner);
}

// A weight or a colour may follow.
static bool read_vertex(MeshScanner *scanner, MeshDraft *draft) {
    bool ok = draft_scan_spot(draft, scanner, STORED_DOUBLE);
    for (double unused; ok && scan_has_word(scanner);)
        ok = scan_real(scanner, STORED_DOUBLE, &unused);
    return ok;
}

static bool only_affects_looks(MeshWord keyword) {
    static const char *const keywords[] = {"vt",       "vn",       "o",          "g",         "s",   "usemtl",
                                           "mtllib",   "usemap",   "maplib",     "mg",        "lod", "bevel",
                                           "c_interp", "d_interp", "shadow_obj", "trace_obj", "vc"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (word_is(keyword, keywords[i]))
            return true;
    return false;
}

// Anything else where a keyword belongs may be a damaged vertex, to skip which would shift all the later
// ones.
static bool could_be_keyword(MeshWord word) {
    for (size_t i = 0; i < word.length; i++) {
        const char letter = (char)(word.text[i] | ' ');
        if ((letter < 'a' || letter > 'z') && word.text[i] != '_')
            return word_is(word, "curv2");
    }
    return true;
}

static void skip_statement(MeshScanner *scanner, MeshWord keyword) {
    const bool has_numbers = word_is(keyword, "vt") || word_is(keyword, "vn") || !only_affects_looks(keyword);
    while (has_numbers && scan_has_word(scanner))
        scan_word(scanner);
    scan_skip_line(scanner); // a name may be a path that ends in a backslash
}

bool read_obj_mesh(MeshScanner *scanner, MeshDraft *draft) {
    scanner->joins_lines = true;
    draft->first_index = 1;
    int64_t skipped = 0, first_line = 0;
    MeshWord first_skipped = {0};
    bool ok = true;
    while (ok && scan_to_word(scanner)) {
        const MeshWord keyword = scan_word(scanner);
        if (word_is(keyword, "v")) {
            ok = read_vertex(scanner, draft);
        } else if (word_is(keyword, "f") || word_is(keyword, "fo")) {
            ok = read_face(scanner, draft);
        } else if (could_be_keyword(keyword)) {
            if (!only_affects_looks(keyword) && skipped++ == 0) {
                first_skipped = keyword;
                first_line = scanner->line;
            }
            skip_statement(scanner, keyword);
        } else {
            ok = scan_fail_for_word(scanner, keyword, "a keyword of OBJ, such as 'v' or 'f'");
        }
    }
    if (skipped > 0)
        draft_note(draft,
                   "skipped %" PRId64 " %s neither a vertex nor a face, starting with %s on line %" PRId64,
                   skipped, skipped == 1 ? "statement that is" : "statements that are",
                   word_quoted(first_skipped).text, first_line);
    return ok;
}
