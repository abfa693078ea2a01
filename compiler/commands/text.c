#include "compiler/commands/text.h"

#include <string.h>

Strings text_split(Arena *arena, const char *text, char separator) {
    Strings pieces = {0};
    while (*text) {
        const char *end = strchrnul(text, separator);
        PUSH(arena, pieces, arena_text(arena, text, (size_t)(end - text)));
        text = *end ? end + 1 : end;
    }
    return pieces;
}

const char *text_after(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

Strings text_words(Arena *arena, const char *text) {
    const Strings pieces = text_split(arena, text, ' ');
    Strings words = {0};
    EACH (piece, pieces)
        if (**piece)
            PUSH(arena, words, *piece);
    return words;
}
