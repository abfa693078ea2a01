#pragma once

#include "compiler/base/source.h"

// The path of a file with the text of this module of stdlib/, which is built into the program: the installed
// one, or else a read-only copy in the cache. Null if there can be neither.
const char *library_file(Arena *arena, const Source *module);
