#include "compiler/base/utf8.h"

#include "compiler/base/arena.h"

// The least character that needs each number of bytes. A longer form than needed is not UTF-8.
static const int32_t least_of_length[UTF8_MAX_BYTES + 1] = {0, 0, 0x80, 0x800, 0x10000};

static int announced_length(unsigned char lead) {
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    return 2 + (lead >= 0xE0) + (lead >= 0xF0);
}

int32_t utf8_next(const char **text) {
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    const int length = announced_length(bytes[0]);
    if (length == 0)
        return NOT_A_CHARACTER;
    int32_t character = bytes[0] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return NOT_A_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    if (character < least_of_length[length] || character > 0x10FFFF ||
        (character >= 0xD800 && character <= 0xDFFF))
        return NOT_A_CHARACTER;
    *text += length - 1;
    return character;
}

char *utf8_write(char *out, int32_t character) {
    int length = UTF8_MAX_BYTES;
    while (character < least_of_length[length])
        length--;
    for (int i = length - 1; i > 0; i--, character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(length == 1 ? character : (0xFF00 >> length) | character);
    return out + length;
}

// wcwidth() would need the process's locale to be set, which is not a library's to do.
int character_width(int32_t character) {
    static const struct {
        int32_t first, last;
        int width;
    } ranges[] = {
        {0x0300, 0x036F, 0},   // combining accents
        {0x1100, 0x115F, 2},   // Hangul letters
        {0x1AB0, 0x1AFF, 0},   // more accents
        {0x1DC0, 0x1DFF, 0},   // more accents
        {0x200B, 0x200F, 0},   // spaces of no width
        {0x2060, 0x2064, 0},   // word joiner, invisible operators
        {0x20D0, 0x20FF, 0},   // arrows over symbols
        {0x2E80, 0xA4CF, 2},   // Chinese and Japanese
        {0xAC00, 0xD7A3, 2},   // Hangul syllables
        {0xF900, 0xFAFF, 2},   // more ideographs
        {0xFE00, 0xFE0F, 0},   // variation selectors
        {0xFEFF, 0xFEFF, 0},   // byte-order mark
        {0xFF01, 0xFF60, 2},   // full-width forms
        {0x1F300, 0x1FAFF, 2}, // emoji
        {0x20000, 0x3FFFD, 2}, // more ideographs
    };
    for (int i = 0; i < COUNT_OF(ranges); i++)
        if (character >= ranges[i].first && character <= ranges[i].last)
            return ranges[i].width;
    return 1;
}
