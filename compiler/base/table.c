#include "compiler/base/table.h"

#include <string.h>

// A short key is kept in its entry, and a longer one in the arena.
typedef struct TableEntry {
    uint32_t hash; // never 0, but in a free entry
    uint32_t size;
    union {
        uint64_t word;
        const void *bytes;
    };
    const void *value;
} TableEntry;

enum { FIRST_CAPACITY = 4, CACHED_CAPACITY = 1 << 14 };

static bool is_short(size_t size) {
    return size <= sizeof(uint64_t);
}

// Most keys are one id.
static TableEntry entry_for(const void *key, size_t size) {
    TableEntry entry = {.size = (uint32_t)size};
    if (size == sizeof(int))
        memcpy(&entry.word, key, sizeof(int));
    else if (is_short(size) && size > 0)
        memcpy(&entry.word, key, size);
    else if (size > 0)
        entry.bytes = key;
    const uint64_t hash = is_short(size) ? hash_bytes(&entry.word, sizeof entry.word) : hash_bytes(key, size);
    entry.hash = (uint32_t)hash | (1U << 31U);
    return entry;
}

static bool have_same_key(const TableEntry *a, const TableEntry *b) {
    return a->hash == b->hash && a->size == b->size &&
           (is_short(a->size) ? a->word == b->word : memcmp(a->bytes, b->bytes, a->size) == 0);
}

// The key's entry, or the free one where it belongs.
static TableEntry *find(const Table *table, const TableEntry *wanted) {
    for (size_t probe = wanted->hash;; probe++) {
        TableEntry *entry = &table->entries[probe & (table->capacity - 1)];
        if (!entry->hash || have_same_key(entry, wanted))
            return entry;
        budget.steps -= STEPS_FOR_TURN;
    }
}

static void pay_for_lookup(const Table *table, size_t size) {
    spend((table->capacity > CACHED_CAPACITY ? STEPS_FOR_FAR_LOOKUP : STEPS_FOR_LOOKUP) +
          (int64_t)(size / 2));
}

static void grow(Arena *arena, Table *table) {
    Table larger = *table;
    larger.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    larger.entries = NEW_ARRAY(arena, TableEntry, larger.capacity);
    for (const TableEntry *entry = table->entries; entry && entry < table->entries + table->capacity; entry++)
        if (entry->hash)
            *find(&larger, entry) = *entry;
    *table = larger;
}

// Makes an entry without a value, if the key has none.
static TableEntry *claim(Arena *arena, Table *table, const void *key, size_t size) {
    if (4 * table->count >= 3 * table->capacity)
        grow(arena, table);
    pay_for_lookup(table, size);
    TableEntry wanted = entry_for(key, size);
    TableEntry *entry = find(table, &wanted);
    if (entry->hash)
        return entry;
    if (!is_short(size))
        wanted.bytes = arena_copy(arena, key, size);
    *entry = wanted;
    table->count++;
    return entry;
}

void *table_get(const Table *table, const void *key, size_t size) {
    if (!table->count)
        return NULL;
    pay_for_lookup(table, size);
    const TableEntry wanted = entry_for(key, size);
    return (void *)find(table, &wanted)->value;
}

void table_put(Arena *arena, Table *table, const void *key, size_t size, const void *value) {
    claim(arena, table, key, size)->value = value;
}

bool table_add(Arena *arena, Table *table, const void *key, size_t size) {
    TableEntry *entry = claim(arena, table, key, size);
    if (entry->value)
        return false;
    entry->value = table;
    return true;
}

Table table_copy(Arena *arena, const Table *table) {
    Table copy = *table;
    if (table->capacity)
        copy.entries = arena_copy(arena, table->entries, table->capacity * sizeof *table->entries);
    return copy;
}
