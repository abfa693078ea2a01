#include "runtime/io/mesh/scanner.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

MeshScanner scan_start(Content content, Error *error) {
    static const char mark[] = "\ufeff";
    const char *start = (const char *)content.bytes;
    const bool has_mark = content.size >= strlen(mark) && memcmp(start, mark, strlen(mark)) == 0;
    return (MeshScanner){start, start + (has_mark ? strlen(mark) : 0), start + content.size, 1,
                         .error = error};
}

// ---- Failures ----

typedef struct Place {
    char text[96];
} Place;

static Place place_of(const MeshScanner *scanner) {
    Place place;
    if (scanner->line > 0)
        snprintf(place.text, sizeof place.text, "line %" PRId64, scanner->line);
    else if (scanner->item)
        snprintf(place.text, sizeof place.text, "%s %" PRId64 " of %" PRId64, scanner->item,
                 scanner->item_number, scanner->item_count);
    else
        snprintf(place.text, sizeof place.text, "byte %td", scanner->next - scanner->start);
    return place;
}

bool scan_fail(const MeshScanner *scanner, const char *format, ...) {
    char reason[sizeof scanner->error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return fail(scanner->error, STATUS_RUN_FAILED, "%s: %s", place_of(scanner).text, reason);
}

bool scan_fail_cut_short(const MeshScanner *scanner) {
    MeshScanner last = *scanner;
    last.line -= last.line > 1 && (last.end[-1] == '\n' || last.end[-1] == '\r');
    if (last.line > 0 && last.item)
        return fail(last.error, STATUS_RUN_FAILED, "it is cut short at %s, in %s %" PRId64 " of %" PRId64,
                    place_of(&last).text, last.item, last.item_number, last.item_count);
    return fail(last.error, STATUS_RUN_FAILED, "it is cut short at %s", place_of(&last).text);
}

bool scan_fail_for_word(const MeshScanner *scanner, MeshWord found, const char *wanted) {
    if (scanner->next == scanner->end && found.length == 0)
        return scan_fail_cut_short(scanner);
    if (found.length == 0)
        return scan_fail(scanner, "expected %s, but the line ends", wanted);
    return scan_fail(scanner, "expected %s, but found %s%s", wanted, word_quoted(found).text,
                     scanner->next == scanner->end ? ", where the file may be cut short" : "");
}

// ---- Words ----

// With the mark that DOS puts at the end of a file.
static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' || letter == '\x1a';
}

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r';
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Text that was converted for Windows twice has two returns before each line feed.
void scan_skip_line(MeshScanner *scanner) {
    while (scanner->next < scanner->end && !ends_line(*scanner->next))
        scanner->next++;
    if (scanner->next == scanner->end)
        return;
    const char *feed = scanner->next;
    while (feed < scanner->end - 1 && feed < scanner->next + 2 && *feed == '\r')
        feed++;
    scanner->next = (*feed == '\n' ? feed : scanner->next) + 1;
    scanner->line += scanner->line > 0;
}

static bool is_at_join(const MeshScanner *scanner) {
    if (*scanner->next != '\\' || !scanner->joins_lines)
        return false;
    const char *after = scanner->next + 1;
    while (after < scanner->end && is_blank(*after))
        after++;
    return after == scanner->end || ends_line(*after);
}

bool scan_has_word(MeshScanner *scanner) {
    while (scanner->next < scanner->end)
        if (is_blank(*scanner->next))
            scanner->next++;
        else if (is_at_join(scanner))
            scan_skip_line(scanner);
        else
            return !ends_line(*scanner->next) && *scanner->next != '#';
    return false;
}

bool scan_to_word(MeshScanner *scanner) {
    while (!scan_has_word(scanner) && scanner->next < scanner->end)
        scan_skip_line(scanner);
    return scanner->next < scanner->end;
}

MeshWord scan_word(MeshScanner *scanner) {
    scan_has_word(scanner);
    const char *start = scanner->next;
    for (; scanner->next < scanner->end; scanner->next++) {
        const char letter = *scanner->next;
        if ((letter <= '#' && (is_blank(letter) || ends_line(letter) || letter == '#')) ||
            is_at_join(scanner))
            break;
    }
    return (MeshWord){start, (size_t)(scanner->next - start)};
}

MeshWord scan_keyword(MeshScanner *scanner) {
    scan_to_word(scanner);
    return scan_word(scanner);
}

