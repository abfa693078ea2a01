// What a model is linked with. It is kept inside the program, which so needs no file of its own.
#pragma once

#include "compiler/commands/paths.h"

FileData kit_runtime(void);   // an archive
const char *kit_header(void); // courant.h

// The linker's last arguments: the libraries that the runtime needs.
Strings kit_libraries(Arena *arena, bool is_shared, bool draws, bool reads);
