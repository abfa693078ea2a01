#include "compiler/base/lookalikes.h"

#include <string.h>

#include "compiler/base/utf8.h"

// Unicode's mathematical alphabets: bold, italic, script and so on, one after another.
enum {
    STYLED_LATIN = 0x1D400,
    STYLED_LATIN_END = 0x1D6A4,
    STYLED_GREEK = 0x1D6A8,
    STYLED_GREEK_END = 0x1D7CA,
    FULL_WIDTH = 0xFF01,
    FULL_WIDTH_END = 0xFF5F
};

static int32_t unstyled(int32_t character) {
    static const char latin[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    static const uint32_t greek[] = U"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΘΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂εθκφρπ";
    if (character >= STYLED_LATIN && character < STYLED_LATIN_END)
        return latin[(character - STYLED_LATIN) % (COUNT_OF(latin) - 1)];
    if (character >= STYLED_GREEK && character < STYLED_GREEK_END)
        return (int32_t)greek[(character - STYLED_GREEK) % (COUNT_OF(greek) - 1)];
    return character >= FULL_WIDTH && character < FULL_WIDTH_END ? character - FULL_WIDTH + '!' : character;
}

int32_t plain_character(int32_t character) {
    // Each string of others, and the plain ones in the same order.
    static const uint32_t *const rows[][2] = {
        {U"\u00B5\u2126\u212AϵϑϕϱℎℯℓɛΑΒΕΗΙΚΜΝΟΡΤΧο", U"μΩKεθφρhelεABEHIKMNOPTXo"},
        {U"аеорсухАВЕКМНОРСТХ", U"aeopcyxABEKMHOPCTX"}, // Cyrillic
        {U"₀₁₂₃₄₅₆₇₈₉ₓᵧₜᵣᵢⱼₖₙ", U"0123456789xytrijkn"},
        {U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", U"0123456789+-"},
    };
    character = unstyled(character);
    for (int row = 0; row < COUNT_OF(rows) && character > '~'; row++)
        for (int i = 0; rows[row][0][i]; i++)
            if (rows[row][0][i] == (uint32_t)character)
                return (int32_t)rows[row][1][i];
    return character;
}

// No plain character takes more bytes than one that looks like it.
const char *plain_spelling(Arena *arena, const char *text) {
    char *plain = arena_alloc(arena, strlen(text) + 1);
    for (char *out = plain; *text;) {
        const int32_t character = utf8_next(&text);
        out = utf8_write(out, character == NOT_A_CHARACTER ? '?' : plain_character(character));
    }
    return plain;
}