bool scan_expect(MeshScanner *scanner, const char *keyword) {
    const MeshWord found = scan_keyword(scanner);
    return word_is(found, keyword) ||
           scan_fail_for_word(scanner, found, word_quoted((MeshWord){keyword, strlen(keyword)}).text);
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool word_is(MeshWord word, const char *text) {
    size_t i = 0;
    while (i < word.length && text[i] && lower_case(word.text[i]) == lower_case(text[i]))
        i++;
    return i == word.length && !text[i];
}

Quoted word_quoted(MeshWord word) {
    enum { MOST_SHOWN = 32 };
    char shown[MOST_SHOWN + 1] = {0};
    for (size_t i = 0; i < word.length && i < MOST_SHOWN; i++)
        shown[i] = (char)(word.text[i] >= ' ' && word.text[i] <= '~' ? word.text[i] : '?');
    Quoted quoted;
    snprintf(quoted.text, sizeof quoted.text, "'%s%s'", shown, word.length > MOST_SHOWN ? "..." : "");
    return quoted;
}

// ---- Numbers as text ----

static size_t sign_length(MeshWord word) {
    return word.length > 0 && (word.text[0] == '-' || word.text[0] == '+');
}

bool word_to_whole(MeshWord word, int64_t *value) {
    int64_t size = 0;
    for (size_t i = sign_length(word); i < word.length; i++) {
        if (!is_digit(word.text[i]) || size >= INT64_MAX / 10)
            return false;
        size = 10 * size + (word.text[i] - '0');
    }
    *value = word.length > 0 && word.text[0] == '-' ? -size : size;
    return word.length > sign_length(word);
}

// A whole number and a power of ten that are both exact give a quotient or product that is correctly
// rounded. The rest go to strtod, without the decimal point, whose spelling depends on the locale.
static double scale_digits(MeshWord digits, uint64_t whole, bool is_exact, int64_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (is_exact && exponent >= -22 && exponent <= 22)
        return exponent < 0 ? (double)whole / powers[-exponent] : (double)whole * powers[exponent];
    enum { MOST_DIGITS = 100 };
    char plain[MOST_DIGITS + 32] = "0";
    size_t length = 1;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.text[i] == '.' || (length == 1 && digits.text[i] == '0'))
            continue;
        if (length < MOST_DIGITS)
            plain[length++] = digits.text[i];
        else
            exponent++;
    }
    snprintf(plain + length, sizeof plain - length, "e%" PRId64, exponent);
    return strtod(plain, NULL);
}

// Fortran may write D for E.
static bool read_exponent(MeshWord rest, int64_t *exponent) {
    *exponent = 0;
    return rest.length == 0 || ((lower_case(rest.text[0]) == 'e' || lower_case(rest.text[0]) == 'd') &&
                                word_to_whole((MeshWord){rest.text + 1, rest.length - 1}, exponent) &&
                                llabs(*exponent) < INT32_MAX);
}

static bool word_to_real(MeshWord word, double *value) {
    const size_t first = sign_length(word);
    size_t i = first;
    uint64_t whole = 0;
    int64_t decimals = 0, exponent;
    bool has_point = false, is_exact = true;
    for (; i < word.length; i++)
        if (is_digit(word.text[i])) {
            whole = 10 * whole + (uint64_t)(word.text[i] - '0');
            is_exact = is_exact && whole < UINT64_C(1) << 53;
            decimals += has_point;
        } else if (word.text[i] == '.' && !has_point) {
            has_point = true;
        } else {
            break;
        }
    if (i == first + has_point || !read_exponent((MeshWord){word.text + i, word.length - i}, &exponent))
        return false;
    const double size =
        scale_digits((MeshWord){word.text + first, i - first}, whole, is_exact, exponent - decimals);
    *value = word.text[0] == '-' ? -size : size;
    return true;
}

static bool fail_for_number(const MeshScanner *scanner, MeshWord word, const char *wanted) {
    if (memchr(word.text, ',', word.length))
        return scan_fail(scanner, "%s has a comma; numbers need a decimal point, and blanks between them",
                         word_quoted(word).text);
    return scan_fail_for_word(scanner, word, wanted);
}

// ---- Numbers in binary ----

int stored_size(Stored stored) {
    static const int sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[stored];
}

