// The lexer, for re2c. A line's end is no token: the first token of each line is marked, and layout.c
// decides where statements end.
#include "compiler/syntax/lexer.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "compiler/syntax/foreign.h"

/*!include:re2c "unicode_categories.re" */

enum { TAB_WIDTH = 8 };

typedef struct Lexer {
    Arena *arena;
    Span whole;
    const unsigned char *text, *limit; // a copy of what `whole` covers, so that it ends in a NUL
    const unsigned char *start, *cursor, *marker;
    bool at_line_start;
    int indent;
} Lexer;

static const char *matched_text(const Lexer *lexer) {
    return arena_text(lexer->arena, (const char *)lexer->start, (size_t)(lexer->cursor - lexer->start));
}

static Token plain(const Lexer *lexer, TokenKind kind) {
    const int begin = lexer->whole.begin + (int)(lexer->start - lexer->text);
    const int end = lexer->whole.begin + (int)(lexer->cursor - lexer->text);
    return (Token){.kind = kind,
                   .span = {lexer->whole.source, begin, end, begin},
                   .indent = lexer->indent,
                   .starts_line = lexer->at_line_start};
}

static Token invalid(const Lexer *lexer, const char *problem) {
    Token token = plain(lexer, TOKEN_INVALID);
    token.problem = problem;
    return token;
}

static Token foreign(const Lexer *lexer, const char *(*explain)(Arena *arena, const char *text)) {
    return invalid(lexer, explain(lexer->arena, matched_text(lexer)));
}

static Token word(const Lexer *lexer) {
    const char *text = matched_text(lexer);
    Token token = plain(lexer, token_kind_of_word(text));
    token.word = text;
    return token;
}

// A program that embeds the compiler may have set a locale whose decimal point is a comma.
static Token number(const Lexer *lexer) {
    const char *digits = matched_text(lexer);
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return invalid(lexer, "there is no memory left to read this number");
    Token token = plain(lexer, TOKEN_NUMBER);
    errno = 0;
    token.number = strtod_l(digits, NULL, c_locale);
    const bool out_of_range = errno == ERANGE;
    freelocale(c_locale);
    if (isinf(token.number))
        return invalid(lexer, "this number is too large: the largest is about 1.8e308, or write 'inf'");
    if (out_of_range && token.number == 0)
        return invalid(lexer, "this number is too small to tell from 0: the smallest is about 5e-324");
    return token;
}

// Moves the indentation on to the next multiple of `width`.
static void indent_to(Lexer *lexer, int width) {
    if (lexer->at_line_start)
        lexer->indent += width - lexer->indent % width;
}

static void start_line(Lexer *lexer) {
    lexer->at_line_start = true;
    lexer->indent = 0;
}

