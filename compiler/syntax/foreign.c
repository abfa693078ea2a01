#include "compiler/syntax/foreign.h"

#include <ctype.h>
#include <string.h>

#include "compiler/base/lookalikes.h"
#include "compiler/base/utf8.h"

// The keys are separated by spaces.
typedef struct Entry {
    const char *keys, *value;
} Entry;

static const Entry symbol_mends[] = {
    {"&& & ∧", "write 'and'"},
    {"|| ∨", "write 'or'"},
    {"~ ¬", "write 'not'"},
    {"!", "write 'not', or '#' to start a comment, or gamma(n + 1) for a factorial"},
    {"‖ ∥", "write norm(v)"},
    {"⟨", "write mean(f), or dot(a, b)"},
    {"± ∓", "choose '+' or '-'"},
    {"⊗", "write outer(a, b)"},
    {"` $", "leave out the marks around a formula"},
    {"|", "write abs(x) for a size, or 'or' between conditions"},
    {"<> ~= ≠", "write '!='"},
    {"=< ≤ ⩽ ≦", "write '<='"},
    {"=> ≥ ⩾ ≧", "write '>='"},
    {"===", "write '=='"},
    {":= ≔ ←", "write '='"},
    {"≈", "write 'a == b within 1e-6'"},
    {"?", "write 'if c then a else b'"},
    {"... …", "a range has two dots, as in 0..1 or 0..0.5"},
    {"− – — ‐ ‑ ‒ ― ﹣", "write the keyboard's '-'"},
    {"× · ⋅ ∙ • ∗ ✕", "write '*', or for vectors dot(a, b) or cross(a, b)"},
    {".*", "write '*', or for vectors hadamard(a, b)"},
    {"@", "write '*' for the matrix product"},
    {"÷ ∕ ⁄ ./", "write '/'"},
    {".^", "write '^'"},
    {"½", "write '1/2'"},
    {"¼ ¾ ⅓ ⅔", "write a fraction with '/', as in 1/4"},
    {"√", "write sqrt(x)"},
    {"∞", "write 'inf'"},
    {"°", "angles are in radians, so write '*pi/180'"},
    {"∇", "write grad(u), div(v), curl(v) or laplacian(u)"},
    {"∇² ∆", "write laplacian(u)"},
    {"∇· ∇⋅ ∇∙", "write div(v)"},
    {"∇×", "write curl(v)"},
    {"∂", "write a derivative as dt(u) or dx(u)"},
    {"∫", "write integral(f)"},
    {"∑", "write sum(f(k) for k in 1..n)"},
    {"∈", "write 'in'"},
    {"\\", "to go on to the next line, end this one with an operator or a comma"},
};

static const Entry keywords[] = {
    {"const constant parameter int float double real", "param"},
    {"function func fn fun", "def"},
    {"elif elseif elsif", "else if"},
    {"include use using", "import"},
    {"assert", "expect"},
    {"plot show", "draw"},
    {"mod", "%"},
};

static const Entry names[] = {
    {"ln", "log"},         {"laplace lap", "laplacian"},
    {"gradient", "grad"},  {"divergence", "div"},
    {"arctan", "atan"},    {"arcsin", "asin"},
    {"arccos", "acos"},    {"rand", "random"},
    {"randn", "gaussian"}, {"fabs", "abs"},
    {"π M_PI", "pi"},      {"time", "t"},
    {"e", "exp(1)"},       {"pow", "a^b"},
    {"mod", "a % b"},      {"true True", "1"},
    {"false False", "0"},
};

static const char *look_up(const Entry *entries, int count, const char *key) {
    for (const Entry *entry = entries; entry < entries + count; entry++)
        for (const char *at = entry->keys; *at; at += strspn(at, " ")) {
            const size_t length = strcspn(at, " ");
            if (length == strlen(key) && strncmp(at, key, length) == 0)
                return entry->value;
            at += length;
        }
    return NULL;
}

static const char *mend_for(Arena *arena, const char *symbol) {
    const char *plain = plain_spelling(arena, symbol);
    const char *mend = look_up(symbol_mends, COUNT_OF(symbol_mends), symbol);
    mend = mend ? mend : look_up(symbol_mends, COUNT_OF(symbol_mends), plain);
    return mend || strcmp(plain, symbol) == 0 ? mend
                                              : arena_format(arena, "write the keyboard's '%s'", plain);
}

const char *explain_foreign_symbol(Arena *arena, const char *symbol) {
    const char *mend = mend_for(arena, symbol);
    if (mend)
        return arena_format(arena, "'%s' is not part of the language: %s", symbol, mend);
    const int32_t character = utf8_next(&symbol);
    if (character > ' ' && character <= '~')
        return arena_format(arena, "'%c' is not part of the language", character);
    return arena_format(arena, "the character U+%04X is not part of the language", (unsigned)character);
}

const char *explain_superscript(Arena *arena, const char *power) {
    return arena_format(arena, "'%s' is not part of the language: write '^%s'", power,
                        plain_spelling(arena, power));
}

const char *explain_invisible(Arena *arena, const char *symbol) {
    return arena_format(arena, "there is an invisible character here, U+%04X: delete it",
                        (unsigned)utf8_next(&symbol));
}

const char *translate_foreign_word(const char *word) {
    return look_up(keywords, COUNT_OF(keywords), word);
}

const char *translate_foreign_name(const char *name) {
    return look_up(names, COUNT_OF(names), name);
}

bool is_foreign_library(const char *name) {
    static const Entry libraries = {"np numpy sp scipy sympy jnp torch ti math Math std", ""};
    return look_up(&libraries, 1, name) != NULL;
}

bool follows_decimal_comma(Span span) {
    const unsigned char *at = (const unsigned char *)span.source->text + span.begin;
    return span.begin >= 2 && isdigit(at[-2]) && at[-1] == ',' && isdigit(at[0]);
}

bool follows_percent(Span span) {
    const char *text = span.source->text;
    int at = span.begin;
    while (at > 0 && text[at - 1] == ' ')
        at--;
    return at >= 2 && text[at - 1] == '%' && isspace((unsigned char)text[at - 2]) &&
           span.end == span_whole_line(span).end;
}
