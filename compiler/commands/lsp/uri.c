#include "compiler/commands/lsp/uri.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/text.h"

const char *path_of_uri(Arena *arena, const char *uri) {
    static const char *const starts[] = {"file://localhost", "file://", "file:"};
    const char *rest = NULL;
    for (int i = 0; i < COUNT_OF(starts) && !rest; i++)
        rest = text_after(uri, starts[i]);
    if (!rest || *rest != '/')
        return NULL;
    char *path = arena_alloc(arena, strlen(rest) + 1);
    for (char *out = path; *rest; out++, rest++) {
        *out = *rest;
        if (*rest == '%' && isxdigit((unsigned char)rest[1]) && isxdigit((unsigned char)rest[2])) {
            *out = (char)strtol((char[]){rest[1], rest[2], '\0'}, NULL, 16);
            rest += 2;
        }
    }
    return path;
}

const char *uri_of_path(Arena *arena, const char *path) {
    char *encoded = arena_alloc(arena, 3 * strlen(path) + 1);
    for (char *out = encoded; *path; path++) {
        const unsigned char byte = (unsigned char)*path;
        out += sprintf(out, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return arena_format(arena, "file://%s", encoded);
}

const char *path_without_links(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_text(arena, real, strlen(real)) : path;
}
