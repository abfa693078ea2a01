// A hash table in an arena, from keys of any bytes to pointers. All zero is the empty table.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "compiler/base/arena.h"
#include "runtime/base/hash.h"

typedef struct Table {
    struct TableEntry *entries;
    size_t count, capacity;
} Table;

// Gives null for a key that was never put. Keys are compared bytewise, so they must have no padding.
void *table_get(const Table *table, const void *key, size_t size);
void table_put(Arena *arena, Table *table, const void *key, size_t size, const void *value);

Table table_copy(Arena *arena, const Table *table);

// Adds the key, and tells whether it is new.
bool table_add(Arena *arena, Table *table, const void *key, size_t size);
