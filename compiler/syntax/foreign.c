#include "compiler/syntax/foreign.h"

#include <string.h>

#include "compiler/base/utf8.h"

// The keys are separated by spaces.
typedef struct Entry {
    const char *keys, *value;
} Entry;

static const Entry symbol_mends[] = {
    {"&& & ∧", "write 'and'"},
    {"|| ∨", "write 'or'"},
    {"! ~ ¬", "write 'not'"},
    {"|", "write abs(x) for a size, or 'or' between conditions"},
    {"<> ~= ≠", "write '!='"},
    {"=< ≤", "write '<='"},
    {"=> ≥", "write '>='"},
    {"===", "write '=='"},
    {":=", "write '='"},
    {"≈", "write 'a == b within 1e-6'"},
    {"?", "write 'if c then a else b'"},
    {"... …", "a range has two dots, as in 0..1 or 0..0.5"},
    {"− – — ‐ ‑", "write the keyboard's '-'"},
    {"× · ⋅ ∙ ∗", "write '*', or for vectors dot(a, b) or cross(a, b)"},
    {".*", "write '*', or for vectors hadamard(a, b)"},
    {"@", "write '*' for the matrix product"},
    {"÷ ∕ ./", "write '/'"},
    {".^", "write '^'"},
    {"²", "write '^2'"},
    {"³", "write '^3'"},
    {"⁰ ¹ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹ ⁻", "write a power with '^', as in x^4 or x^-1"},
    {"½", "write '1/2'"},
    {"√", "write sqrt(x)"},
    {"∞", "write 'inf'"},
    {"°", "angles are in radians, so write '*pi/180'"},
    {"∇", "write grad(u), div(v), curl(v) or laplacian(u)"},
    {"∇² ∆", "write laplacian(u)"},
    {"∂", "write a derivative as dt(u) or dx(u)"},
    {"∫", "write integral(f)"},
    {"∑", "write sum(f(k) for k in 1..n)"},
    {"∈", "write 'in'"},
    {"\\", "to go on to the next line, end this one with an operator or a comma"},
};

static const Entry keywords[] = {
    {"const constant parameter", "param"},
    {"function func fn fun", "def"},
    {"elif elseif elsif", "else if"},
    {"include use using", "import"},
    {"assert", "expect"},
    {"plot show", "draw"},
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

const char *explain_foreign_symbol(Arena *arena, const char *symbol) {
    const char *mend = look_up(symbol_mends, COUNT_OF(symbol_mends), symbol);
    if (mend)
        return arena_format(arena, "'%s' is not part of the language: %s", symbol, mend);
    const int32_t character = utf8_next(&symbol);
    if (character > ' ' && character <= '~')
        return arena_format(arena, "'%c' is not part of the language", character);
    return arena_format(arena, "the character U+%04X is not part of the language", (unsigned)character);
}

const char *translate_foreign_word(const char *word) {
    return look_up(keywords, COUNT_OF(keywords), word);
}
