// The arena, sources, diagnostics and the speller.
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "compiler/base/diagnostics.h"
#include "compiler/base/spelling.h"
#include "compiler/base/utf8.h"
#include "tests/unit/arena_support.h"

static void assert_zero(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        assert_int_equal(bytes[i], 0);
}

static void memory_is_zeroed_and_aligned(void **state) {
    for (size_t size = 0; size < 300000; size = 3 * size + 1) {
        char *piece = arena_alloc(*state, size);
        assert_int_equal((uintptr_t)piece % alignof(max_align_t), 0);
        assert_zero(piece, size);
        memset(piece, 0xFF, size);
    }
}

static void rewinding_frees_only_what_came_after_the_mark(void **state) {
    const char *kept = arena_format(*state, "%s %d", "kept", 1);
    const ArenaMark mark = arena_mark(*state);
    const char *first = memset(arena_alloc(*state, 100), 0xFF, 100);
    arena_alloc(*state, 1000000);
    arena_rewind(*state, mark);
    const char *again = arena_alloc(*state, 100);
    assert_ptr_equal(again, first);
    assert_zero(again, 100);
    assert_string_equal(kept, "kept 1");
}

static void running_out_of_memory_jumps(void **state) {
    Arena *arena = *state;
    jmp_buf escape;
    arena->out_of_memory = &escape;
    if (setjmp(escape) == 0) {
        arena_alloc(arena, SIZE_MAX);
        fail_msg("an impossible allocation returned");
    }
    assert_string_equal(arena_text(arena, "still usable", 5), "still");
}

static void a_list_keeps_its_items_as_it_grows(void **state) {
    LIST(int) squares = {0};
    for (int i = 0; i < 1000; i++)
        PUSH(*state, squares, i * i);
    int seen = 0;
    EACH (square, squares) {
        assert_int_equal(*square, seen * seen);
        seen++;
    }
    assert_int_equal(seen, 1000);
}

static void every_character_survives_utf8(void **state) {
    (void)state;
    for (int32_t character = 0; character <= 0x10FFFF; character++) {
        char bytes[UTF8_MAX_BYTES + 1] = {0};
        const char *end = utf8_write(bytes, character);
        const char *at = bytes;
        const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
        assert_int_equal(utf8_next(&at), is_surrogate ? NOT_A_CHARACTER : character);
        assert_ptr_equal(at, is_surrogate ? bytes + 1 : end);
    }
}

static void malformed_utf8_is_no_character(void **state) {
    (void)state;
    const char *samples[] = {"\x80", "\xC0\x80", "\xE0\x80\x80", "\xE2\x88", "\xF4\x90\x80\x80", "\xFF"};
    for (int i = 0; i < COUNT_OF(samples); i++)
        assert_int_equal(utf8_next(&samples[i]), NOT_A_CHARACTER);
}

static const Source *read_bytes(Arena *arena, const char *bytes, size_t size) {
    char path[] = "/tmp/courant-source-XXXXXX";
    const int file = mkstemp(path);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
    const char *error = NULL;
    const Source *source = source_read(arena, path, &error);
    unlink(path);
    assert_non_null(source);
    return source;
}

#define TEXT_READ_FROM(literal) read_bytes(*state, (literal), sizeof(literal) - 1)->text

static void marks_and_line_ends_are_normalised(void **state) {
    assert_string_equal(TEXT_READ_FROM(""), "");
    assert_string_equal(TEXT_READ_FROM("\xEF\xBB\xBFu\r\nv\rw"), "u\r\nv\nw");
    assert_string_equal(TEXT_READ_FROM("\xFF\xFEu\0\xB8\x03\x35\xD8\x65\xDC"), "uθ𝑥");
    assert_string_equal(TEXT_READ_FROM("\xFE\xFF\0u\x03\xB8\xD8\x35\xDC\x65"), "uθ𝑥");
}

static void a_large_file_is_read_whole(void **state) {
    enum { SIZE = 100000 };
    char *text = arena_alloc(*state, SIZE + 1);
    for (int i = 0; i < SIZE; i++)
        text[i] = (char)('a' + i % 23);
    assert_string_equal(read_bytes(*state, text, SIZE)->text, text);
}

static void what_cannot_be_read_has_a_reason(void **state) {
    const char *cases[][2] = {
        {"/", "folder"}, {"/no/such/model.pde", "No such file"}, {"/dev/zero", "too large"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *error = "";
        assert_null(source_read(*state, cases[i][0], &error));
        assert_non_null(strstr(error, cases[i][1]));
    }
}

static Span find(const Source *source, const char *text) {
    const int begin = (int)(strstr(source->text, text) - source->text);
    return (Span){source, begin, begin + (int)strlen(text), begin};
}

static void columns_count_characters(void **state) {
    const Source *source = source_from_text(*state, "m.pde", "a\r\nθ = Δp + q\r\nb");
    const Span span = span_join(find(source, "+"), find(source, "Δp"));
    assert_int_equal(span_position(span).line, 2);
    assert_int_equal(span_position(span).column, 8);
    assert_string_equal(span_line(*state, span), "θ = Δp + q");
    assert_string_equal(span_text(*state, span), "Δp +");
}

static const char *printed(const Diagnostics *diagnostics) {
    char *buffer = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&buffer, &size);
    diagnostics_print(diagnostics, stream);
    fclose(stream);
    const char *text = arena_text(diagnostics->arena, buffer, size);
    free(buffer);
    return text;
}

