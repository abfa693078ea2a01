// How pictures fit their data: ticks, ranges, titles and the thinning of curves.
#include <string.h>

#include "runtime/io/picture/axes.h"
#include "runtime/io/picture/curve.h"
#include "runtime/io/picture/ticks.h"
#include "tests/unit/io_support.h"

static void assert_ticks(double low, double high, const char *expected) {
    const Ticks ticks = ticks_along(range_open((Range){low, high}), 5);
    Title found = {""};
    for (int i = 0; i < ticks.count; i++) {
        title_add(&found, ticks.marks[i].label);
        title_add(&found, " ");
    }
    title_add(&found, ticks.note);
    assert_string_equal(found.text, expected);
}

static void ticks_are_round_and_short(void **state) {
    (void)state;
    assert_ticks(0, 1, "0.0 0.2 0.4 0.6 0.8 1.0 ");
    assert_ticks(-7, 12, "−5 0 5 10 ");
    assert_ticks(0, 20000, "0 5000 10000 15000 20000 ");
    assert_ticks(0, 2e-12, "0.0 0.5 1.0 1.5 2.0 ×10⁻¹²");
    assert_ticks(1e9, 5e9, "1 2 3 4 5 ×10⁹");
    assert_ticks(299.998, 300.002, "−0.002 −0.001 0.000 0.001 0.002 + 300");
    assert_ticks(-1e6 - 2.1e-6, -1e6 + 2.1e-6, "−2 −1 0 1 2 ×10⁻⁶ − 1000000");
    assert_ticks(5, 5, "4.6 4.8 5.0 5.2 5.4 ");
    assert_ticks(0, 0, "−1.0 −0.5 0.0 0.5 1.0 ");
}

static void assert_legible(const Ticks *ticks) {
    assert_in_range(ticks->count, 2, MAX_TICKS);
    for (int i = 0; i < ticks->count; i++) {
        const char *label = ticks->marks[i].label;
        assert_in_range(strlen(label + strspn(label, "−")), 1, 5);
        assert_true(i == 0 || ticks->marks[i].fraction > ticks->marks[i - 1].fraction);
    }
}

static void every_range_has_legible_ticks(void **state) {
    (void)state;
    for (int size = -323; size <= 308; size += 1 + (size < -20 || size > 20) * 4)
        for (int closeness = 0; closeness < 18; closeness++) {
            const double low = sin(size + 3 * closeness) * pow(10, size);
            const Range data = {low, low + 0.7 * pow(10, size - closeness)};
            const Ticks still = ticks_along(range_tidy(data), closeness);
            const Ticks moving = ticks_along(range_follow(&(SteadyRange){0}, data), closeness);
            assert_legible(&still);
            assert_legible(&moving);
        }
}

static void assert_follows(SteadyRange *steady, Range data, Range expected) {
    const Range range = range_follow(steady, data);
    if (fabs(range.low - expected.low) > 1e-12 || fabs(range.high - expected.high) > 1e-12)
        fail_msg("the range is %g..%g, not %g..%g", range.low, range.high, expected.low, expected.high);
}

static void a_steady_range_widens_to_round_numbers(void **state) {
    (void)state;
    SteadyRange steady = {0};
    assert_follows(&steady, RANGE_EMPTY, (Range){0, 1});
    assert_follows(&steady, (Range){0, 0}, (Range){-1, 1});
    assert_follows(&steady, (Range){0.01, 0.27}, (Range){0, 0.3});
    assert_follows(&steady, (Range){0.05, 0.2}, (Range){0, 0.3});
    assert_follows(&steady, (Range){-1e-9, 0.3001}, (Range){0, 0.3});
    assert_follows(&steady, (Range){0.1, 0.93}, (Range){0, 1});
}

static void a_steady_range_narrows_only_when_the_data_stays_small(void **state) {
    (void)state;
    const Range wide = {-1, 1}, narrow = {-0.1, 0.1};
    SteadyRange steady = {0};
    for (int swing = 0; swing < 3; swing++) {
        assert_follows(&steady, wide, wide);
        for (int i = 0; i < 5; i++)
            assert_follows(&steady, narrow, wide);
    }
    assert_follows(&steady, narrow, narrow);
}

static void titles_give_six_digits(void **state) {
    (void)state;
    const FrameItem items[] = {{.name = "E", .number = -2.0 / 3e9}, {.name = "n", .number = NAN}};
    Title title = {""};
    title_add_instant(&title, "", &(Frame){.time = 0.1 + 0.2, .item_count = 2, .items = items});
    assert_string_equal(title.text, "t = 0.3, E = −6.66667e-10, n = nan");
}

static void a_curve_is_bounded_and_keeps_its_extremes(void **state) {
    (void)state;
    const double rates[] = {1, -1e-9, 0}; // of x: it may fall, or stand still
    for (int run = 0; run < 3; run++) {
        Curve curve = {0};
        for (int i = 0; i < 300000; i++)
            assert_true(curve_add(&curve, rates[run] * i, sin(i) + 5 * (i == 1234) - 5 * (i == 200001)));
        Range kept = RANGE_EMPTY;
        for (int i = 0; i < curve.count; i++)
            range_include(&kept, curve.points[i].y);
        assert_in_range(curve.capacity, curve.count, CURVE_MAX_POINTS);
        assert_true(kept.low == sin(200001) - 5 && kept.high == sin(1234) + 5);
        curve_free(&curve);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_short),
        cmocka_unit_test(every_range_has_legible_ticks),
        cmocka_unit_test(a_steady_range_widens_to_round_numbers),
        cmocka_unit_test(a_steady_range_narrows_only_when_the_data_stays_small),
        cmocka_unit_test(titles_give_six_digits),
        cmocka_unit_test(a_curve_is_bounded_and_keeps_its_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
