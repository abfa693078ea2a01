#include "tests/unit/arena_support.h"

#include <stdlib.h>

#include "compiler/base/arena.h"

int make_arena(void **state) {
    *state = calloc(1, sizeof(Arena));
    return *state ? 0 : -1;
}

int free_arena(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}
