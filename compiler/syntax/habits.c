#include "compiler/syntax/habits.h"

#include <ctype.h>
#include <string.h>

#include "compiler/base/utf8.h"
#include "compiler/syntax/doubts.h"
#include "compiler/syntax/foreign.h"

static bool is_word(const Token *token, const char *word) {
    return is_name(token->kind) && strcmp(token->word, word) == 0;
}

// Whether so many tokens come before the one that is stuck.
static bool has_before(const Misfit *misfit, int count) {
    return misfit->stuck - misfit->first >= count;
}

static const char *text_of(const Misfit *misfit, const Token *token) {
    return span_text(misfit->diagnostics->arena, token->span);
}

// ---- Comments ----

// MATLAB's `%`, Fortran's `!`, and the `--` of Lua and Haskell.
static bool starts_comment(const Token *token) {
    const char *text = token->span.source->text + token->span.begin;
    return token->kind == TOKEN_PERCENT || (token->kind == TOKEN_INVALID && *text == '!') ||
           strncmp(text, "-- ", 3) == 0;
}

bool report_foreign_comment(Phrase phrase, Diagnostics *diagnostics) {
    const Token *first = phrase.tokens.items;
    if (phrase.goal == TOKEN_GOAL_EXPRESSION || !starts_comment(first))
        return false;
    diagnose(diagnostics, SEVERITY_ERROR, first->span, "a comment starts with '#'");
    return true;
}

// Words after a `%`, where the statement could have ended.
static bool trailing_comment(const Misfit *misfit) {
    const Token *sign = misfit->stuck;
    while (sign > misfit->first && sign->kind != TOKEN_PERCENT && !sign->starts_line &&
           (sign == misfit->stuck || is_name(sign->kind)))
        sign--;
    return sign->kind == TOKEN_PERCENT && sign > misfit->first && !touches_next(sign - 1) &&
           try_replacing(misfit, sign, TOKEN_END) > sign &&
           misfit_report(misfit, sign->span, "'%%' gives a remainder: a comment starts with '#'");
}

// ---- Numbers and names ----

static bool decimal_comma(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    // In `[0,5; 1,5]` it is the semicolon that does not fit.
    const Token *comma = stuck->kind == TOKEN_SEMICOLON && has_before(misfit, 3) ? stuck - 2 : stuck;
    const char *advice =
        comma > misfit->first ? advise_on_decimal_comma(misfit->diagnostics->arena, comma) : NULL;
    if (!advice)
        return false;
    const Token *opener = enclosing_bracket(misfit);
    const char *other = "";
    if (opener)
        other = opener->kind == TOKEN_OPEN_ROUND ? "; a vector takes square brackets, [a, b]"
                                                 : "; a matrix is a list of rows, [[a, b], [c, d]]";
    return misfit_report(misfit, comma->span, "%s%s", advice, other);
}

// `1 000` and `1.000.000`
static bool parted_thousands(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    if (!has_before(misfit, 1) || stuck->kind != TOKEN_NUMBER || stuck[-1].kind != TOKEN_NUMBER)
        return false;
    const char *text = text_of(misfit, stuck);
    const bool is_group =
        *text == '.' ? touches_next(stuck - 1)
                     : strspn(text, "0123456789") == 3 && (*text == '0' || !enclosing_bracket(misfit));
    return is_group &&
           misfit_report(misfit, stuck->span,
                         "a number has no space or mark between its thousands: write 1000000 or 1e6");
}

static const char *advice_on_suffix(const char *number, const char *suffix, const Token *after) {
    const bool has_signed_exponent = !suffix[1] &&
                                     (after->kind == TOKEN_PLUS || after->kind == TOKEN_MINUS) &&
                                     touches_next(after - 1) && after[1].kind == TOKEN_NUMBER;
    if (strchr("dD", *suffix) && (isdigit((unsigned char)suffix[1]) || has_signed_exponent))
        return "an exponent is written with 'e', as in 1.5e-3";
    if (strcmp(number, "0") == 0 && strchr("xX", *suffix) && isxdigit((unsigned char)suffix[1]))
        return "a number is written in decimal";
    if (*suffix == '_' || (strchr("fF", *suffix) && !suffix[1]))
        return "a number has no suffix for its type";
    return strchr("ij", *suffix) && !suffix[1] ? "complex numbers come from 'import complex'" : NULL;
}

// `1.0d0`, `1.5f`, `0x10` and `2j`
static bool number_with_suffix(const Misfit *misfit) {
    const Token *suffix = misfit->stuck;
    if (!has_before(misfit, 1) || suffix->kind != TOKEN_NAME || suffix[-1].kind != TOKEN_NUMBER ||
        !touches_next(suffix - 1))
        return false;
    const char *number = text_of(misfit, suffix - 1);
    const char *advice = advice_on_suffix(number, suffix->word, suffix + 1);
    return advice && misfit_report(misfit, suffix->span, "%s; a product is written %s*%s", advice, number,
                                   suffix->word);
}

