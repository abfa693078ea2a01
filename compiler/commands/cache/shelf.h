// A private folder of checksummed files, of bounded size, that many processes may use at once.
#pragma once

#include <stdint.h>

#include "compiler/base/arena.h"

typedef struct Blob {
    const char *bytes; // null if there is none
    size_t size;
} Blob;

// Where the environment says that the folder is; null if it says that there is none.
const char *shelf_folder(Arena *arena);

// Gives only what this user put there, whole and unchanged.
Blob shelf_get(Arena *arena, const char *folder, uint64_t label);

// Does nothing if it cannot.
void shelf_put(Arena *arena, const char *folder, uint64_t label, Blob blob);