static const char *printed_at(Arena *arena, const char *text, const char *marked) {
    Diagnostics diagnostics = {.arena = arena};
    diagnose(&diagnostics, SEVERITY_ERROR, find(source_from_text(arena, "m.pde", text), marked), "bad");
    return printed(&diagnostics);
}

static void marks_line_up_under_any_text(void **state) {
    assert_string_equal(printed_at(*state, "\tθ =\tΔp", "Δp"), "m.pde:1:6: error: bad\n"
                                                               "        θ =     Δp\n"
                                                               "                ^~\n");
    assert_string_equal(printed_at(*state, "温 = 度", "度"), "m.pde:1:5: error: bad\n温 = 度\n     ^~\n");
    assert_string_equal(printed_at(*state, "\x1B\xFF u", "u"),
                        "m.pde:1:4: error: bad\n\uFFFD\uFFFD u\n   ^\n");
    assert_string_equal(printed_at(*state, "f(a,\n  b)", "(a,\n  b)"), "m.pde:1:2: error: bad\nf(a,\n ^~~\n");
}

static void a_long_line_is_shown_around_the_caret(void **state) {
    const char *text = printed_at(*state, arena_format(*state, "%5000s%5000s", "here", ""), "here");
    assert_string_equal(
        text, arena_format(*state, "m.pde:1:4997: error: bad\n...%64s%56s...\n%67s\n", "here", "", "^~~~"));
}

static void messages_come_in_the_order_of_the_text_and_only_once(void **state) {
    const Source *source = source_from_text(*state, "m.pde", "a\nb");
    Diagnostics diagnostics = {.arena = *state};
    for (int twice = 0; twice < 2; twice++) {
        diagnose(&diagnostics, SEVERITY_ERROR, find(source, "b"), "second");
        diagnose(&diagnostics, SEVERITY_NOTE, find(source, "a"), "its note");
    }
    diagnose(&diagnostics, SEVERITY_WARNING, find(source, "a"), "first");
    diagnose(&diagnostics, SEVERITY_ERROR, (Span){0}, "nowhere");
    assert_int_equal(diagnostics.error_count, 2);
    assert_string_equal(printed(&diagnostics), "m.pde:1:1: warning: first\na\n^\n"
                                               "m.pde:2:1: error: second\nb\n^\n"
                                               "m.pde:1:1: note: its note\na\n^\n"
                                               "error: nowhere\n");
}

static void a_flood_of_errors_is_cut_short(void **state) {
    Diagnostics diagnostics = {.arena = *state};
    for (int i = 1; i <= 3000; i++)
        diagnose(&diagnostics, SEVERITY_ERROR, (Span){0}, "number %d", i);
    assert_int_equal(diagnostics.error_count, 3000);
    assert_non_null(strstr(printed(&diagnostics), "number 20\nthere are more errors"));
}

static const char *nearest(const char *wrong) {
    static const char *const names[] = {"u", "D", "Θ", "nu", "sinh", "sin", "Sin", "field", "laplacian"};
    Speller speller = {.wrong = wrong};
    for (int i = 0; i < COUNT_OF(names); i++)
        speller_offer(&speller, names[i]);
    return speller.best ? speller.best : "";
}

static void the_speller_allows_more_slips_in_longer_names(void **state) {
    (void)state;
    assert_string_equal(nearest("laplacain"), "laplacian");
    assert_string_equal(nearest("Laplacean"), "laplacian");
    assert_string_equal(nearest("laplace"), "");
    assert_string_equal(nearest("feild"), "field");
    assert_string_equal(nearest("sni"), "sin");
    assert_string_equal(nearest("SIN"), "Sin");
    assert_string_equal(nearest("d"), "D");
    assert_string_equal(nearest("θ"), "Θ");
    assert_string_equal(nearest("q"), "");
    assert_string_equal(nearest("mu"), "");
    assert_string_equal(nearest("field"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(memory_is_zeroed_and_aligned),
        ARENA_TEST(rewinding_frees_only_what_came_after_the_mark),
        ARENA_TEST(running_out_of_memory_jumps),
        ARENA_TEST(a_list_keeps_its_items_as_it_grows),
        ARENA_TEST(every_character_survives_utf8),
        ARENA_TEST(malformed_utf8_is_no_character),
        ARENA_TEST(marks_and_line_ends_are_normalised),
        ARENA_TEST(a_large_file_is_read_whole),
        ARENA_TEST(what_cannot_be_read_has_a_reason),
        ARENA_TEST(columns_count_characters),
        ARENA_TEST(marks_line_up_under_any_text),
        ARENA_TEST(a_long_line_is_shown_around_the_caret),
        ARENA_TEST(messages_come_in_the_order_of_the_text_and_only_once),
        ARENA_TEST(a_flood_of_errors_is_cut_short),
        ARENA_TEST(the_speller_allows_more_slips_in_longer_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