static double value_of_bits(uint64_t bits, Stored stored) {
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    switch (stored) {
    case STORED_INT8: return (int8_t)bits;
    case STORED_INT16: return (int16_t)bits;
    case STORED_INT32: return (int32_t)bits;
    case STORED_INT64: return (double)(int64_t)bits;
    case STORED_FLOAT: return narrow.value;
    case STORED_DOUBLE: return wide.value;
    default: return (double)bits;
    }
}

static bool scan_binary(MeshScanner *scanner, Stored stored, double *value) {
    const int size = stored_size(stored);
    if (scanner->end - scanner->next < size)
        return scan_fail_cut_short(scanner);
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)scanner->next[scanner->is_big_endian ? i : size - 1 - i];
    scanner->next += size;
    *value = value_of_bits(bits, stored);
    return true;
}

// ---- Text or binary ----

void scan_enter_binary(MeshScanner *scanner) {
    scan_has_word(scanner);
    scanner->next += scanner->next < scanner->end && *scanner->next == '\r';
    scanner->next += scanner->next < scanner->end && *scanner->next == '\n';
    scanner->is_binary = true;
    scanner->line = 0;
}

bool scan_check_count(const MeshScanner *scanner, int64_t count, const char *plural, int64_t numbers,
                      int64_t bytes) {
    const int64_t each = scanner->is_binary ? bytes : 2 * numbers;
    const int64_t most = (scanner->end - scanner->next + !scanner->is_binary) / (each > 0 ? each : 1);
    return count <= most ||
           scan_fail(scanner,
                     "%" PRId64 " %s should follow, but the file has room for at most %" PRId64
                     ": it is cut short, or the count is wrong",
                     count, plural, most);
}

bool scan_begin(MeshScanner *scanner, const char *item, int64_t index, int64_t count) {
    scanner->item = item;
    scanner->item_number = index + 1;
    scanner->item_count = count;
    return scanner->is_binary || scan_to_word(scanner) || scan_fail_cut_short(scanner);
}

bool scan_finish(MeshScanner *scanner) {
    return scanner->is_binary || !scan_has_word(scanner) ||
           scan_fail_for_word(scanner, scan_word(scanner), "the end of the line");
}

bool scan_real(MeshScanner *scanner, Stored stored, double *value) {
    *value = 0;
    if (scanner->is_binary)
        return scan_binary(scanner, stored, value);
    const MeshWord word = scan_word(scanner);
    return word_to_real(word, value) || fail_for_number(scanner, word, "a number");
}

bool scan_whole(MeshScanner *scanner, Stored stored, int64_t *value) {
    double real = 0;
    *value = 0;
    if (!scanner->is_binary) {
        const MeshWord word = scan_word(scanner);
        if (word_to_whole(word, value))
            return true;
        if (!word_to_real(word, &real) || real != floor(real))
            return fail_for_number(scanner, word, "a whole number");
    } else if (!scan_binary(scanner, stored, &real)) {
        return false;
    }
    if (real != floor(real) || fabs(real) >= 0x1p53)
        return scan_fail(scanner, "a count or an index is too large, or not whole");
    *value = (int64_t)real;
    return true;
}

bool scan_count(MeshScanner *scanner, Stored stored, int64_t *count) {
    return scan_whole(scanner, stored, count) &&
           (*count >= 0 || scan_fail(scanner, "a count cannot be %" PRId64, *count));
}

bool scan_skip(MeshScanner *scanner, Stored stored, int64_t count) {
    if (scanner->is_binary) {
        if (count > (scanner->end - scanner->next) / stored_size(stored))
            return scan_fail_cut_short(scanner);
        scanner->next += count * stored_size(stored);
        return true;
    }
    for (int64_t i = 0; i < count; i++) {
        const MeshWord word = scan_word(scanner);
        if (word.length == 0)
            return scan_fail_for_word(scanner, word, "a number");
    }
    return true;
}

bool scan_expect_end(MeshScanner *scanner) {
    scanner->item = NULL;
    MeshScanner rest = *scanner;
    if (scanner->is_binary)
        while (rest.next < rest.end && (is_blank(*rest.next) || ends_line(*rest.next) || !*rest.next))
            rest.next++;
    else
        scan_to_word(&rest);
    return rest.next == rest.end || scan_fail(&rest, "the file goes on beyond what its header counts");
}
