#include "compiler/commands/fmt/sketch.h"

#include <regex.h>
#include <string.h>

#include "compiler/syntax/parse.h"

static bool has_line_of_java(const char *text) {
    static const char pattern[] = "^[ \t]*((public|private|static|abstract|final) +)*"
                                  "(void +[[:alnum:]_]+ *\\(|(class|interface) +[[:upper:]]|"
                                  "import +[[:alnum:]_]+\\.[[:alnum:]_.*]+;|size *\\( *[0-9]+ *,.*\\) *;)";
    regex_t java;
    if (regcomp(&java, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;
    const bool matches = regexec(&java, text, 0, NULL, 0) == 0;
    regfree(&java);
    return matches;
}

// The simplest sketch, `ellipse(50, 50, 80, 80);`, fits the grammar. But a model calls only within a block.
static bool has_only_calls(const SyntaxTree *tree) {
    EACH (statement, tree->statements)
        if ((*statement)->kind != STMT_CALL)
            return false;
    return tree->statements.count > 0 && strchr(tree->source->text, ';');
}

bool is_processing_sketch(Arena *arena, const Source *source) {
    const ArenaMark mark = arena_mark(arena);
    Diagnostics unheard = {.arena = arena};
    const SyntaxTree *tree = parse_file(source, &unheard);
    const bool is_sketch = tree->damaged ? has_line_of_java(source->text) : has_only_calls(tree);
    arena_rewind(arena, mark);
    return is_sketch;
}
