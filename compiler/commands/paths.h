// Whole files and whole folders. A function that fails leaves the reason in errno.
#pragma once

#include "compiler/commands/text.h"

typedef struct FileData {
    const char *data; // followed by a NUL; null if the file could not be read
    size_t size;
} FileData;

FileData path_read(Arena *arena, const char *path);
bool path_write_lines(const char *path, Strings lines);

// Adds `path` if it is a file, or else all the files under it, in the order of their names.
bool path_find_files(Arena *arena, const char *path, Strings *files);

const char *path_make_scratch(Arena *arena); // a new, empty folder; null on failure
void path_remove_folder(const char *path);
