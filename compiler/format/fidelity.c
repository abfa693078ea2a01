#include "compiler/format/fidelity.h"

#include <string.h>

#include "compiler/format/page.h"
#include "compiler/syntax/compare.h"
#include "compiler/syntax/parse.h"

static bool same_spelling(Span a, Span b) {
    return a.end - a.begin == b.end - b.begin &&
           memcmp(a.source->text + a.begin, b.source->text + b.begin, (size_t)(a.end - a.begin)) == 0;
}

static bool same_comments(const Piece *a, const Piece *b) {
    if (a->comments.count != b->comments.count)
        return false;
    for (int i = 0; i < a->comments.count; i++) {
        const Comment *ours = &a->comments.items[i], *theirs = &b->comments.items[i];
        if (ours->is_trailing != theirs->is_trailing || !same_spelling(ours->span, theirs->span))
            return false;
    }
    return true;
}

// The tree forgets parentheses and how a number is spelt. Only TOKEN_END is empty, so neither page is
// overrun.
static const char *compare_pages(Page a, Page b) {
    for (int i = 0; i < a.count; i++) {
        if (!same_spelling(a.items[i].token->span, b.items[i].token->span))
            return "a word or a symbol";
        if (!same_comments(&a.items[i], &b.items[i]))
            return "a comment";
    }
    return NULL;
}

const char *find_infidelity(Arena *arena, const SyntaxTree *tree, const char *text) {
    const Source *source = source_from_text(arena, tree->source->path, text);
    Diagnostics unheard = {.arena = arena};
    const SyntaxTree *other = parse_file(source, &unheard);
    if (other->damaged || !same_statements(tree->statements, other->statements))
        return "what it means";
    return compare_pages(page_read(arena, tree->source), page_read(arena, source));
}
