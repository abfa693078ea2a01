// A private folder of checksummed files, of bounded size, that many processes may use at once.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Blob {
    const char *bytes; // null if there is none
    size_t size;
} Blob;

typedef struct ShelfFolder {
    char path[PATH_MAX];
} ShelfFolder;

// Where the environment says that the folder is; empty if it says that there is none.
ShelfFolder shelf_folder(void);

// Gives only what this user put there, whole and unchanged.
Blob shelf_get(const char *folder, uint64_t label);
void shelf_release(Blob blob);

// Does nothing if it cannot.
void shelf_put(const char *folder, uint64_t label, Blob blob);
