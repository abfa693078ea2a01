#pragma once

#include "compiler/base/arena.h"

// The linker's hashes of this program and of the libraries that are loaded, in hexadecimal.
// Null if the program was linked without one.
const char *build_ids(Arena *arena);
