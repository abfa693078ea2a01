// The digits are chosen as in Raffaello Giulietti's Schubfach algorithm. Its table of powers of ten gives way
// here to exact long arithmetic, which takes one multiplication for numbers of everyday size.
#include "runtime/io/decimal.h"

#include <float.h>
#include <math.h>
#include <string.h>

// ---- Long arithmetic ----

__extension__ typedef unsigned __int128 Wide;

enum {
    LIMB_BITS = 64,
    MAX_LIMBS = 14,    // for 2^55 × 5^324, at the smallest double
    FIVES_IN_LIMB = 27 // 5^27 < 2^64
};

typedef struct Long {
    uint64_t limbs[MAX_LIMBS]; // least first
    int count;
} Long;

// Takes as many fives from `*fives` as fit in a limb, and gives their product.
static uint64_t take_fives(int *fives) {
    const int taken = *fives < FIVES_IN_LIMB ? *fives : FIVES_IN_LIMB;
    *fives -= taken;
    uint64_t product = 1, power = 5;
    for (int rest = taken; rest > 0; rest /= 2, power *= power)
        if (rest % 2 != 0)
            product *= power;
    return product;
}

static void multiply(Long *number, uint64_t factor) {
    Wide carry = 0;
    for (int i = 0; i < number->count; i++) {
        carry += (Wide)number->limbs[i] * factor;
        number->limbs[i] = (uint64_t)carry;
        carry >>= LIMB_BITS;
    }
    if (carry != 0)
        number->limbs[number->count++] = (uint64_t)carry;
}

// Gives the remainder.
static uint64_t divide(Long *number, uint64_t divisor) {
    Wide rest = 0;
    for (int i = number->count - 1; i >= 0; i--) {
        rest = rest << LIMB_BITS | number->limbs[i];
        number->limbs[i] = (uint64_t)(rest / divisor);
        rest %= divisor;
    }
    return (uint64_t)rest;
}

// The whole part of n × 2^twos × 5^fives, made odd if there is a fraction. That keeps all that is needed to
// compare it exactly with an even number.
static uint64_t scale(uint64_t n, int twos, int fives) {
    Long number = {.limbs = {n}, .count = 1};
    while (fives > 0)
        multiply(&number, take_fives(&fives));
    for (int shift = 0; twos > 0; twos -= shift) {
        shift = twos < LIMB_BITS ? twos : LIMB_BITS - 1;
        multiply(&number, (uint64_t)1 << shift);
    }
    uint64_t fraction = 0;
    for (int divisions = -fives; divisions > 0;)
        fraction |= divide(&number, take_fives(&divisions));

    const int limb = -twos / LIMB_BITS, bit = -twos % LIMB_BITS;
    for (int i = 0; i < limb; i++)
        fraction |= number.limbs[i];
    fraction |= number.limbs[limb] & (((uint64_t)1 << bit) - 1);
    const Wide top = (Wide)number.limbs[limb + 1] << LIMB_BITS | number.limbs[limb];
    return (uint64_t)(top >> bit) | (fraction != 0);
}

// ---- Choosing digits ----

// For significand × 2^twos. At a power of two, the number below is nearer than the one above.
static Decimal shortest(uint64_t significand, int twos, bool is_lopsided) {
    // The largest power of ten that is no wider than the interval of numbers that read back as this one.
    const int exponent = (int)floor(twos * log10(2.0) + (is_lopsided ? log10(0.75) : 0));

    // In quarters of that power. The interval's ends belong to an even significand, as ties round to it.
    const uint64_t is_odd = significand % 2;
    const uint64_t value = scale(4 * significand, twos - exponent, -exponent);
    const uint64_t low = scale(4 * significand - 2 + is_lopsided, twos - exponent, -exponent) + is_odd;
    const uint64_t high = scale(4 * significand + 2, twos - exponent, -exponent) - is_odd;

    // The interval holds at most one multiple of ten, which is then the shortest.
    const uint64_t tens = high / 40;
    if (40 * tens >= low)
        return (Decimal){.digits = tens, .exponent = exponent + 1};

    const uint64_t below = value / 4, middle = 4 * below + 2;
    const bool below_fits = 4 * below >= low, above_fits = 4 * below + 4 <= high;
    const bool above_is_nearer = value > middle || (value == middle && below % 2 != 0);
    return (Decimal){.digits = below + (above_fits && (above_is_nearer || !below_fits)),
                     .exponent = exponent};
}

