#include "compiler/syntax/sketch.h"

#include <regex.h>
#include <string.h>

static Span first_line_of_java(const Source *source) {
    static const char pattern[] =
        "^[ \t]*((public|private|static|abstract|final) +)*"
        "(void +[[:alnum:]_]+ *\\(|(class|interface) +[[:upper:]]|import +[[:alnum:]_]+\\.[[:alnum:]_.*]+;|"
        "(size|background|fill|stroke|ellipse|rect|line|println) *\\([^;]*\\) *;)";
    regex_t java;
    if (regcomp(&java, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return (Span){0};
    regmatch_t match;
    const bool matches = regexec(&java, source->text, 1, &match, 0) == 0;
    regfree(&java);
    return matches ? span_whole_line((Span){.source = source, .caret = match.rm_so}) : (Span){0};
}

// Some of Java fits the grammar: `x = 1;`, `var x = 1;`, `if (a) { f(); }`. These statements are never Java.
static bool has_words_of_model(const SyntaxTree *tree) {
    EACH (statement, tree->statements)
        switch ((*statement)->kind) {
        case STMT_PARAM:
        case STMT_FIELD:
        case STMT_LET:
        case STMT_DEF:
        case STMT_GRID:
        case STMT_INTEGRATE: return true;
        default: break;
        }
    return false;
}

// The simplest sketch, `ellipse(50, 50, 80, 80);`, fits the grammar. But a model calls only within a block.
static bool has_only_calls(const SyntaxTree *tree) {
    EACH (statement, tree->statements)
        if ((*statement)->kind != STMT_CALL)
            return false;
    return tree->statements.count > 0 && strchr(tree->source->text, ';');
}

Span find_sign_of_sketch(const SyntaxTree *tree) {
    if (tree->damaged)
        return has_words_of_model(tree) ? (Span){0} : first_line_of_java(tree->source);
    return has_only_calls(tree) ? tree->statements.items[0]->span : (Span){0};
}
