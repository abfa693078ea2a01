// The compiler's hash table.
#include "compiler/base/table.h"
#include "tests/unit/arena_support.h"

#include <stdlib.h>

#include <cmocka.h>

static void entries_survive_growth(void **state) {
    enum { COUNT = 20000 };
    const char *values = arena_alloc(*state, COUNT);
    Table table = {0};
    // Keys that differ only in their high bits are the ones that a weak hash piles up.
    for (uint64_t i = 0; i < COUNT; i++) {
        const uint64_t key = i << 48U;
        assert_null(table_get(&table, &key, sizeof key));
        table_put(*state, &table, &key, sizeof key, &values[i]);
    }
    assert_int_equal(table.count, COUNT);
    for (uint64_t i = 0; i < COUNT; i++)
        assert_ptr_equal(table_get(&table, &(uint64_t){i << 48U}, sizeof i), &values[i]);
}

static void keys_of_different_sizes_differ(void **state) {
    static const char zeros[20] = {0};
    Table table = {0};
    for (size_t size = 0; size < sizeof zeros; size++)
        table_put(*state, &table, zeros, size, &zeros[size]);
    for (size_t size = 0; size < sizeof zeros; size++)
        assert_ptr_equal(table_get(&table, zeros, size), &zeros[size]);
}

static void a_key_is_copied_and_a_value_replaced(void **state) {
    Table table = {0};
    char key[] = "old";
    table_put(*state, &table, key, sizeof key, "first");
    key[0] = 'x';
    assert_null(table_get(&table, key, sizeof key));
    assert_string_equal(table_get(&table, "old", sizeof key), "first");
    table_put(*state, &table, "old", sizeof key, "second");
    assert_string_equal(table_get(&table, "old", sizeof key), "second");
    assert_int_equal(table.count, 1);
}

static void adding_tells_what_is_new(void **state) {
    Table table = {0};
    for (int i = 0; i < 200; i++)
        assert_int_equal(table_add(*state, &table, &(int){i % 100}, sizeof i), i < 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(entries_survive_growth),
        ARENA_TEST(keys_of_different_sizes_differ),
        ARENA_TEST(a_key_is_copied_and_a_value_replaced),
        ARENA_TEST(adding_tells_what_is_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
