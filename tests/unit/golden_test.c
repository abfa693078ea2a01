// What `courant test` accepts and refuses: golden comparison, digests, and expectations in comments.
#include <math.h>
#include <netcdf.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "compiler/commands/test/classic_netcdf.h"
#include "compiler/commands/test/digest.h"
#include "compiler/commands/test/expectations.h"
#include "compiler/commands/test/golden.h"

static Arena arena;

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

// ---- Comparison ----

static bool agree(const char *golden, const char *actual) {
    return golden_lines_agree(golden, actual, GOLDEN_TOLERANCE);
}

static void numbers_agree_within_the_tolerance(void **state) {
    (void)state;
    assert_true(agree("mean 1, max 2e3", "mean 1.0000009, max 2000.001"));
    assert_false(agree("mean 1, max 2e3", "mean 1.0000011, max 2e3"));
    assert_false(agree("mean 1, max 2e3", "mean 1, max -2e3"));
    assert_true(golden_lines_agree("1", "1.009", 1e-2));
}

static void rounding_noise_agrees_with_zero(void **state) {
    (void)state;
    assert_true(agree("drift 0", "drift -3e-15"));
    assert_true(agree("drift  0.000", "drift -0.000"));
    assert_false(agree("drift 0", "drift 2e-10"));
}

static void words_must_match_exactly(void **state) {
    (void)state;
    assert_true(agree("u nan inf", "u nan inf"));
    assert_false(agree("u 1", "v 1"));
    assert_false(agree("u 1", "u nan"));
    assert_false(agree("u nan", "u 1"));
    assert_false(agree("u 1", "u 1e999"));
    assert_false(agree("u 1", "u 1 2"));
    assert_false(agree("u 1 2", "u 1"));
}

static const char *difference(const char *golden, const char *actual) {
    return golden_difference(&arena, text_split(&arena, golden, '\n'), text_split(&arena, actual, '\n'),
                             1e-6);
}

static void a_difference_shows_its_line(void **state) {
    (void)state;
    assert_null(difference("a 1\nb 2\n", "a 1\nb 2"));
    assert_string_equal(difference("a 1\nb 2", "a 1\nb 3"),
                        "at line 2, with a tolerance of 1e-06:\n    - b 2\n    + b 3");
    assert_non_null(difference("a\nb", "a"));
    assert_non_null(difference("a", "a\nb"));
}

// ---- Digests ----

enum { SIDE = 64, POINTS = SIDE * SIDE };

// A small bump, so that every sample misses it and its place shows in the weighted mean alone.
static Strings digest_of_bump(int centre_x, int centre_y) {
    double values[POINTS];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            values[y * SIDE + x] = fmax(0, 3 - hypot(x - centre_x, y - centre_y));
    Strings digest = {0};
    digest_values(&arena, "u", values, POINTS, &digest);
    return digest;
}

static void a_digest_notices_values_that_only_moved(void **state) {
    (void)state;
    const Strings original = digest_of_bump(5, 20);
    const Strings shifted = digest_of_bump(6, 20), transposed = digest_of_bump(20, 5);
    const Strings mirrored = digest_of_bump(SIDE - 1 - 5, 20);
    assert_null(golden_difference(&arena, original, digest_of_bump(5, 20), GOLDEN_TOLERANCE));
    assert_non_null(golden_difference(&arena, original, shifted, GOLDEN_TOLERANCE));
    assert_non_null(golden_difference(&arena, original, transposed, GOLDEN_TOLERANCE));
    assert_non_null(golden_difference(&arena, original, mirrored, GOLDEN_TOLERANCE));
}

static bool digest_text(const char *name, const char *text, Strings *digest) {
    return digest_file(&arena, name, (FileData){text, strlen(text)}, digest);
}

static void a_table_is_digested_by_columns(void **state) {
    (void)state;
    Strings digest = {0};
    assert_true(digest_text("a.csv", "t,\"m[0, 1]\"\n0,5\n1,\n2,7\n", &digest));
    assert_int_equal(digest.count, 7);
    assert_string_equal(digest.items[0], "saves a.csv");
    assert_string_equal(digest.items[1], "  t(rows = 3)");
    assert_string_equal(digest.items[4], "  \"m[0, 1]\"(rows = 3)");
    assert_non_null(text_after(digest.items[5], "    min 5, max 7, mean 6,"));
    assert_true(text_ends_with(digest.items[5], "missing 1"));
    assert_string_equal(digest.items[6], "    samples 5 nan 7");
}

static void a_damaged_file_has_no_digest(void **state) {
    (void)state;
    Strings digest = {0};
    assert_false(digest_text("short_row.csv", "t,u\n0\n", &digest));
    assert_false(digest_text("long_row.csv", "t,u\n0,1,2\n", &digest));
    assert_false(digest_text("words.csv", "t,u\n0,one\n", &digest));
    assert_false(digest_text("unfinished.gif", "GIF89a and then no trailer", &digest));
    assert_false(digest_text("unfinished.png", "\x89PNG and then no closing chunk", &digest));
    assert_false(digest_text("text.nc", "not NetCDF", &digest));
    assert_false(digest_text("empty.obj", "", &digest));
}

// ---- NetCDF, against the library that defines it ----

static const double saved_x[] = {0.5, 1.5, 2.5}, saved_t[] = {0, 0.1}, saved_u[] = {1, 2, 3, -4, 5, 6.5};

