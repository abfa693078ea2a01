// Memory for one compilation: allocated piece by piece, freed all at once.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "compiler/base/budget.h"

typedef struct Arena {
    struct ArenaBlock *blocks;
    // Where to go when memory runs out, so that no caller has to check. Null aborts (tests only).
    jmp_buf *out_of_memory;
} Arena;

// Zeroed, and aligned for any type. Never null, even for a size of 0.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *bytes, size_t size);
__attribute__((returns_nonnull)) char *arena_text(Arena *arena, const char *text, size_t length);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format,
                                                                          ...);
__attribute__((returns_nonnull)) char *arena_vformat(Arena *arena, const char *format, va_list arguments);
void arena_free(Arena *arena);

// For whatever else finds that memory has run out.
_Noreturn void arena_run_out(const Arena *arena);

// For work whose results are thrown away: rewinding frees all that was allocated since the mark.
typedef struct ArenaMark {
    struct ArenaBlock *block;
    size_t used;
} ArenaMark;
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A growable array in an arena. All zero is the empty list.
#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        int count, capacity;                                                                                 \
    }

// Returns `items`, or a larger copy of it if there is no room for one more.
__attribute__((returns_nonnull)) void *list_grow(Arena *arena, void *items, int count, int *capacity,
                                                 size_t item_size);

// The value is computed first, so computing it may itself push to the list.
#define PUSH(arena, list, ...)                                                                               \
    do {                                                                                                     \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                                   \
        (list).items = (__typeof__((list).items))list_grow((arena), (void *)(list).items, (list).count,      \
                                                           &(list).capacity, sizeof pushed_);                \
        (list).items[(list).count++] = pushed_;                                                              \
    } while (0)

// Runs with `item` pointing at each element. The list must not grow meanwhile.
#define EACH(item, list)                                                                                     \
    for (__typeof__(*(list).items) *item = (list).items; (item) && (item) < (list).items + (list).count;     \
         (item)++, budget.steps -= STEPS_FOR_TURN)
