#include "compiler/base/arena.h"

#include <limits.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees a block as one object unless it is told which parts are handed out.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_SIZE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { GUARD_SIZE = 0 };
#endif

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = alignof(max_align_t), FIRST_CAPACITY = 4 };
enum { BYTES_IN_STEP = 4 };

// The bytes from `used` on are zero.
typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

void arena_run_out(const Arena *arena) {
    if (arena->out_of_memory)
        longjmp(*arena->out_of_memory, 1);
    abort();
}

static void add_block(Arena *arena, size_t size) {
    spend_memory(size);
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        arena_run_out(arena);
    block->older = arena->blocks;
    block->size = size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    arena->blocks = block;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size > PTRDIFF_MAX / 2)
        arena_run_out(arena);
    spend(STEPS_FOR_TURN + (int64_t)(size / BYTES_IN_STEP));
    const size_t padded = (size + GUARD_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->blocks || arena->blocks->size - arena->blocks->used < padded)
        add_block(arena, padded > BLOCK_SIZE ? padded : BLOCK_SIZE);
    char *piece = arena->blocks->bytes + arena->blocks->used;
    arena->blocks->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        arena_run_out(arena);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->blocks, arena->blocks ? arena->blocks->used : 0};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->blocks != mark.block) {
        ArenaBlock *newest = arena->blocks;
        arena->blocks = newest->older;
        refund_memory(newest->size);
        free(newest);
    }
    if (!mark.block)
        return;
    char *released = mark.block->bytes + mark.used;
    const size_t size = mark.block->used - mark.used;
    ASAN_UNPOISON_MEMORY_REGION(released, size);
    memset(released, 0, size);
    ASAN_POISON_MEMORY_REGION(released, size);
    mark.block->used = mark.used;
}

void *list_grow(Arena *arena, void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        arena_run_out(arena);
    const int larger = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
    void *copy = arena_alloc(arena, (size_t)larger * item_size);
    *capacity = larger;
    return count > 0 ? memcpy(copy, items, (size_t)count * item_size) : copy;
}
