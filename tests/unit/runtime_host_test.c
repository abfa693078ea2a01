// Options, messages, the progress bar and signals.
#include <signal.h>
#include <stdio.h>

#include "runtime/host/host.h"
#include "runtime/host/message.h"
#include "runtime/host/progress_bar.h"
#include "tests/unit/runtime_support.h"

TEST(options_are_taken_in_both_forms) {
    char *const argv[] = {"--out", "results", "--threads=3", "--quiet", "--outer"};
    RunOptions options = {0};
    Error error = {0};
    int index = 0;
    while (host_take_option(&options, 5, argv, &index, &error))
        assert_int_equal(error.status, STATUS_DONE);
    assert_int_equal(index, 4);
    assert_string_equal(options.plan.out, "results");
    assert_true(options.plan.threads == 3 && options.quiet);
}

TEST(bad_values_are_taken_and_refused) {
    char *const bad[] = {"--threads", "--threads=0", "--threads=2x", "--threads=99999999999999999999",
                         "--out="};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        Error error = {0};
        int index = 0;
        assert_true(host_take_option(&(RunOptions){0}, 1, &bad[i], &index, &error));
        assert_int_equal(index, 1);
        assert_int_equal(error.status, STATUS_BAD_INPUT);
    }
}

TEST(the_caret_counts_characters_and_keeps_tabs) {
    char text[128] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_non_null(stream);
    host_write_message(stream, false, MESSAGE_ERROR, &(CourantSite){"m.pde", "\tθ = x", 3, 6}, "no");
    fclose(stream);
    assert_string_equal(text, "m.pde:3:6: error: no\n\tθ = x\n\t    ^\n");
}

TEST(the_bar_shows_the_time_left_if_there_is_an_end) {
    char line[128];
    progress_bar_compose(line, sizeof line, &(Progress){.start = 1, .time = 2, .end = 5}, 30);
    assert_string_equal(line, "[======                  ]  25%  t = 2  1 min 30 s left");
    progress_bar_compose(line, sizeof line, &(Progress){.time = 2, .end = INFINITY, .steps = 7}, 30);
    assert_string_equal(line, "t = 2  7 steps  30 s so far");
}

static int32_t raise_interrupt(CourantContext *context) {
    raise(SIGINT);
    return courant_poll(context);
}

TEST(a_signal_ends_one_run_and_not_the_next) {
    toy_create(0, NULL, 0);
    CourantTrigger *trigger = toy_add_trigger(COURANT_AT_START, 0, raise_interrupt);
    assert_int_equal(host_run(&toy.model, &(RunOptions){0}), STATUS_INTERRUPTED);
    trigger->body = courant_poll;
    assert_int_equal(host_run(&toy.model, &(RunOptions){0}), STATUS_DONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_taken_in_both_forms),
        cmocka_unit_test(bad_values_are_taken_and_refused),
        cmocka_unit_test(the_caret_counts_characters_and_keeps_tabs),
        cmocka_unit_test(the_bar_shows_the_time_left_if_there_is_an_end),
        cmocka_unit_test(a_signal_ends_one_run_and_not_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
