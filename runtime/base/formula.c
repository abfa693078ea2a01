#include "runtime/base/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 100 };

// Whatever is not understood reads as NaN, which is no value for a param either.
typedef struct Reader {
    const char *next;
    int depth;
} Reader;

static bool take(Reader *reader, const char *word) {
    reader->next += strspn(reader->next, " \t");
    if (strncmp(reader->next, word, strlen(word)) != 0)
        return false;
    reader->next += strlen(word);
    return true;
}

static double read_sum(Reader *reader);

static double read_to_bracket(Reader *reader) {
    const double value = read_sum(reader);
    return take(reader, ")") ? value : NAN;
}

// strtod would also take hexadecimal, and words of its own.
static double read_number(Reader *reader) {
    const size_t longest = strspn(reader->next, "0123456789.eE+-");
    char *end = NULL;
    const double number = strtod(reader->next, &end);
    if (end == reader->next || end > reader->next + longest || isinf(number))
        return NAN;
    reader->next = end;
    return number;
}

static double read_atom(Reader *reader) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"pi", M_PI}, {"inf", INFINITY}};
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (take(reader, constants[i].name))
            return constants[i].value;
    if (take(reader, "sqrt("))
        return sqrt(read_to_bracket(reader));
    return take(reader, "(") ? read_to_bracket(reader) : read_number(reader);
}

static double read_factor(Reader *reader) {
    if (reader->depth == DEEPEST)
        return NAN;
    reader->depth++;
    double value = take(reader, "-") ? -read_factor(reader) : read_atom(reader);
    if (take(reader, "^") || take(reader, "**")) {
        const double exponent = read_factor(reader);
        value = isnan(value) || isnan(exponent) ? NAN : pow(value, exponent);
    }
    reader->depth--;
    return value;
}

static double read_product(Reader *reader) {
    double value = read_factor(reader);
    for (;;) {
        if (take(reader, "*"))
            value *= read_factor(reader);
        else if (take(reader, "/"))
            value /= read_factor(reader);
        else
            return value;
    }
}

static double read_sum(Reader *reader) {
    double value = read_product(reader);
    for (;;) {
        if (take(reader, "+"))
            value += read_product(reader);
        else if (take(reader, "-"))
            value -= read_product(reader);
        else
            return value;
    }
}

static bool read_value(Reader *reader, int32_t rank, const int32_t *lengths, double **numbers) {
    if (rank == 0) {
        **numbers = read_sum(reader);
        return !isnan(*(*numbers)++);
    }
    for (int32_t i = 0; i < *lengths; i++)
        if (!take(reader, i ? "," : "[") || !read_value(reader, rank - 1, lengths + 1, numbers))
            return false;
    return take(reader, "]");
}

bool formula_read(const char *text, int32_t rank, const int32_t *lengths, double *numbers) {
    Reader reader = {.next = text};
    return read_value(&reader, rank, lengths, &numbers) && take(&reader, "") && !*reader.next;
}

const char *formula_advice(const char *text) {
    const bool is_list = strchr(text, '[') != NULL;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at > '~')
            return "write it with the keyboard's signs, as in -2*pi";
        if (!is_list && isdigit(at[0]) && at[1] == ',' && isdigit(at[2]))
            return "a number has a decimal point, as in 0.5";
    }
    return NULL;
}