// `magnitude` is an IEEE number's bits without its sign; `precision` and `min_exponent` are as in <float.h>.
static Decimal decode(bool negative, uint64_t magnitude, int precision, int min_exponent) {
    const uint64_t hidden_bit = (uint64_t)1 << (precision - 1), fraction = magnitude % hidden_bit;
    const int biased = (int)(magnitude / hidden_bit), least_twos = min_exponent - precision;
    Decimal decimal = {0};
    if (biased > 0)
        decimal = shortest(hidden_bit + fraction, least_twos + biased - 1, fraction == 0 && biased > 1);
    else if (fraction > 0)
        decimal = shortest(fraction, least_twos, false);
    decimal.negative = negative;
    return decimal_trim(decimal);
}

Decimal decimal_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return decode(bits > INT64_MAX, bits & INT64_MAX, DBL_MANT_DIG, DBL_MIN_EXP);
}

Decimal decimal_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return decode(bits > INT32_MAX, bits & INT32_MAX, FLT_MANT_DIG, FLT_MIN_EXP);
}

Decimal decimal_trim(Decimal decimal) {
    if (decimal.digits == 0)
        return (Decimal){.negative = decimal.negative};
    for (; decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    return decimal;
}

int decimal_length(uint64_t digits) {
    int length = 1;
    for (; digits >= 10; digits /= 10)
        length++;
    return length;
}

Decimal decimal_round(Decimal decimal, int significant_digits) {
    uint64_t unit = 1;
    for (int extra = decimal_length(decimal.digits) - significant_digits; extra > 0; extra--) {
        unit *= 10;
        decimal.exponent++;
    }
    decimal.digits = (decimal.digits + unit / 2) / unit;
    return decimal_trim(decimal);
}

// ---- Spelling ----

// The powers of ten at which a leading digit may stand without an exponent.
enum { LEAST_PLAIN_POWER = -4, GREATEST_PLAIN_POWER = 15 };

// Writes `length` digits, padded with zeros, with a point before the last `decimals`. Gives their end.
static char *put_digits(char *text, uint64_t digits, int length, int decimals) {
    char *const end = text + length + (decimals > 0);
    char *next = end;
    for (int i = 1; i <= length; i++, digits /= 10) {
        *--next = (char)('0' + digits % 10);
        if (i == decimals)
            *--next = '.';
    }
    return end;
}

static char *put_exponent(char *text, int power) {
    const uint64_t size = (uint64_t)(power < 0 ? -power : power);
    return put_digits(stpcpy(text, power < 0 ? "e-" : "e"), size, decimal_length(size), 0);
}

size_t decimal_spell(Decimal decimal, char text[static DECIMAL_SIZE]) {
    const int length = decimal_length(decimal.digits), power = decimal.exponent + length - 1;
    char *end = stpcpy(text, decimal.negative ? "-" : "");
    if (power < LEAST_PLAIN_POWER || power > GREATEST_PLAIN_POWER)
        end = put_exponent(put_digits(end, decimal.digits, length, length - 1), power);
    else if (decimal.exponent < 0)
        end = put_digits(end, decimal.digits, power < 0 ? length - power : length, -decimal.exponent);
    else
        end = put_digits(put_digits(end, decimal.digits, length, 0), 0, decimal.digits ? decimal.exponent : 0,
                         0);
    *end = '\0';
    return (size_t)(end - text);
}

size_t decimal_spell_shortest(double value, bool as_float, char text[static DECIMAL_SIZE]) {
    if (isnan(value))
        return (size_t)(stpcpy(text, "nan") - text);
    if (isinf(value))
        return (size_t)(stpcpy(text, value < 0 ? "-inf" : "inf") - text);
    return decimal_spell(as_float ? decimal_of_float((float)value) : decimal_of_double(value), text);
}
