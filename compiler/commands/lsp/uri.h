// Between paths and `file:` URIs.
#pragma once

#include "compiler/base/arena.h"

const char *path_of_uri(Arena *arena, const char *uri); // null if it names no file of this machine
const char *uri_of_path(Arena *arena, const char *path);

const char *path_without_links(Arena *arena, const char *path); // or as it is, if there is no such file