// The lexer passes over a space of no width, which cuts in two what looks like one word or number.
static bool invisible_gap(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    if (!has_before(misfit, 1) || stuck == misfit->last || touches_next(stuck - 1))
        return false;
    const Span gap = {stuck->span.source, stuck[-1].span.end, stuck->span.begin, stuck[-1].span.end};
    const char *text = span_text(misfit->diagnostics->arena, gap);
    for (const char *at = text; *at;)
        if (character_width(utf8_next(&at)) > 0)
            return false;
    return misfit_report(misfit, gap, "%s", explain_invisible(misfit->diagnostics->arena, text));
}

// The first name of `np.linalg.norm`, given its last.
static const Token *first_qualifier(const Misfit *misfit, const Token *name) {
    while (name - misfit->first >= 2 && name[-1].kind == TOKEN_DOT)
        name -= 2;
    return name;
}

// `np.sin(x)` and `std::sin(x)`
static bool qualified_call(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    const bool is_scope = stuck->kind == TOKEN_COLON && stuck[1].kind == TOKEN_COLON;
    if (!has_before(misfit, 1) || (!is_scope && stuck->kind != TOKEN_OPEN_ROUND))
        return false;
    const Token *library = first_qualifier(misfit, stuck - 1);
    return is_name(library->kind) && is_foreign_library(library->word) &&
           misfit_report(misfit, library->span, "a function needs no '%s' before it: write sin(x), say",
                         library->word);
}

// ---- Notation ----

// `d^2u/dx^2` and `sin^2(x)`
static bool power_before_operand(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    if (!has_before(misfit, 3) || stuck[-1].kind != TOKEN_NUMBER || stuck[-2].kind != TOKEN_POWER ||
        !is_name(stuck[-3].kind))
        return false;
    if (is_word(stuck - 3, "d") && is_name(stuck->kind) && stuck[1].kind == TOKEN_SLASH)
        return misfit_report(misfit, stuck[-3].span, "a second derivative is written dxx(%s) or dtt(%s)",
                             stuck->word, stuck->word);
    const char *power = text_of(misfit, stuck - 1);
    return stuck->kind == TOKEN_OPEN_ROUND &&
           misfit_report(misfit, stuck->span,
                         "missing '*': a product is written %s^%s*(...), and a function's power %s(...)^%s",
                         stuck[-3].word, power, stuck[-3].word, power);
}

// Python's `a if c else b`
static bool condition_after_value(const Misfit *misfit) {
    return misfit->stuck->kind == TOKEN_IF && !misfit->stuck->starts_line && would_fit(misfit, TOKEN_STAR) &&
           misfit_report(misfit, misfit->stuck->span,
                         "a condition comes before its values: write 'if c then a else b'");
}

static bool python_import(const Misfit *misfit) {
    const Token *first = misfit->first;
    const bool is_python = first->kind == TOKEN_FROM
                               ? misfit->stuck == first + 1 && is_name(first[1].kind)
                               : first->kind == TOKEN_IMPORT && is_word(misfit->stuck, "as");
    return is_python && misfit_report(misfit, first->span,
                                      "an import is written 'import fluids' or 'import \"parts.pde\"'; "
                                      "functions such as sin need none");
}

static bool slice(const Misfit *misfit) {
    const Token *opener = enclosing_bracket(misfit);
    return misfit->stuck->kind == TOKEN_COLON && opener && opener->kind == TOKEN_OPEN_SQUARE &&
           !opener->unpaired &&
           misfit_report(misfit, misfit->stuck->span,
                         "there are no slices: write [v[k] for k in 1..2] for part of a vector, and "
                         "shift(u, x, 1) for a field's next cell");
}

static bool string_with_prefix(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    return stuck->kind == TOKEN_STRING && has_before(misfit, 1) && is_word(stuck - 1, "f") &&
           touches_next(stuck - 1) &&
           misfit_report(misfit, stuck[-1].span, "every string fills in its {...}: remove this 'f'");
}

// `n++`, and Fortran's `a /= b`
static bool foreign_operator(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    if (stuck->kind == TOKEN_SLASH_ASSIGN && try_replacing(misfit, stuck, TOKEN_UNEQUAL) > misfit->last)
        return misfit_report(misfit, stuck->span, "'/=' divides: to compare, write '!='");
    const TokenKind sign = has_before(misfit, 3) ? stuck[-1].kind : TOKEN_END;
    return stuck == misfit->last && (sign == TOKEN_PLUS || sign == TOKEN_MINUS) && stuck[-2].kind == sign &&
           touches_next(stuck - 2) &&
           misfit_report(misfit, stuck[-2].span, "to count, write '%s= 1'", token_spelling(sign));
}

bool report_foreign_habit(const Misfit *misfit) {
    static bool (*const rules[])(const Misfit *) = {
        invisible_gap,      trailing_comment,     decimal_comma,         parted_thousands, number_with_suffix,
        qualified_call,     power_before_operand, condition_after_value, python_import,    slice,
        string_with_prefix, foreign_operator,
    };
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (rules[i](misfit))
            return true;
    return false;
}
