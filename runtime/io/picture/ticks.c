#include "runtime/io/picture/ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/decimal.h"

// In a label: its digits that matter, and its places on each side of the point.
enum { MAX_DIGITS = 4, MAX_WHOLE_PLACES = 5, MAX_DECIMALS = 3 };

// Ticks are whole numbers of a power of ten, so that their labels are exact.
typedef struct Ladder {
    int64_t first, last, rise;
    int exponent;
} Ladder;

static Ladder ladder_of(Range range, RoundStep step) {
    const double slack = 1e-6; // keeps a tick that is at an end but for rounding
    return (Ladder){
        .first = step.multiple * (int64_t)ceil(range.low / step.size - slack),
        .last = step.multiple * (int64_t)floor(range.high / step.size + slack),
        .rise = step.multiple,
        .exponent = step.exponent,
    };
}

static Ladder choose_ladder(Range range, int intervals) {
    for (int parts = intervals < MAX_TICKS ? intervals : MAX_TICKS - 1;; parts++) {
        const Ladder ladder = ladder_of(range, range_step((range.high - range.low) / fmax(parts, 1)));
        if (ladder.last > ladder.first)
            return ladder;
    }
}

static Decimal decimal_of(int64_t units, int exponent) {
    return (Decimal){.digits = (uint64_t)llabs(units), .exponent = exponent, .negative = units < 0};
}

static int longest_length(const Ladder *ladder, int64_t offset) {
    const int64_t first = llabs(ladder->first - offset), last = llabs(ladder->last - offset);
    return decimal_length((uint64_t)(first > last ? first : last));
}

// Where the ticks share many leading digits, they are told as differences from the roundest of them.
static int64_t choose_offset(const Ladder *ladder) {
    if (longest_length(ladder, 0) <= MAX_DIGITS)
        return 0;
    int64_t roundest = ladder->first;
    for (int64_t units = ladder->first; units <= ladder->last; units += ladder->rise)
        if (decimal_trim(decimal_of(units, 0)).exponent > decimal_trim(decimal_of(roundest, 0)).exponent)
            roundest = units;
    return roundest;
}

static int choose_power(const Ladder *ladder, int64_t offset) {
    const int leading = ladder->exponent + longest_length(ladder, offset) - 1;
    return leading >= MAX_WHOLE_PLACES || ladder->exponent < -MAX_DECIMALS ? leading : 0;
}

static char *put_power(char *text, int power) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", power);
    text = stpcpy(text, "×10");
    for (const char *digit = digits; *digit; digit++)
        text = stpcpy(text, *digit == '-' ? "⁻" : raised[*digit - '0']);
    return text;
}

static void put_signed(char *text, Decimal number, const char *plus, const char *minus) {
    text = stpcpy(text, number.negative ? minus : plus);
    number.negative = false;
    decimal_spell(number, text);
}

Ticks ticks_along(Range range, int intervals) {
    const Ladder ladder = choose_ladder(range, intervals);
    const int64_t offset = choose_offset(&ladder);
    const int power = choose_power(&ladder, offset);

    Ticks ticks = {0};
    for (int64_t units = ladder.first; units <= ladder.last && ticks.count < MAX_TICKS;
         units += ladder.rise) {
        Tick *tick = &ticks.marks[ticks.count++];
        const double fraction = range_fraction(range, (double)units * pow(10, ladder.exponent));
        tick->fraction = fmax(0, fmin(fraction, 1));
        put_signed(tick->label, decimal_of(units - offset, ladder.exponent - power), "", "−");
    }
    char *note = power != 0 ? put_power(ticks.note, power) : ticks.note;
    if (offset != 0)
        put_signed(power != 0 ? stpcpy(note, " ") : note, decimal_trim(decimal_of(offset, ladder.exponent)),
                   "+ ", "− ");
    return ticks;
}
