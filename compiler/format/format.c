#include "compiler/format/format.h"

#include "compiler/format/fidelity.h"
#include "compiler/format/page.h"
#include "compiler/syntax/parse.h"

const char *format_source(Arena *arena, const Source *source, Diagnostics *diagnostics) {
    const SyntaxTree *tree = parse_file(source, diagnostics);
    if (tree->damaged)
        return NULL;
    const Page page = page_read(arena, source);
    find_statements(page);
    space_tokens(page);
    align_tables(arena, page);
    indent_lines(arena, page);
    const char *text = page_write(arena, page);
    const char *difference = find_infidelity(arena, tree, text);
    if (difference)
        diagnose(diagnostics, SEVERITY_ERROR, (Span){0},
                 "'%s' is left as it is, since formatting would change %s: this is a fault in Courant",
                 source->path, difference);
    return difference ? NULL : text;
}
