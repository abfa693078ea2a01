// What the compiler's own lexer and parser say, for the editors' files to be compared with.
//
//   front_end            prints each keyword, after "statement", "reserved" or "soft", and each function
//                        of numbers, after "operation"
//   front_end FILE...    prints for each file its tree, or "refused", and then a NUL
#include "compiler/ir/operation.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/token.h"
#include "tests/unit/syntax_outline.h"

static const char *sort_of(TokenKind keyword) {
    if (is_statement_word(keyword))
        return "statement";
    return is_reserved(keyword) ? "reserved" : "soft";
}

static void print_words(void) {
    for (TokenKind kind = FIRST_KEYWORD; kind <= LAST_KEYWORD; kind++)
        printf("%s %s\n", sort_of(kind), token_spelling(kind));
    for (Operation op = OP_FIRST_FUNCTION; op < OPERATION_COUNT; op++)
        printf("operation %s\n", operations[op].name);
}

static bool print_tree(const char *path) {
    Arena arena = {0};
    const char *error = NULL;
    const Source *source = source_read(&arena, path, &error);
    if (source) {
        const SyntaxTree *tree = parse_file(source, &(Diagnostics){.arena = &arena});
        printf("%s%c", tree->damaged ? "refused" : outline_statements(&arena, tree->statements), '\0');
    } else {
        fprintf(stderr, "%s: %s\n", path, error);
    }
    arena_free(&arena);
    return source != NULL;
}

int main(int argc, char **argv) {
    if (argc == 1)
        print_words();
    for (int i = 1; i < argc; i++)
        if (!print_tree(argv[i]))
            return 1;
    return 0;
}
