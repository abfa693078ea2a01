// The tokens that take looking ahead or back: a number, for the sake of `0..1`, and those that say where a
// statement ends. The rules are those of compiler/syntax/lexer.re and layout.c.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "tree_sitter/parser.h"

enum { NUMBER, NEWLINE, LINE_BREAK, OPEN_BRACE, CLOSE_BRACE, SEMICOLON };
enum { TAB_WIDTH = 8, BEFORE_FIRST_LINE = -1, LONGEST_WORD = 10, MAX_DEPTH = 200 };

static const char statement_words[] =
    " at def draw every exclude expect field grid import integrate integrator let links mesh on option param"
    " particles print project repeat return save solve stop var when while ";

typedef struct Word {
    char text[LONGEST_WORD + 3];
} Word;

typedef struct Scanner {
    int line_indent;
    int depth;              // how many blocks are open
    int indents[MAX_DEPTH]; // for each depth, that of the line on which the current statement began
} Scanner;

static bool is_digit(int32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_space(int32_t c) {
    return c == ' ' || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F ||
           c == 0x205F || c == 0x3000;
}

static bool is_invisible(int32_t c) {
    return c == '\r' || c == '\f' || c == '\v' || c == 0x200B || c == 0x2060 || c == 0xFEFF;
}

static bool is_one_of(int32_t c, const char *set) {
    return c > 0 && c < 0x80 && strchr(set, (char)c);
}

// Beyond ASCII, all that is not blank is either part of a name or a mistake.
static bool is_in_name(int32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           (c >= 0x80 && !is_space(c) && !is_invisible(c));
}

static bool take(TSLexer *lexer, const char *set) {
    const bool found = is_one_of(lexer->lookahead, set);
    if (found)
        lexer->advance(lexer, false);
    return found;
}

// Returns how many columns the blanks fill.
static int pass_blanks(TSLexer *lexer, bool before_token) {
    for (int width = 0;; lexer->advance(lexer, before_token)) {
        if (lexer->lookahead == '\t')
            width += TAB_WIDTH - width % TAB_WIDTH;
        else if (is_space(lexer->lookahead))
            width++;
        else if (!is_invisible(lexer->lookahead))
            return width;
    }
}

// ---- Numbers ----

// Any digits become the end of the token.
static bool take_digits(TSLexer *lexer) {
    if (!is_digit(lexer->lookahead))
        return false;
    while (is_digit(lexer->lookahead))
        lexer->advance(lexer, false);
    lexer->mark_end(lexer);
    return true;
}

static bool scan_number(TSLexer *lexer) {
    lexer->result_symbol = NUMBER;
    bool has_digits = take_digits(lexer);
    if (take(lexer, ".")) {
        if (lexer->lookahead == '.')
            return has_digits;
        lexer->mark_end(lexer);
        has_digits |= take_digits(lexer);
    }
    if (has_digits && take(lexer, "eE")) {
        take(lexer, "+-");
        take_digits(lexer);
    }
    return has_digits;
}

// ---- The ends of statements ----

// Moves from the end of a line's code to the next line that has any, and returns its indentation.
static int pass_empty_lines(TSLexer *lexer, int indent) {
    while (is_one_of(lexer->lookahead, "#\n")) {
        while (lexer->lookahead != '\n' && !lexer->eof(lexer))
            lexer->advance(lexer, false);
        take(lexer, "\n");
        indent = pass_blanks(lexer, false);
    }
    return indent;
}

// Gives the word with a space on either side, as it would stand in a list.
static Word take_word(TSLexer *lexer) {
    Word word = {" "};
    int length = 1;
    for (; is_in_name(lexer->lookahead) && length <= LONGEST_WORD; lexer->advance(lexer, false))
        word.text[length++] = (char)(lexer->lookahead < 0x80 ? lexer->lookahead : '?');
    word.text[length] = is_in_name(lexer->lookahead) ? '?' : ' ';
    return word;
}

// Blocks deeper than any model has share the last place.
static int innermost(const Scanner *scanner) {
    return scanner->depth < MAX_DEPTH ? scanner->depth : MAX_DEPTH - 1;
}

static void begin_statement(Scanner *scanner) {
    scanner->indents[innermost(scanner)] = scanner->line_indent;
}

static bool continues_statement(TSLexer *lexer, bool is_deeper) {
    if (take(lexer, "+-*/%^<>!="))
        return is_deeper;
    if (take(lexer, "."))
        return is_deeper && lexer->lookahead == '.';
    const Word word = take_word(lexer);
    return strstr(is_deeper ? " and else or then " : " else ", word.text) != NULL;
}

static bool starts_statement(const Scanner *scanner, TSLexer *lexer, const bool *wanted) {
    // Within brackets or after an operator it is a mistake, which spoils nothing after it if it ends here.
    if (!wanted[NEWLINE]) {
        const Word word = take_word(lexer);
        return strstr(statement_words, word.text) != NULL;
    }
    const bool is_between_statements = wanted[NUMBER];
    return is_between_statements ||
           !continues_statement(lexer, scanner->line_indent > scanner->indents[innermost(scanner)]);
}

// Before the first line, this is a token of no width.
static bool scan_line_end(Scanner *scanner, TSLexer *lexer, const bool *wanted, int blanks) {
    const bool has_width = take(lexer, "\n");
    lexer->mark_end(lexer);
    scanner->line_indent = pass_empty_lines(lexer, has_width ? pass_blanks(lexer, false) : blanks);
    lexer->result_symbol = starts_statement(scanner, lexer, wanted) ? NEWLINE : LINE_BREAK;
    if (lexer->result_symbol == NEWLINE)
        begin_statement(scanner);
    return true;
}

static bool scan_punctuation(Scanner *scanner, TSLexer *lexer, TSSymbol token) {
    lexer->advance(lexer, false);
    lexer->result_symbol = token;
    if (token == CLOSE_BRACE) {
        scanner->depth -= scanner->depth > 0;
    } else {
        scanner->depth += token == OPEN_BRACE;
        begin_statement(scanner);
    }
    return true;
}

// ---- What tree-sitter calls ----

bool tree_sitter_courant_external_scanner_scan(void *state, TSLexer *lexer, const bool *wanted) {
    Scanner *scanner = state;
    const int blanks = pass_blanks(lexer, true);
    if (lexer->lookahead == '\n' || scanner->line_indent == BEFORE_FIRST_LINE)
        return scan_line_end(scanner, lexer, wanted, blanks);
    switch (lexer->lookahead) {
    case '{': return wanted[OPEN_BRACE] && scan_punctuation(scanner, lexer, OPEN_BRACE);
    case '}': return wanted[CLOSE_BRACE] && scan_punctuation(scanner, lexer, CLOSE_BRACE);
    case ';': return wanted[SEMICOLON] && scan_punctuation(scanner, lexer, SEMICOLON);
    default: return wanted[NUMBER] && scan_number(lexer);
    }
}

void *tree_sitter_courant_external_scanner_create(void) {
    return calloc(1, sizeof(Scanner));
}

void tree_sitter_courant_external_scanner_destroy(void *scanner) {
    free(scanner);
}

unsigned tree_sitter_courant_external_scanner_serialize(void *scanner, char *buffer) {
    _Static_assert(sizeof(Scanner) <= TREE_SITTER_SERIALIZATION_BUFFER_SIZE, "the buffer is too small");
    const size_t size = offsetof(Scanner, indents) + (size_t)(innermost(scanner) + 1) * sizeof(int);
    memcpy(buffer, scanner, size);
    return (unsigned)size;
}

void tree_sitter_courant_external_scanner_deserialize(void *scanner, const char *buffer, unsigned size) {
    *(Scanner *)scanner = (Scanner){.line_indent = BEFORE_FIRST_LINE};
    if (size > 0)
        memcpy(scanner, buffer, size);
}
