// Compiled models, kept on disk from one run to the next. The cache never fails: what it cannot do is a miss.
#pragma once

#include "compiler/commands/compile.h"

typedef struct Cache {
    const char *folder;   // null if there is no cache
    const char *compiler; // tells this program, its libraries and this CPU from all others
} Cache;

// Touches nothing on disk.
Cache cache_open(Arena *arena);

// As `compile`, messages included, for a request that asks for an object file and nothing else.
Status cache_compile(const Cache *cache, Arena *arena, const Request *request, ObjectFile *object);
