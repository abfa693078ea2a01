// A cmocka test whose state is a fresh arena.
#pragma once

int make_arena(void **state);
int free_arena(void **state);

#define ARENA_TEST(function) cmocka_unit_test_setup_teardown(function, make_arena, free_arena)
