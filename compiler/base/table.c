#include "compiler/base/table.h"

#include <string.h>

typedef struct TableEntry {
    uint64_t hash;
    const void *key; // null in a free entry
    size_t size;
    const void *value;
} TableEntry;

// The key's entry, or the free one where it belongs.
static TableEntry *find(const Table *table, uint64_t hash, const void *key, size_t size) {
    for (size_t probe = hash;; probe++) {
        TableEntry *entry = &table->entries[probe & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Table *table) {
    const Table old = *table;
    table->capacity = old.capacity ? 4 * old.capacity : 16;
    table->entries = NEW_ARRAY(arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const TableEntry *entry = &old.entries[i];
        if (entry->key)
            *find(table, entry->hash, entry->key, entry->size) = *entry;
    }
}

void *table_get(const Table *table, const void *key, size_t size) {
    return table->count ? (void *)find(table, hash_bytes(key, size), key, size)->value : NULL;
}

void table_put(Arena *arena, Table *table, const void *key, size_t size, const void *value) {
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    const uint64_t hash = hash_bytes(key, size);
    TableEntry *entry = find(table, hash, key, size);
    if (!entry->key) {
        *entry = (TableEntry){.hash = hash, .key = arena_copy(arena, key, size), .size = size};
        table->count++;
    }
    entry->value = value;
}

bool table_add(Arena *arena, Table *table, const void *key, size_t size) {
    if (table_get(table, key, size))
        return false;
    table_put(arena, table, key, size, table);
    return true;
}

Table table_copy(Arena *arena, const Table *table) {
    Table copy = *table;
    if (table->capacity)
        copy.entries = arena_copy(arena, table->entries, table->capacity * sizeof *table->entries);
    return copy;
}