static void write_netcdf(const char *path, int format) {
    int file = 0, dimensions[2], x = 0, t = 0, u = 0;
    assert_int_equal(nc_create(path, format, &file), NC_NOERR);
    nc_def_dim(file, "t", NC_UNLIMITED, &dimensions[0]);
    nc_def_dim(file, "x", 3, &dimensions[1]);
    nc_put_att_text(file, NC_GLOBAL, "title", 5, "plate");
    nc_def_var(file, "x", NC_DOUBLE, 1, &dimensions[1], &x);
    nc_def_var(file, "t", NC_DOUBLE, 1, &dimensions[0], &t);
    nc_def_var(file, "u", NC_FLOAT, 2, dimensions, &u);
    nc_put_att_double(file, u, "valid_range", NC_DOUBLE, 2, saved_t);
    nc_enddef(file);
    const size_t start[] = {0, 0}, count[] = {2, 3};
    nc_put_var_double(file, x, saved_x);
    nc_put_vara_double(file, t, start, count, saved_t);
    nc_put_vara_double(file, u, start, count, saved_u);
    assert_int_equal(nc_close(file), NC_NOERR);
}

static FileData netcdf_bytes(int format) {
    const char *folder = path_make_scratch(&arena);
    assert_non_null(folder);
    const char *path = arena_format(&arena, "%s/a.nc", folder);
    write_netcdf(path, format);
    const FileData bytes = path_read(&arena, path);
    path_remove_folder(folder);
    return bytes;
}

static void assert_values(const Variable *variable, const char *name, const double *values, size_t size) {
    assert_string_equal(variable->name, name);
    assert_int_equal(variable->count * sizeof(double), size);
    assert_memory_equal(variable->values, values, size);
}

static void every_classic_version_is_read(void **state) {
    (void)state;
    const int formats[] = {0, NC_64BIT_OFFSET, NC_64BIT_DATA};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        Variables variables = {0};
        assert_true(classic_netcdf_read(&arena, netcdf_bytes(formats[i]), &variables));
        assert_int_equal(variables.count, 3);
        assert_values(&variables.items[0], "x", saved_x, sizeof saved_x);
        assert_values(&variables.items[1], "t", saved_t, sizeof saved_t);
        assert_values(&variables.items[2], "u", saved_u, sizeof saved_u);
    }
}

static void netcdf_cut_short_anywhere_is_refused(void **state) {
    (void)state;
    const FileData whole = netcdf_bytes(NC_64BIT_DATA);
    assert_true(whole.size > 0);
    for (size_t size = 0; size < whole.size; size++) {
        Variables variables = {0};
        assert_false(classic_netcdf_read(&arena, (FileData){whole.data, size}, &variables));
    }
}

// ---- Expectations ----

static int count_faults(const char *model, Outcome outcome) {
    Strings faults = {0};
    const Expectations expected = expectations_read(&arena, model, &faults);
    expectations_check(&arena, &expected, &outcome, &faults);
    return faults.count;
}

static void each_expectation_can_pass_and_fail(void **state) {
    (void)state;
    const Outcome run = {.printed = "answer 42\n", .said = "a: error: one\nwarning\nb: error: two\n"};
    const char *const met[] = {"# Prose: not an expectation", "# exit: 0",        "# prints: answer 42",
                               "# says: one\r\n# says: two",  "# never says: 42", "# errors: 2"};
    const char *const unmet[] = {"# exit: 2",         "# prints: one", "# says: one\n# says: 42",
                                 "# never says: two", "# errors: 1",   "# errors: 0"};
    for (int i = 0; i < COUNT_OF(met); i++)
        assert_int_equal(count_faults(met[i], run), 0);
    for (int i = 0; i < COUNT_OF(unmet); i++)
        assert_int_equal(count_faults(unmet[i], run), 1);
}

static void a_signal_never_passes_for_an_exit_status(void **state) {
    (void)state;
    const char *model = arena_format(&arena, "# exit: %d", SIGSEGV);
    assert_int_equal(count_faults(model, (Outcome){ENDING_EXITED, SIGSEGV, "", ""}), 0);
    assert_int_equal(count_faults(model, (Outcome){ENDING_CRASHED, SIGSEGV, "", ""}), 1);
    assert_int_equal(count_faults(model, (Outcome){ENDING_TIMED_OUT, SIGSEGV, "", ""}), 1);
}

static void a_malformed_expectation_is_a_fault(void **state) {
    (void)state;
    Strings faults = {0};
    expectations_read(&arena, "# exit: two\n# errors: -1\n# says:\n# test: skp\n# golden within: 1", &faults);
    assert_int_equal(faults.count, 5);
}

static void options_gather_word_by_word(void **state) {
    (void)state;
    Strings faults = {0};
    const Expectations expected =
        expectations_read(&arena, "# test with: --set  n=32\n# test with: --to=1\n", &faults);
    assert_int_equal(expected.options.count, 3);
    assert_string_equal(expected.options.items[1], "n=32");
    assert_string_equal(expected.options.items[2], "--to=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_agree_within_the_tolerance),
        cmocka_unit_test(rounding_noise_agrees_with_zero),
        cmocka_unit_test(words_must_match_exactly),
        cmocka_unit_test(a_difference_shows_its_line),
        cmocka_unit_test(a_digest_notices_values_that_only_moved),
        cmocka_unit_test(a_table_is_digested_by_columns),
        cmocka_unit_test(a_damaged_file_has_no_digest),
        cmocka_unit_test(every_classic_version_is_read),
        cmocka_unit_test(netcdf_cut_short_anywhere_is_refused),
        cmocka_unit_test(each_expectation_can_pass_and_fail),
        cmocka_unit_test(a_signal_never_passes_for_an_exit_status),
        cmocka_unit_test(a_malformed_expectation_is_a_fault),
        cmocka_unit_test(options_gather_word_by_word),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
