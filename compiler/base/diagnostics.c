#include "compiler/base/diagnostics.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/base/excerpt.h"

// Past MAX_KEPT, errors are only counted: looking for repeats takes time quadratic in those kept.
enum { MAX_SHOWN = 20, MAX_KEPT = 1000 };

typedef struct Palette {
    const char *severity[SEVERITY_NOTE + 1];
    const char *bold, *marks, *plain;
} Palette;

static const Palette no_colours = {{"", "", ""}, "", "", ""};
static const Palette colours = {
    {[SEVERITY_ERROR] = "\033[1;31m", [SEVERITY_WARNING] = "\033[1;35m", [SEVERITY_NOTE] = "\033[1;36m"},
    "\033[0;1m",
    "\033[1;32m",
    "\033[0m",
};

static bool is_repeat(const Diagnostics *diagnostics, const Diagnostic *added) {
    EACH (earlier, diagnostics->list)
        if (earlier->severity == added->severity && earlier->span.source == added->span.source &&
            earlier->span.caret == added->span.caret && strcmp(earlier->message, added->message) == 0)
            return true;
    return false;
}

static bool has_room_for(const Diagnostics *diagnostics, Severity severity) {
    return (severity == SEVERITY_ERROR ? diagnostics->error_count : diagnostics->list.count) < MAX_KEPT;
}

void diagnose_v(Diagnostics *diagnostics, Severity severity, Span span, const char *format,
                va_list arguments) {
    const Diagnostic added = {severity, span, arena_vformat(diagnostics->arena, format, arguments)};
    if (severity != SEVERITY_NOTE) {
        const bool repeated = is_repeat(diagnostics, &added);
        diagnostics->dropped_last = repeated || !has_room_for(diagnostics, severity);
        if (severity == SEVERITY_ERROR && !repeated)
            diagnostics->error_count++;
    }
    if (!diagnostics->dropped_last)
        PUSH(diagnostics->arena, diagnostics->list, added);
}

void diagnose(Diagnostics *diagnostics, Severity severity, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose_v(diagnostics, severity, span, format, arguments);
    va_end(arguments);
}

bool diagnostics_use_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if ((refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0))
        return false;
    return isatty(fileno(stream));
}

static void print_one(const Diagnostic *diagnostic, const Palette *palette, FILE *stream) {
    static const char *const labels[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
    const Span span = diagnostic->span;
    if (span.source) {
        const Position position = span_position(span);
        fprintf(stream, "%s%s:%d:%d: ", palette->bold, span.source->path, position.line, position.column);
    }
    fprintf(stream, "%s%s: %s%s%s\n", palette->severity[diagnostic->severity], labels[diagnostic->severity],
            palette->bold, diagnostic->message, palette->plain);
    if (span.source) {
        excerpt_print_line(span, stream);
        fprintf(stream, "\n%s", palette->marks);
        excerpt_print_marks(span, stream);
        fprintf(stream, "%s\n", palette->plain);
    }
}

static void print_with_notes(const Diagnostics *diagnostics, const Diagnostic *owner, const Palette *palette,
                             FILE *stream) {
    const Diagnostic *end = diagnostics->list.items + diagnostics->list.count;
    print_one(owner, palette, stream);
    for (const Diagnostic *note = owner + 1; note < end && note->severity == SEVERITY_NOTE; note++)
        print_one(note, palette, stream);
}

static const Diagnostic *first_about(const Diagnostics *diagnostics, const Source *source) {
    const Diagnostic *first = diagnostics->list.items;
    while (first->span.source != source || first->severity == SEVERITY_NOTE)
        first++;
    return first;
}

// Files come in the order of their first messages.
static bool comes_before(const Diagnostics *diagnostics, const Diagnostic *a, const Diagnostic *b) {
    if (a->span.source != b->span.source)
        return first_about(diagnostics, a->span.source) < first_about(diagnostics, b->span.source);
    return a->span.caret != b->span.caret ? a->span.caret < b->span.caret : a < b;
}

// Selecting needs no memory, as sorting would, so messages can be printed after it has run out.
static const Diagnostic *next_in_text(const Diagnostics *diagnostics, const Diagnostic *previous) {
    const Diagnostic *next = NULL;
    EACH (candidate, diagnostics->list)
        if (candidate->severity != SEVERITY_NOTE &&
            (!previous || comes_before(diagnostics, previous, candidate)) &&
            (!next || comes_before(diagnostics, candidate, next)))
            next = candidate;
    return next;
}

void diagnostics_write(const Diagnostics *diagnostics, bool in_colour, FILE *stream) {
    int errors_shown = 0;
    for (const Diagnostic *next = next_in_text(diagnostics, NULL); next && errors_shown < MAX_SHOWN;
         next = next_in_text(diagnostics, next)) {
        print_with_notes(diagnostics, next, in_colour ? &colours : &no_colours, stream);
        errors_shown += next->severity == SEVERITY_ERROR;
    }
    if (errors_shown < diagnostics->error_count)
        fprintf(stream, "there are more errors; only the first %d are shown\n", errors_shown);
}

void diagnostics_print(const Diagnostics *diagnostics, FILE *stream) {
    diagnostics_write(diagnostics, diagnostics_use_colour(stream), stream);
}
