// Changes of whole words and lines, beside libFuzzer's own changes of bytes. Far more of the results can
// still be parsed, and so reach what lies behind a parser.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/support.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static size_t below(unsigned *seed, size_t count) {
    return count ? (size_t)rand_r(seed) % count : 0;
}

static bool is_in_word(uint8_t letter) {
    return isalnum(letter) || letter == '_' || letter == '.';
}

// With the brackets that follow it, if any do.
static size_t end_of_phrase(Specimen text, size_t end) {
    int depth = 0;
    for (size_t at = end; at < text.size; at++) {
        depth += (text.bytes[at] == '(' || text.bytes[at] == '[') -
                 (text.bytes[at] == ')' || text.bytes[at] == ']');
        if (depth <= 0)
            return at > end ? at + 1 : end;
    }
    return end;
}

typedef enum Change { ADD_LINE, DROP_LINE, CHANGE_LINE, NUMBER, NAME, CALLEE, OPERAND, CHANGES } Change;

static bool suits(Specimen text, size_t begin, size_t end, Change change) {
    const bool is_number = begin < end && isdigit(text.bytes[begin]),
               is_called = end_of_phrase(text, end) > end;
    const bool follows_sign =
        begin > 1 &&
        strpbrk((char[]){(char)text.bytes[begin - 1], (char)text.bytes[begin - 2], 0}, "=+-*/^([,");
    switch (change) {
    case NUMBER: return is_number;
    case NAME: return !is_number && !is_called;
    case CALLEE: return is_called;
    default: return follows_sign;
    }
}

// One that suits the change, if a few draws find any.
static Specimen some_word(Specimen text, Change change, unsigned *seed) {
    enum { DRAWS = 16 };
    size_t begin = 0, end = 0;
    for (int draw = 0; draw < DRAWS && (begin == end || !suits(text, begin, end, change)); draw++) {
        begin = end = below(seed, text.size);
        while (begin > 0 && is_in_word(text.bytes[begin - 1]))
            begin--;
        while (end < text.size && is_in_word(text.bytes[end]))
            end++;
    }
    return (Specimen){text.bytes + begin, (change == OPERAND ? end_of_phrase(text, end) : end) - begin};
}

static Specimen some_line(Specimen text, unsigned *seed) {
    const size_t place = below(seed, text.size);
    const uint8_t *before = memrchr(text.bytes, '\n', place),
                  *after = memchr(text.bytes + place, '\n', text.size - place);
    const uint8_t *begin = before ? before + 1 : text.bytes,
                  *end = after ? after + 1 : text.bytes + text.size;
    return (Specimen){begin, (size_t)(end - begin)};
}

static Specimen some_number(unsigned *seed) {
    static const char *const numbers[] = {"0",     "1",      "2",      "3",          "4",          "5",
                                          "9",     "-1",     "0.5",    "1e-9",       "1e9",        "1e30",
                                          "1e308", "-1e308", "1e-320", "2147483647", "4294967296", "1e999"};
    const char *number = numbers[below(seed, sizeof numbers / sizeof *numbers)];
    return (Specimen){(const uint8_t *)number, strlen(number)};
}

// Writes the text with a part of it changed, perhaps for a part of the donor. Gives 0 if there is no room.
static size_t graft(Specimen text, Specimen donor, uint8_t *out, size_t room, unsigned *seed) {
    const Change change = (Change)below(seed, CHANGES);
    Specimen old = change <= CHANGE_LINE ? some_line(text, seed) : some_word(text, change, seed);
    Specimen new = change <= CHANGE_LINE ? some_line(donor, seed) : some_word(donor, change, seed);
    old.size = change == ADD_LINE ? 0 : old.size;
    new.size = change == DROP_LINE ? 0 : new.size;
    new = change == NUMBER ? some_number(seed) : new;
    const size_t before = (size_t)(old.bytes - text.bytes), size = text.size - old.size + new.size;
    if (size > room)
        return 0;
    memcpy(mempcpy(mempcpy(out, text.bytes, before), new.bytes, new.size), old.bytes + old.size,
           text.size - before - old.size);
    return size;
}

// libFuzzer draws between these two, and again if it gets 0.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    const bool is_its_turn = below(&seed, 3) == 0 || !memchr(bytes, '\n', size);
    return is_its_turn ? LLVMFuzzerMutate(bytes, size, room) : 0;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed) {
    const Specimen text = {bytes, size}, donor = below(&seed, 2) ? text : (Specimen){other, other_size};
    return memchr(bytes, '\n', size) ? graft(text, donor, out, room, &seed) : 0;
}
