#include "compiler/commands/test/expectations.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/test/golden.h"

static bool read_count(const char *text, int *count) {
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    *count = (int)value;
    return end != text && !*end && 0 <= value && value <= INT_MAX;
}

static bool read_tolerance(const char *text, double *tolerance) {
    char *end = NULL;
    *tolerance = strtod(text, &end);
    return end != text && !*end && 0 <= *tolerance && *tolerance < 1;
}

// Every text holds the empty one, so to expect that is a mistake.
static bool read_text(Arena *arena, const char *text, Strings *texts) {
    PUSH(arena, *texts, text);
    return *text;
}

static bool read_words(Arena *arena, const char *text, Strings *words) {
    const Strings pieces = text_split(arena, text, ' ');
    EACH (piece, pieces)
        if (**piece)
            PUSH(arena, *words, *piece);
    return true;
}

// False if `key` is that of an expectation and `value` does not suit it. Any other key is just prose.
static bool read_entry(Arena *arena, const char *key, const char *value, Expectations *expected) {
    if (strcmp(key, "exit") == 0)
        return read_count(value, &expected->exit_status);
    if (strcmp(key, "errors") == 0)
        return read_count(value, &expected->error_count);
    if (strcmp(key, "says") == 0)
        return read_text(arena, value, &expected->says);
    if (strcmp(key, "never says") == 0)
        return read_text(arena, value, &expected->never_says);
    if (strcmp(key, "prints") == 0)
        return read_text(arena, value, &expected->prints);
    if (strcmp(key, "test with") == 0)
        return read_words(arena, value, &expected->options);
    if (strcmp(key, "golden within") == 0)
        return read_tolerance(value, &expected->tolerance);
    if (strcmp(key, "test") == 0) {
        expected->skip = strcmp(value, "skip") == 0;
        return expected->skip;
    }
    return true;
}

// One space after the colon is part of the notation; any more may be what the comment is about.
static const char *value_after(Arena *arena, const char *colon) {
    const char *value = colon + (colon[1] == ' ' ? 2 : 1);
    size_t length = strlen(value);
    while (length > 0 && isspace((unsigned char)value[length - 1]))
        length--;
    return arena_text(arena, value, length);
}

// An editor or a web page may have made a tab or a no-break space of any space.
static const char *with_plain_spaces(Arena *arena, const char *text) {
    char *plain = arena_alloc(arena, strlen(text) + 1);
    for (char *out = plain; *text; text++) {
        const bool is_unbreakable = text_after(text, "\u00A0") != NULL;
        *out++ = (char)(is_unbreakable || *text == '\t' ? ' ' : *text);
        text += is_unbreakable;
    }
    return plain;
}

Expectations expectations_read(Arena *arena, const char *model_text, Strings *faults) {
    Expectations expected = {.error_count = ANY_ERROR_COUNT, .tolerance = GOLDEN_TOLERANCE};
    const Strings lines = text_split(arena, with_plain_spaces(arena, model_text), '\n');
    EACH (line, lines) {
        const char *comment = text_after(*line, "# ");
        const char *colon = comment ? strchr(comment, ':') : NULL;
        if (!colon)
            continue;
        const char *key = arena_text(arena, comment, (size_t)(colon - comment));
        if (!read_entry(arena, key, value_after(arena, colon), &expected))
            PUSH(arena, *faults, arena_format(arena, "cannot make sense of '%s'", *line));
    }
    return expected;
}

// Null if the run ended as it should.
static const char *wrong_ending(Arena *arena, const Outcome *outcome, int exit_status) {
    switch (outcome->ending) {
    case ENDING_NOT_STARTED: return arena_format(arena, "could not be run: %s", strerror(outcome->code));
    case ENDING_CRASHED: return arena_format(arena, "crashed: %s", strsignal(outcome->code));
    case ENDING_TIMED_OUT: return "ran out of time; --timeout gives it more";
    case ENDING_EXITED: break;
    }
    if (outcome->code == exit_status)
        return NULL;
    return arena_format(arena, "exits with %d, not %d", outcome->code, exit_status);
}

static int count_errors(Arena *arena, const char *said) {
    const Strings lines = text_split(arena, said, '\n');
    int count = 0;
    EACH (line, lines)
        count += strstr(*line, "error:") != NULL;
    return count;
}

static void check_texts(Arena *arena, const char *stream, Strings texts, bool must_appear,
                        const char *complaint, Strings *faults) {
    stream = with_plain_spaces(arena, stream);
    EACH (text, texts)
        if ((strstr(stream, *text) != NULL) != must_appear)
            PUSH(arena, *faults, arena_format(arena, "%s '%s'", complaint, *text));
}

void expectations_check(Arena *arena, const Expectations *expected, const Outcome *outcome, Strings *faults) {
    const char *ending = wrong_ending(arena, outcome, expected->exit_status);
    if (ending) {
        PUSH(arena, *faults, ending);
        return; // whatever else is wrong follows from this
    }
    check_texts(arena, outcome->said, expected->says, true, "does not say", faults);
    check_texts(arena, outcome->said, expected->never_says, false, "should never say", faults);
    check_texts(arena, outcome->printed, expected->prints, true, "does not print", faults);
    const int errors = count_errors(arena, outcome->said);
    if (expected->error_count != ANY_ERROR_COUNT && errors != expected->error_count)
        PUSH(arena, *faults, arena_format(arena, "has %d errors, not %d", errors, expected->error_count));
}