static Token next_token(Lexer *lexer) {
    for (;;) {
        lexer->start = lexer->cursor;
        /*!re2c
        re2c:define:YYCTYPE     = "unsigned char";
        re2c:define:YYCURSOR    = "lexer->cursor";
        re2c:define:YYMARKER    = "lexer->marker";
        re2c:define:YYLIMIT     = "lexer->limit";
        re2c:yyfill:enable      = 0;
        re2c:eof                = 0;

        digits    = [0-9]+;
        exponent  = [eE] [+-]? digits;
        decimal   = (digits ("." [0-9]*)? | "." digits) exponent?;
        letter    = L | "_";
        subscript = [\u2080-\u2089];
        invisible = [\r\f\v\u200B\u2060\uFEFF];
        in_line   = [^\r\n];
        quoted    = ["] (in_line \ ["\\] | [\\] in_line)*;
        curly     = [\u201C\u201D\u201E\u00AB\u00BB];
        raised    = [\u2070\u00B9\u00B2\u00B3\u2074-\u207B];
        separator = [\u2028\u2029]; // which some editors show as a line end
        single    = ['\u2018\u2019];

        $                       { return plain(lexer, TOKEN_END); }
        "\n"                    { start_line(lexer); continue; }
        "\t"                    { indent_to(lexer, TAB_WIDTH); continue; }
        Zs                      { indent_to(lexer, 1); continue; }
        invisible               { continue; }
        "#" ([^\n] \ separator)* { continue; }

        letter (letter | Mn | Mc | Nd | subscript)* { return word(lexer); }

        // Without the first rule, 0..1 would be 0. and .1
        digits / ".."           { return number(lexer); }
        decimal                 { return number(lexer); }
        quoted ["]              { return plain(lexer, TOKEN_STRING); }

        "+"                     { return plain(lexer, TOKEN_PLUS); }
        "-"                     { return plain(lexer, TOKEN_MINUS); }
        "*"                     { return plain(lexer, TOKEN_STAR); }
        "/"                     { return plain(lexer, TOKEN_SLASH); }
        "%"                     { return plain(lexer, TOKEN_PERCENT); }
        "^" | "**"              { return plain(lexer, TOKEN_POWER); }
        "=="                    { return plain(lexer, TOKEN_EQUAL); }
        "!="                    { return plain(lexer, TOKEN_UNEQUAL); }
        "<"                     { return plain(lexer, TOKEN_LESS); }
        "<="                    { return plain(lexer, TOKEN_AT_MOST); }
        ">"                     { return plain(lexer, TOKEN_GREATER); }
        ">="                    { return plain(lexer, TOKEN_AT_LEAST); }
        ".."                    { return plain(lexer, TOKEN_RANGE); }
        "="                     { return plain(lexer, TOKEN_ASSIGN); }
        "+="                    { return plain(lexer, TOKEN_PLUS_ASSIGN); }
        "-="                    { return plain(lexer, TOKEN_MINUS_ASSIGN); }
        "*="                    { return plain(lexer, TOKEN_STAR_ASSIGN); }
        "/="                    { return plain(lexer, TOKEN_SLASH_ASSIGN); }
        "("                     { return plain(lexer, TOKEN_OPEN_ROUND); }
        ")"                     { return plain(lexer, TOKEN_CLOSE_ROUND); }
        "["                     { return plain(lexer, TOKEN_OPEN_SQUARE); }
        "]"                     { return plain(lexer, TOKEN_CLOSE_SQUARE); }
        "{"                     { return plain(lexer, TOKEN_OPEN_BRACE); }
        "}"                     { return plain(lexer, TOKEN_CLOSE_BRACE); }
        ","                     { return plain(lexer, TOKEN_COMMA); }
        "."                     { return plain(lexer, TOKEN_DOT); }
        ":"                     { return plain(lexer, TOKEN_COLON); }
        ";"                     { return plain(lexer, TOKEN_SEMICOLON); }

        // The rest are mistakes. Each takes all that the writer meant as one thing, so as to be one error.
        quoted curly
            { return invalid(lexer, "this string ends in a curly quote: write a straight one, '\"'"); }
        quoted [\\]?
            { return invalid(lexer, "this string is never closed: add '\"' on this line"); }
        curly (in_line \ (curly | ["]))* (curly | ["])?
            { return invalid(lexer, "these quotes are curly: write straight ones, \"...\""); }
        single (in_line \ (single | [=]))+ single
            { return invalid(lexer, "a string takes double quotes: write \"...\""); }
        "//" in_line*
            { return invalid(lexer, "a comment starts with '#', and whole division is floor(a/b)"); }
        [/][*] ([^*] | [*]+ [^*/])* [*]+ [/] | "/*" in_line*
            | ["]{3} [^"]* ["]{3} | [']{3} [^']* [']{3}
            { return invalid(lexer, "a comment starts with '#' and runs to the end of its line"); }
        ['\u2019\u2032]
            { return invalid(lexer, "a derivative is written dt(u) or dx(u), with no prime"); }
        [\\] [a-zA-Z] in_line*
            { return invalid(lexer, "this is LaTeX: write a/b for \\frac{a}{b}, dx(u) for \\partial_x u, and "
                                    "alpha or α for \\alpha"); }
        "```" in_line*
            { return invalid(lexer, "this line is Markdown's, not the model's: remove it"); }
        separator
            { return invalid(lexer, "this separator of lines is not a line end: put one in its place"); }
        Cf                      { return foreign(lexer, explain_invisible); }
        raised+                 { return foreign(lexer, explain_superscript); }
        digits (['\u2019] [0-9]{3})+
            { return invalid(lexer, "a number has no mark between its thousands: write 1000000 or 1e6"); }
        digits ("_" digits)+    { return invalid(lexer, "a number has no '_' in it: write 1000000 or 1e6"); }
        "&&" | "||" | "<>" | "~=" | "=<" | "=>" | "===" | ":=" | "..." | ".*" | "./" | ".^"
            | "\u2207" [\u00B2\u00B7\u00D7\u2219\u22C5] | [^]
            { return foreign(lexer, explain_foreign_symbol); }
        *                       { return invalid(lexer, "this is not UTF-8"); }
        */
    }
}

TokenList lex(Arena *arena, Span text) {
    const unsigned char *copy = (const unsigned char *)span_text(arena, text);
    Lexer lexer = {.arena = arena,
                   .whole = text,
                   .text = copy,
                   .limit = copy + (text.end - text.begin),
                   .cursor = copy,
                   .at_line_start = true};
    TokenList tokens = {0};
    do {
        PUSH(arena, tokens, next_token(&lexer));
        lexer.at_line_start = false;
    } while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    return tokens;
}
