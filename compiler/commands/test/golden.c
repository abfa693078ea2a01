#include "compiler/commands/test/golden.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

// What should be zero comes out as rounding noise, which has no digits worth comparing.
static const double SMALLEST_SCALE = 1e-4;

static bool numbers_agree(double a, double b, double tolerance) {
    const double scale = fmax(SMALLEST_SCALE, fmax(fabs(a), fabs(b)));
    return isfinite(scale) ? fabs(a - b) <= tolerance * scale : a == b;
}

// Moves `*text` past the number that it starts with, if any. Padding goes with the number, since a sign
// that noise adds takes its place. "nan" and "inf" are words, and so must match exactly.
static bool take_number(const char **text, double *number) {
    const char *digit = *text;
    while (*digit == ' ')
        digit++;
    digit += *digit == '-' || *digit == '+';
    if (!isdigit((unsigned char)*digit))
        return false;
    char *end = NULL;
    *number = strtod(*text, &end);
    *text = end;
    return true;
}

bool golden_lines_agree(const char *golden, const char *actual, double tolerance) {
    while (*golden && *actual) {
        double wanted = 0, found = 0;
        if (take_number(&golden, &wanted)) {
            if (!take_number(&actual, &found) || !numbers_agree(wanted, found, tolerance))
                return false;
        } else if (*golden++ != *actual++) {
            return false;
        }
    }
    return !*golden && !*actual;
}

static const char *line_or_end(Strings lines, int index) {
    return index < lines.count ? lines.items[index] : "(no more lines)";
}

const char *golden_difference(Arena *arena, Strings golden, Strings actual, double tolerance) {
    int index = 0;
    while (index < golden.count && index < actual.count &&
           golden_lines_agree(golden.items[index], actual.items[index], tolerance))
        index++;
    if (index == golden.count && index == actual.count)
        return NULL;
    return arena_format(arena, "at line %d, with a tolerance of %g:\n    - %s\n    + %s", index + 1,
                        tolerance, line_or_end(golden, index), line_or_end(actual, index));
}
